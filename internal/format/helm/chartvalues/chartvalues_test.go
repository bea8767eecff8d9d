package chartvalues

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestFlagsFollowHelmsGrammar(t *testing.T) {
	files := []File{{"a", []byte("m: {a: 1, b: 1}\nl: [1, 2]")}, {"b", []byte("m: {b: ~}\nl: [3]")}}
	for want, flags := range map[string]Flags{
		`{"a":{"b":1,"c":"007"},"d":true,"e":null,"f":"1.5","g":""}`: {Set: []string{"a.b=1,a.c=007,d=TRUE,e=null,f=1.5,g="}},
		`{"a.b":"c,d","e":"f=g"}`:                                    {Set: []string{`a\.b=c\,d,e=f=g`}},
		`{"a":[1,"b"],"c":[null,{"d":[[2]]}]}`:                       {Set: []string{"a={1,b},c[1].d[0][0]=2"}},
		`{"a":"1","b":["true"]}`:                                     {SetString: []string{"a=1,b={true}"}, Set: []string{"a=2"}},
		`{"a":{"b":[1]},"c":null,"d":2}`:                             {SetJSON: []string{`a={"b": [1]} ,c=,d=1`, `{"d": 2}`}},
		`{"a":{"b":"c,d=\\e"}}`:                                      {SetLiteral: []string{`a.b=c,d=\e`}},
		`{"a":"in x"}`:                                               {SetFile: []string{"a=x"}, ReadFile: func(path string) ([]byte, error) { return []byte("in " + path), nil }},
		`{"l":[3,4],"m":{"a":1,"b":null}}`:                           {Files: files, Set: []string{"l[1]=4"}},
	} {
		values, all, err := flags.Merge()
		if got, _ := json.Marshal(values); string(got) != want || all != nil || err != nil {
			t.Errorf("got %s, %v, %v; want %s", got, all, err, want)
		}
	}
}

func TestLaterDocumentsAreKeptApart(t *testing.T) {
	first, all, err := Flags{Files: []File{{"a", []byte("---\na: 1\n---\nb: 2\n")}}, Set: []string{"c=3"}}.Merge()
	if got, _ := json.Marshal([]any{first, all}); err != nil || string(got) != `[{"a":1,"c":3},{"a":1,"b":2,"c":3}]` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestErrorsQuoteNoValue(t *testing.T) {
	all := []Flags{{SetJSON: []string{"a=hunter2"}}, {Files: []File{{"a", []byte("a: hunter2: b")}}}, {Files: []File{{"a", []byte("hunter2")}}}}
	for _, text := range []string{"hunter2", "a=b,hunter2", "a[hunter2]=1", "a[99999]=hunter2", "a={hunter2", "a=1,a.b=hunter2", strings.Repeat("a.", 31) + "b=hunter2"} {
		all = append(all, Flags{Set: []string{text}})
	}
	for _, flags := range all {
		if _, _, err := flags.Merge(); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v: %v", flags, err)
		}
	}
}

// A values file is refused in words that quote none of it, or gives values that JSON can hold.
func FuzzFile(f *testing.F) {
	for _, seed := range []string{"a: horse\n---\nb: [1, ~]", "a: &x {b: horse}\nc: {<<: *x}", "\xff\xfea\x00:\x00 \x001\x00", "a: !!int horse", "horse"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		first, all, err := Flags{Files: []File{{"a.yaml", data}}}.Merge()
		if err != nil {
			if !strings.HasPrefix(err.Error(), "a.yaml: ") || strings.Contains(err.Error(), "horse") {
				t.Fatal(err)
			}
			return
		}
		if _, err := json.Marshal([]any{first, all}); err != nil || first == nil {
			t.Fatalf("got %v, %v", first, err)
		}
	})
}

func FuzzSet(f *testing.F) {
	f.Add(`a.b[1]={c,d},e\.f=g`)
	f.Fuzz(func(t *testing.T, text string) {
		values, again := map[string]any{}, map[string]any{}
		if (Set(values, text) == nil) != (SetString(again, text) == nil) {
			t.Error("--set and --set-string disagree about the grammar")
		}
	})
}
