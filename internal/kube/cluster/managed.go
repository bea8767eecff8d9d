package cluster

import (
	"encoding/json"
	"reflect"
	"strings"
)

// AppliedBy returns the part of an object that a field manager owns through server-side apply, as JSON,
// or nil if the manager has applied nothing.
func AppliedBy(object []byte, manager string) []byte {
	var whole map[string]any
	var managed struct {
		Metadata struct {
			ManagedFields []struct {
				Manager, Operation, Subresource string
				FieldsV1                        map[string]any
			}
		}
	}
	if json.Unmarshal(object, &managed) != nil || json.Unmarshal(object, &whole) != nil {
		return nil
	}
	for _, entry := range managed.Metadata.ManagedFields {
		if entry.Manager != manager || entry.Operation != "Apply" || entry.Subresource != "" {
			continue
		}
		if owned, isObject := prune(whole, entry.FieldsV1).(map[string]any); isObject {
			owned["apiVersion"] = whole["apiVersion"]
			owned["kind"] = whole["kind"]
			data, _ := json.Marshal(owned) // it was JSON before
			return data
		}
	}
	return nil
}

// prune keeps what a set of fields names. An empty set owns the value as a whole.
func prune(value any, fields map[string]any) any {
	if len(fields) == 0 {
		return value
	}
	switch value := value.(type) {
	case map[string]any:
		owned := map[string]any{}
		for key, child := range value {
			if below, isOwned := fields["f:"+key].(map[string]any); isOwned {
				owned[key] = prune(child, below)
			}
		}
		return owned
	case []any:
		owned := []any{}
		for _, item := range value {
			for name, below := range fields {
				if below, isSet := below.(map[string]any); isSet && namesItem(name, item) {
					owned = append(owned, prune(item, below))
				}
			}
		}
		return owned
	}
	return value
}

// namesItem reports whether k:{KEYS} or v:VALUE stands for an item of a list.
func namesItem(name string, item any) bool {
	var wanted any
	prefix, text, _ := strings.Cut(name, ":")
	if json.Unmarshal([]byte(text), &wanted) != nil {
		return false
	}
	keys, hasKeys := wanted.(map[string]any)
	fields, isObject := item.(map[string]any)
	if prefix != "k" || !hasKeys || !isObject {
		return prefix == "v" && reflect.DeepEqual(wanted, item)
	}
	for key, value := range keys {
		if !reflect.DeepEqual(fields[key], value) {
			return false
		}
	}
	return true
}
