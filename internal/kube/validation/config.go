package validation

import (
	"encoding/json"
	"slices"
	"strings"
)

func configChecks() map[string]func(*value) {
	return map[string]func(*value){
		"core.ConfigMap":      checkConfigMap,
		"core.Secret":         checkSecret,
		"core.LimitRangeSpec": func(v *value) { unique(v.get("limits").column("type")) },
		"core.LimitRangeItem": checkLimitRange,
		"core.ResourceQuotaSpec": func(v *value) {
			for _, scope := range v.get("scopes").items() {
				scope.enum()
			}
		},
	}
}

func checkConfigMap(object *value) {
	var keys []*value
	for _, e := range slices.Concat(object.get("data").entries(), object.get("binaryData").entries()) {
		keys = append(keys, e.key.format(dataKey))
	}
	unique(keys)
}

// keysOfSecrets holds the keys that each type of Secret must have.
var keysOfSecrets = map[string][]string{
	"kubernetes.io/tls":              {"tls.crt", "tls.key"},
	"kubernetes.io/dockerconfigjson": {".dockerconfigjson"},
	"kubernetes.io/dockercfg":        {".dockercfg"},
	"kubernetes.io/ssh-auth":         {"ssh-privatekey"},
}

// checkSecret quotes keys, and never a value.
func checkSecret(secret *value) {
	data, plain, kind := secret.get("data"), secret.get("stringData"), secret.get("type")
	for _, e := range slices.Concat(data.entries(), plain.entries()) {
		e.key.format(dataKey)
	}
	lacks := func(key string) bool {
		encoded, sureOfData := data.lookup(key)
		text, sureOfText := plain.lookup(key)
		return encoded == nil && text == nil && sureOfData && sureOfText
	}
	for _, key := range keysOfSecrets[kind.text()] {
		if lacks(key) {
			kind.reject("needs the key "+key, "add the key, or use the type Opaque").Missing = true
		}
	}
	switch {
	case kind.is("kubernetes.io/basic-auth") && lacks("username") && lacks("password"):
		kind.reject("needs the key username or password", "add the key, or use the type Opaque").Missing = true
	case kind.is("kubernetes.io/service-account-token"):
		if name, sure := secret.get("metadata", "annotations").lookup("kubernetes.io/service-account.name"); name == nil && sure {
			kind.reject("needs the annotation kubernetes.io/service-account.name", "add the annotation").Missing = true
		}
	case kind.is("kubernetes.io/dockerconfigjson"):
		if text, _ := plain.lookup(".dockerconfigjson"); text != nil && strings.TrimSpace(text.text()) != "" && !json.Valid([]byte(text.text())) {
			text.fail("has a .dockerconfigjson that is not JSON", "correct it")
		}
	}
}

func checkLimitRange(item *value) {
	if kind := item.get("type").require(); !strings.Contains(kind.text(), "/") {
		kind.enum()
	}
	ascending := []string{"min", "defaultRequest", "default", "max"}
	for i, lower := range ascending {
		for _, e := range item.get(lower).entries() {
			for _, upper := range ascending[i+1:] {
				if other, _ := item.get(upper).lookup(e.key.text()); other != nil && isAbove(e.value, other) {
					e.key.reject("is above its "+upper, "keep the order min, defaultRequest, default, max")
				}
			}
		}
	}
}

func isAbove(a, b *value) bool {
	first, knowsFirst := a.quantity()
	second, knowsSecond := b.quantity()
	return knowsFirst && knowsSecond && first.Cmp(second) > 0
}
