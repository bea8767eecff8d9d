package fieldtype_test

import (
	"encoding/json"
	"strings"
	"testing"

	core "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/compatctl/compatctl/internal/kube/fieldtype"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// The table and fieldtype.Shape must accept just what Kubernetes' own way from YAML to a typed object does.
func TestAgreesWithTheDecoder(t *testing.T) {
	values := strings.Fields(`a 1 -1 1.0 1.5 1e3 0x1F 0644 08 1_000 1.10 2147483647 2147483648 -2147483648 9223372036854775807
		yes No on y "yes" true "true" true, ~ null 2020-07-14 1:30 "1" 1Gi 1GB 250m .5 1e+3m YQ== YQ "YW\nJj" {} !!str`)
	for _, field := range []struct {
		kind, path string
		into       func() any
	}{
		{"Pod", "metadata.labels.a", newOf[core.Pod]},
		{"Pod", "spec.hostNetwork", newOf[core.Pod]},
		{"Pod", "spec.priority", newOf[core.Pod]},
		{"Pod", "spec.activeDeadlineSeconds", newOf[core.Pod]},
		{"Pod", "spec.overhead.cpu", newOf[core.Pod]},
		{"Pod", "spec.affinity", newOf[core.Pod]},
		{"Pod", "spec.containers", newOf[core.Pod]},
		{"Service", "spec.ports.[].targetPort", newOf[core.Service]},
		{"Secret", "data.a", newOf[core.Secret]},
	} {
		wanted, _ := fieldtype.Builtin("v1", field.kind)
		var text string
		for key := range strings.SplitSeq(field.path, ".") {
			wanted, text = wanted.Child(key), text+"\n"+strings.Repeat(" ", 2*strings.Count(text, "\n"))+strings.Replace(key+":", "[]:", "-", 1)
		}
		for _, value := range values {
			asJSON, err := yaml.YAMLToJSON([]byte(text + " " + value))
			if err != nil {
				t.Fatal(err)
			}
			document, err := yamldoc.Parse("a: " + value)
			if err != nil {
				t.Fatal(err)
			}
			err = json.Unmarshal(asJSON, field.into())
			if wanted.Shape() == fieldtype.IntOrString && err != nil && strings.Contains(err.Error(), "cannot unmarshal number "+value) && len(value) > 9 {
				continue // a CRD's int-or-string has 64 bits, and the shape is shared
			}
			if accepted := wanted.Shape().Accepts(document.Root.Get("a")); accepted != (err == nil) {
				t.Errorf("%s: %s: accepted is %t, and the decoder says %v", field.path, value, accepted, err)
			}
		}
	}
}

func newOf[T any]() any { return new(T) }
