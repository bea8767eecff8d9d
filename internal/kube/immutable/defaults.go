package immutable

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// defaultsIn returns the constant defaults of the mapping at a path.
func defaultsIn(path string) map[string]string {
	var found map[string]string
	for _, row := range data().Defaults {
		if !endsIn(path, row.In...) {
			continue
		}
		if found == nil {
			found = map[string]string{}
		}
		maps.Copy(found, row.Values)
	}
	return found
}

// fillDefaults gives a mapping the fields that the server would.
func fillDefaults(v *value, path string) {
	fill := func(name string, field *value) {
		if v.fields[name] == nil && field != nil {
			v.set(name, field)
		}
	}
	switch {
	case endsIn(path, "containers[]", "initContainers[]"):
		fill("imagePullPolicy", pullPolicy(v.field("image")))
	case endsIn(path, "volumes[].image"):
		fill("pullPolicy", pullPolicy(v.field("reference")))
	case endsIn(path, "volumes[]") && len(v.names) == 1:
		fill("emptyDir", &value{kind: yamldoc.Mapping})
	case endsIn(path, "Job.spec.template.spec", "Pod.spec"):
		fill("serviceAccountName", v.field("serviceAccount"))
		delete(v.fields, "serviceAccount")
	case endsIn(path, "ports[]") && v.field("hostPort").String() == v.field("containerPort").String():
		delete(v.fields, "hostPort") // the default on the host's network
	case endsIn(path, "Pod.spec.containers[].resources", "Pod.spec.initContainers[].resources"):
		requestLimits(v)
	}
	defaults := defaultsIn(path)
	for _, name := range slices.Sorted(maps.Keys(defaults)) {
		fill(name, &value{text: defaults[name]})
	}
}

func pullPolicy(image *value) *value {
	if image == nil || image.unknown {
		return &value{unknown: true}
	}
	name, _, hasDigest := strings.Cut(image.text, "@")
	_, tag, hasTag := strings.Cut(name[strings.LastIndex(name, "/")+1:], ":")
	if tag == "latest" || !hasTag && !hasDigest {
		return &value{text: "Always"}
	}
	return &value{text: "IfNotPresent"}
}

// requestLimits makes each limit of a pod's container its request too, unless it has one.
func requestLimits(resources *value) {
	limits := resources.field("limits")
	if limits == nil || limits.fields == nil {
		return
	}
	requests := cmp.Or(resources.field("requests"), &value{kind: yamldoc.Mapping, fields: map[string]*value{}})
	for _, name := range limits.names {
		if limit := limits.fields[name]; requests.fields != nil && requests.fields[name] == nil {
			requests.set(name, &value{text: limit.text, unknown: limit.unknown})
		}
	}
	resources.set("requests", requests)
}

// derive returns the stored value of a field of the table that depends on the object's other fields.
func (o Object) derive(path string, v *value) *value {
	switch path {
	case "Secret.data":
		return o.secretData(v)
	case "Job.spec.completions":
		if v == nil && o.Node.Get("spec", "parallelism").Type() == yamldoc.Null {
			return &value{text: "1"}
		}
	case "CSIDriver.spec.volumeLifecycleModes":
		return cmp.Or(v, &value{kind: yamldoc.Sequence, items: []*value{{text: "Persistent"}}})
	case "Event.eventTime", "Event.deprecatedFirstTimestamp", "Event.deprecatedLastTimestamp":
		if instant, err := time.Parse(time.RFC3339, v.String()); err == nil {
			v.text = instant.UTC().Format(time.RFC3339Nano)
		}
	case "ResourceQuota.spec.scopes":
		if v != nil {
			slices.SortFunc(v.items, func(a, b *value) int { return strings.Compare(a.text, b.text) })
		}
	case "Deployment.spec.selector", "DaemonSet.spec.selector", "ReplicaSet.spec.selector", "StatefulSet.spec.selector":
		return cmp.Or(v, o.implicitSelector())
	}
	return v
}

// implicitSelector returns the pod's labels, which the beta APIs take for a missing selector. Any other API
// refuses the object, so there is nothing to compare.
func (o Object) implicitSelector() *value {
	labels, _ := o.read("spec.template.metadata.labels")
	if labels == nil || !strings.HasSuffix(o.Node.Text("apiVersion"), "v1beta1") {
		return &value{unknown: true}
	}
	return &value{node: labels.node, key: labels.key, kind: yamldoc.Mapping, fields: map[string]*value{"matchLabels": labels}, names: []string{"matchLabels"}}
}

// secretData returns a Secret's data, decoded, with its stringData merged in.
func (o Object) secretData(encoded *value) *value {
	key, plain := o.Node.Entry("stringData")
	if encoded != nil && encoded.unknown || o.isUnknown(plain) {
		return &value{unknown: true}
	}
	merged := cmp.Or(encoded, &value{node: plain, key: key, kind: yamldoc.Mapping, fields: map[string]*value{}, isMap: true})
	if merged.fields == nil {
		return merged
	}
	for _, field := range merged.fields {
		if decoded, err := base64.StdEncoding.DecodeString(field.text); err == nil {
			field.text = string(decoded)
		}
	}
	for name, n := range plain.Entries() {
		merged.unknown = merged.unknown || o.isUnknown(name)
		merged.set(name.Value, &value{node: n, key: name, text: n.Text(), unknown: o.isUnknown(n)})
	}
	if len(merged.names) == 0 {
		return nil
	}
	return merged
}
