// Package crdcases holds small CRDs, custom resources and admission objects, each with the API servers that refuse it.
// The rules' tests compare compatctl with that table, and the end-to-end tests compare the table with real servers.
package crdcases

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/compatctl/compatctl/matrix"
)

//go:embed cases.txt
var table string

// Case is one object.
type Case struct {
	Name    string // its line of cases.txt
	Object  string // as JSON
	Path    string // where a server takes it
	CRD     string // of a custom resource, as JSON
	Served  matrix.Set
	Refused matrix.Set
	// Warning says that compatctl cannot be certain of the refusal, and only warns.
	Warning bool
}

// CRDPath is where a server takes a CRD.
const CRDPath = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

// All returns the cases. It panics if the table is malformed.
func All() []Case {
	var cases []Case
	for line := range strings.Lines(table) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		fields := strings.SplitN(line, " | ", 3)
		refused, warning := strings.CutSuffix(fields[0], "?")
		c := New(fields[1], fields[2])
		c.Name, c.Refused, c.Warning = line, must(matrix.ParseSet(refused)), warning
		cases = append(cases, c)
	}
	return cases
}

// New builds a case that no server refuses from a part of an object. cases.txt lists the kinds of part.
func New(kind, part string) Case {
	const admission = "/apis/admissionregistration.k8s.io/v1/"
	c := Case{Name: part, Object: build(kind, part), Path: CRDPath, Served: must(matrix.ParseSet(">=1.16"))}
	switch kind {
	case "beta":
		c.Path = strings.Replace(CRDPath, "/v1/", "/v1beta1/", 1)
		c.Served = must(matrix.ParseSet("<1.22"))
	case "policy", "expression":
		c.Path = admission + "validatingadmissionpolicies"
		c.Served = must(matrix.ParseSet(">=1.30"))
	case "webhook":
		c.Path = admission + "validatingwebhookconfigurations"
	case "resource":
		c.Path = "/apis/birds.example.com/v1/finches"
		c.CRD = build("field", resourceSchema)
	case "newer":
		c.Path = "/apis/birds.example.com/v1/wrens"
		c.CRD = strings.NewReplacer("finches", "wrens", "Finch", "Wren").Replace(build("field", newerSchema))
		c.Served = must(matrix.ParseSet(">=1.32"))
	}
	return c
}

const (
	crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: finches.birds.example.com},
spec: {group: birds.example.com, scope: Cluster, names: {kind: Finch, plural: finches},
versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`
	policy = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: finch},
spec: {validations: [{expression: "true"}], matchConstraints: {resourceRules: [{apiGroups: [birds.example.com], apiVersions: [v1], operations: [CREATE], resources: [finches]}]}}}`
	webhook = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: finch},
webhooks: [{name: finch.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: b}}, matchConditions: [{name: a, expression: %q}]}]}`
	ruleSchema = `{type: object, x-kubernetes-validations: [{rule: %q}], properties: {
s: {type: string, maxLength: 40}, i: {type: integer}, f: {type: number}, b: {type: boolean}, namespace: {type: string, maxLength: 63},
a-b: {type: integer}, port: {x-kubernetes-int-or-string: true}, any: {x-kubernetes-preserve-unknown-fields: true},
when: {type: string, format: date-time}, wait: {type: string, format: duration}, long: {type: string},
l: {type: array, maxItems: 8, items: {type: string, maxLength: 40}}, many: {type: array, items: {type: string}},
m: {type: object, maxProperties: 8, additionalProperties: {type: integer}},
o: {type: object, properties: {x: {type: integer}}}, p: {type: object, properties: {x: {type: integer}}}}}`
	resourceSchema = `{type: object, properties: {
size: {type: string, enum: [small, large]}, count: {type: integer, minimum: 1, maximum: 9}, even: {type: integer, multipleOf: 2},
ratio: {type: number, maximum: 1, exclusiveMaximum: true}, name: {type: string, minLength: 2, maxLength: 4, pattern: '^[a-zé]+$'},
port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: '^[a-z]+$'},
when: {type: string, format: date-time}, day: {type: string, format: date}, ip: {type: string, format: ipv4}, ip6: {type: string, format: ipv6},
net: {type: string, format: cidr}, link: {type: string, format: uri}, id: {type: string, format: uuid}, data: {type: string, format: byte},
tags: {type: array, maxItems: 2, x-kubernetes-list-type: set, items: {type: string}},
ports: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [port, protocol],
  items: {type: object, required: [port], properties: {port: {type: integer}, protocol: {type: string, default: TCP}}}},
