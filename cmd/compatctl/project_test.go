package main

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/testutil/githubtest"
)

// The scripts about compatctl.yaml and compatibility.yaml also have these commands:
//
//	[!] conforms SCHEMA FILE   the YAML or JSON file must be valid by schemas/SCHEMA.schema.json
//	wellformed FILE            the file must be XML
func TestProjectFiles(t *testing.T) {
	runScripts(t, "project", map[string]scriptCommand{"github": githubtest.Command, "conforms": conforms, "wellformed": wellFormed})
}

func schemaPath(name string) string { return filepath.Join("..", "..", "schemas", name+".schema.json") }

func validate(schemaName, text string) error {
	schema, err := jsonschema.NewCompiler().Compile(schemaPath(schemaName))
	if err != nil {
		panic(err)
	}
	var value any
	if err := yamldoc.DecodeTrusted([]byte(text), &value); err != nil {
		return err
	}
	return schema.Validate(value)
}

func conforms(ts *testscript.TestScript, negated bool, args []string) {
	if err := validate(args[0], ts.ReadFile(args[1])); (err != nil) != negated {
		ts.Fatalf("validation gave: %v", err)
	}
}

func wellFormed(ts *testscript.TestScript, _ bool, args []string) {
	for decoder := xml.NewDecoder(strings.NewReader(ts.ReadFile(args[0]))); ; {
		_, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return
		}
		ts.Check(err)
	}
}

func TestSchemasTakeTheFrozenSamples(t *testing.T) {
	for name, path := range map[string]string{
		"compatctl": "../../matrix/testdata/compatctl-v1.yaml", "compatibility": "../../internal/project/record/testdata/compatibility-v1.yaml",
	} {
		text, err := os.ReadFile(path)
		if err == nil {
			err = validate(name, string(text))
		}
		if err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

type schemaPart struct {
	Ref        string                `json:"$ref"`
	Defs       map[string]schemaPart `json:"$defs"`
	Properties map[string]schemaPart `json:"properties"`
	Items      *schemaPart           `json:"items"`
}

// The report's schema allows keys that it does not know, so validation cannot show that one is missing from it.
func TestReportSchemaHasEveryKey(t *testing.T) {
	var root schemaPart
	if text, err := os.ReadFile(schemaPath("report")); err != nil || json.Unmarshal(text, &root) != nil {
		t.Fatal("cannot read the schema:", err)
	}
	var compare func(path string, goType reflect.Type, part schemaPart)
	compare = func(path string, goType reflect.Type, part schemaPart) {
		if part.Ref != "" {
			part = root.Defs[strings.TrimPrefix(part.Ref, "#/$defs/")]
		}
		if goType.Kind() == reflect.Slice && part.Items != nil {
			compare(path, goType.Elem(), *part.Items)
		}
		if goType.Kind() != reflect.Struct {
			return
		}
		for field := range goType.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if property, described := part.Properties[key]; described {
				compare(path+"."+key, field.Type, property)
			} else if key != "-" {
				t.Errorf("%s lacks %s.%s", schemaPath("report"), path, key)
			}
		}
	}
	compare("", reflect.TypeFor[result.Report](), root)
}
