package valuesschema

import (
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

func schemas(depth int) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		keywords := strings.Split(`"type":"string" "type":["integer","null"] "type":"object" "type":"text" "enum":[1,"a"] "enum":[1,1] "const":1 `+
			`"required":["a"] "required":true "required":[] "minimum":1 "exclusiveMaximum":2 "exclusiveMinimum":true,"minimum":1 "multipleOf":2 `+
			`"minLength":1 "pattern":"^a" "pattern":"(?!a)" "maxItems":1 "uniqueItems":true "minProperties":1 "additionalProperties":false `+
			`"unevaluatedProperties":false "format":"ipv4" "examples":1 "description":1 "dependencies":{"a":["b"]} "dependentRequired":{"a":["b"]} "$ref":"#/definitions/d" "$ref":"#/none"`, " ")
		if depth > 0 {
			keywords = append(keywords, strings.Split(strings.Repeat(`"properties":{"a":S} "items":S "items":[S] "prefixItems":[S] "additionalProperties":S `+
				`"patternProperties":{"^b":S} "allOf":[S] "anyOf":[S,S] "oneOf":[S,S] "not":S "if":S,"then":S,"else":S "contains":S "propertyNames":S "unevaluatedProperties":S `, 2)+`"title":""`, " ")...)
		}
		text := "{" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(keywords), 0, 2).Draw(t, "keywords"), ",") + "}"
		for strings.Contains(text, "S") {
			text = strings.Replace(text, "S", schemas(depth-1).Draw(t, "schema"), 1)
		}
		return text
	})
}

func TestTheNewerValidatorAgreesWithHelmsLibrary(t *testing.T) {
	drafts := []string{"", `"$schema":"http://json-schema.org/draft-07/schema#",`, `"$schema":"https://json-schema.org/draft/2019-09/schema",`}
	instances := strings.Fields(`null 1 2 1.5 "" "a" "b" true [] [1] [1,1] ["a",1] {} {"a":1} {"a":"a","b":null} {"b":[1]}`)
	seeded.Check(t, 200, func(t *rapid.T) {
		for range 10 {
			text := "{" + rapid.SampledFrom(drafts).Draw(t, "draft") + `"definitions":{"d":{"type":"integer"}},"properties":{"v":` + schemas(2).Draw(t, "schema") + "}}"
			compiler := jsonschema.NewCompiler()
			if err := compiler.AddResource("file:///schema.json", Parse(text)); err != nil {
				t.Fatal(err)
			}
			theirs, err := compiler.Compile("file:///schema.json")
			ours := Read(Parse(text), true)
			if len(ours.Faults) > 0 && err == nil {
				t.Fatalf("%s: we refuse the schema, and the library does not: %v", text, ours.Faults)
			}
			if err != nil {
				continue
			}
			for _, instance := range instances {
				values := map[string]any{"v": Parse(instance)}
				if violations, _ := ours.Validate(values); (len(violations) == 0) != (theirs.Validate(values) == nil) && (len(violations) > 0 || ours.PassedOver == "") {
					t.Fatalf("%s on %s: we find %v, and the library %v", text, instance, violations, theirs.Validate(values))
				}
			}
		}
	})
}

func TestWhatCannotBeJudgedRefusesNothing(t *testing.T) {
	for _, text := range []string{
		`{"oneOf": [{"format": "time"}, {"format": "period"}]}`, `{"not": {"$ref": "https://example.com/a.json"}}`,
		`{"if": {"format": "time"}, "then": false}`, `{"$ref": "#/properties/v"}`,
	} {
		schema := Read(Parse(`{"$schema": "http://json-schema.org/draft-07/schema#", "properties": {"v": `+text+`}}`), true)
		if violations, _ := schema.Validate(map[string]any{"v": "a"}); len(violations)+len(schema.Faults) > 0 {
			t.Errorf("%s: %v %v", text, violations, schema.Faults)
		}
	}
}

func TestFormatsAgreeWithHelmsLibraryWhereTheyAreSure(t *testing.T) {
	parts := strings.Fields(`a A 1 01 256 . - _ : :: / @ % [ ] ( Z T https:// example.com 10.0.0.1 fe80::1 2026-02-28 2026-02-30 T10:00:00Z ` +
		`123e4567-e89b-12d3-a456-426614174000`)
	for _, format := range strings.Fields("hostname email uuid ipv4 ipv6 uri date date-time regex unheard-of") {
		compiler := jsonschema.NewCompiler()
		if err := compiler.AddResource("file:///schema.json", Parse(`{"$schema": "http://json-schema.org/draft-07/schema#", "format": "`+format+`"}`)); err != nil {
			t.Fatal(err)
		}
		theirs, judged := compiler.MustCompile("file:///schema.json"), 0
		seeded.Check(t, 1000, func(t *rapid.T) {
			text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 4).Draw(t, "parts"), "")
			if fits, isSure := fitsFormat(format, text); isSure {
				judged++
				if err := theirs.Validate(text); fits != (err == nil) {
					t.Fatalf("%s %q: we say %v, and the library %v", format, text, fits, err)
				}
			}
		})
		if judged < 300 {
			t.Errorf("%s: only %d of 1000 strings were judged", format, judged)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`{"$id": "a", "properties": {"v": {"items": [{"$ref": "a#/properties/v"}], "enum": [[]]}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, isNewer := range []bool{false, true} {
			if violations, _ := Read(Parse(text), isNewer).Validate(map[string]any{"v": []any{1.0, "a"}}); len(violations) > mostViolations {
				t.Errorf("%d violations", len(violations))
			}
		}
	})
}