labels: {type: object, maxProperties: 1, additionalProperties: {type: string, maxLength: 2}},
nest: {type: object, required: [a, b], properties: {a: {type: string}, b: {type: string, default: x}}},
some: {type: object, minProperties: 1, properties: {a: {type: string, default: x}}},
either: {type: object, oneOf: [{required: [a]}, {required: [b]}], properties: {a: {type: string}, b: {type: string}}},
address: {type: object, properties: {type: {type: string, default: IP}, value: {type: string}},
  oneOf: [{properties: {type: {enum: [IP]}, value: {format: ipv4}}}, {properties: {type: {not: {enum: [IP]}}}}]},
site: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "isURL(self) && url(self).getScheme() == 'https' && self.find('[0-9]+') != '80'"}]},
free: {type: object, x-kubernetes-preserve-unknown-fields: true},
range: {type: object, properties: {low: {type: integer, default: 1}, high-end: {type: number}, l: {type: array, maxItems: 4, items: {type: integer}}},
  x-kubernetes-validations: [{rule: "!has(self.high__dash__end) || double(self.low) <= self.high__dash__end"}, {rule: "!has(self.l) || self.l.all(x, x > self.low)"}]}}}`
	newerSchema = `{type: object, properties: {
disk: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "isQuantity(self) && !quantity(self).isLessThan(quantity('1Gi')) && !(quantity(self) == quantity('2Gi'))"}]},
subnet: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "isIP(self) ? ip(self).family() == 6 : isCIDR(self) && cidr(self) == cidr(self).masked() && cidr(self).ip().family() == 4"}]}}}`
)

func build(kind, part string) string {
	object := parse(crd)
	spec := object["spec"].(map[string]any)
	version := spec["versions"].([]any)[0].(map[string]any)
	switch kind {
	case "rule":
		return build("field", fmt.Sprintf(ruleSchema, part))
	case "field":
		return build("root", "{type: object, properties: {spec: "+part+"}}")
	case "root":
		version["schema"] = map[string]any{"openAPIV3Schema": parse(part)}
	case "version":
		merge(version, parse(part))
	case "crd":
		merge(object, parse(part))
	case "beta":
		object["apiVersion"] = "apiextensions.k8s.io/v1beta1"
		delete(version, "schema")
		merge(spec, parse(part))
	case "expression":
		return build("policy", fmt.Sprintf("{validations: [{expression: %q}]}", part))
	case "policy":
		object = parse(policy)
		merge(object["spec"].(map[string]any), parse(part))
	case "webhook":
		object = parse(fmt.Sprintf(webhook, part))
	case "resource":
		object = parse("{apiVersion: birds.example.com/v1, kind: Finch, metadata: {name: one}, spec: " + part + "}")
	case "newer":
		return strings.Replace(build("resource", part), "Finch", "Wren", 1)
	default:
		panic("unknown kind of case: " + kind)
	}
	return string(must(json.Marshal(object)))
}

// merge applies a JSON merge patch.
func merge(into, patch map[string]any) {
	for key, value := range patch {
		old, wasMapping := into[key].(map[string]any)
		mapping, isMapping := value.(map[string]any)
		switch {
		case value == nil:
			delete(into, key)
		case wasMapping && isMapping:
			merge(old, mapping)
		default:
			into[key] = value
		}
	}
}

func parse(text string) (object map[string]any) {
	if err := yaml.Unmarshal([]byte(text), &object); err != nil {
		panic(fmt.Sprintf("%s: %v", text, err))
	}
	return object
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
