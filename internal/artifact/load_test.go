package artifact

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// bySuffix is a format that claims the files with one suffix, as a unit with one variant.
type bySuffix struct {
	suffix  string
	clients []string
}

func (f bySuffix) About() About { return About{Name: f.suffix} }

func (f bySuffix) Claim(_ context.Context, load *Load) ([]*Unit, error) {
	files, err := load.Unclaimed()
	unit := &Unit{Model: f.suffix, Clients: f.clients}
	for _, file := range files {
		if strings.HasSuffix(file.Name, f.suffix) {
			load.Add(unit, file)
		} else {
			load.Skip(file.Path, "not "+f.suffix)
		}
	}
	return []*Unit{unit}, err
}

func (bySuffix) Expand(ctx context.Context, load *Load, units []*Unit) error {
	err := load.ParseFiles(ctx, units[0].Files, func(*File) bool { return true })
	units[0].AddVariant(&Variant{}, units[0].Files...)
	return err
}

// release takes names and texts in turn.
func release(files ...string) *releases.Release {
	r := &releases.Release{Source: "out"}
	for pair := range slices.Chunk(files, 2) {
		r.Files = append(r.Files, releases.NewFile("out/"+pair[0], pair[0], []byte(pair[1])))
	}
	return r
}

func load(t *testing.T, loader *Loader, files ...string) *Set {
	t.Helper()
	loader.Matrix = matrix.Builtin()
	if loader.Formats == nil {
		loader.Formats = []Format{bySuffix{suffix: ".yaml"}}
	}
	set, err := loader.Load(t.Context(), Input{Sources: []*releases.Release{release(files...)}, Settings: []any{7}})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func kinds(set *Set) []string {
	var found []string
	for o := range set.Objects() {
		found = append(found, o.Kind)
	}
	return found
}

func TestFormatsClaimInOrder(t *testing.T) {
	loader := &Loader{Formats: []Format{bySuffix{"b.yaml", []string{"kubectl"}}, bySuffix{suffix: ".yaml"}}}
	set := load(t, loader, "a.yaml", "kind: A", "b.yaml", "kind: B", "c.json", "{}", "d.png", "\x00")
	if got := kinds(set); !slices.Equal(got, []string{"A", "B"}) {
		t.Errorf("objects %v, want them once each in the order of the files", got)
	}
	if owner := set.Files[1].Unit; owner != set.Units[0] || owner.Format.About().Name != "b.yaml" {
		t.Errorf("b.yaml belongs to %+v, want the first format's unit", owner)
	}
	for _, skipped := range set.Skipped {
		if strings.HasSuffix(skipped.Path, ".yaml") {
			t.Errorf("%s is both checked and skipped", skipped.Path)
		}
	}
	if !slices.Contains(set.Skipped, releases.Skipped{Path: "out/d.png", Reason: "not a YAML or JSON file"}) {
		t.Errorf("skipped %v, want d.png among them", set.Skipped)
	}
	if set.Client("kubectl") == nil || set.Client("helm") != nil {
		t.Errorf("%d clients, want only the one that a unit names", len(set.Clients))
	}
	if got := Models[string](set); !slices.Equal(got, []string{"b.yaml", ".yaml"}) {
		t.Errorf("models %v", got)
	}
	if Setting[int](set) != 7 || Setting[string](set) != "" {
		t.Error("a setting is not picked by its type")
	}
}

func TestBinaryManifestIsAnError(t *testing.T) {
	loader := &Loader{Matrix: matrix.Builtin(), Formats: []Format{bySuffix{suffix: ".yaml"}}}
	_, err := loader.Load(t.Context(), Input{Sources: []*releases.Release{release("a.yaml", "\x00\x01\x02\xff\x00\x00\x03")}})
	if err == nil || !strings.Contains(err.Error(), "out/a.yaml") {
		t.Errorf("error %v, want one that names the file", err)
	}
}

func TestEqualDocumentsAreParsedOnce(t *testing.T) {
	loader := &Loader{}
	first, second := load(t, loader, "a.yaml", "kind: A"), load(t, loader, "b.yaml", "kind: A")
	if first.Files[0].Documents[0].Document != second.Files[0].Documents[0].Document {
		t.Error("the same text was parsed again for another set")
	}
}

func TestListItemsAreObjects(t *testing.T) {
	set := load(t, &Loader{}, "a.yaml", "apiVersion: v1\nkind: PodList\nitems:\n- metadata: {name: a}\n- {apiVersion: v1, kind: Service}\n")
	if got := kinds(set); !slices.Equal(got, []string{"Pod", "Service"}) {
		t.Errorf("kinds %v", got)
	}
}

func TestVariantsShareDocuments(t *testing.T) {
	set := load(t, &Loader{}, "a.yaml", "kind: A\n---\nkind: B\n")
	unit, documents := set.Units[0], set.Files[0].Documents
	extra := &Variant{Use: Optional, Documents: documents[1:]}
	unit.AddVariant(extra)
	if got := documents[1].At(nil).Variants(); len(got) != 2 || got[1] != extra || extra.Number != 1 {
		t.Errorf("the second document lies in %v, want both variants", got)
	}
	if got := set.Files[0].At(0, 0).Variants(); len(got) != 1 {
		t.Errorf("the file lies in %d variants, want only the one that holds all of it", len(got))
	}
}

func TestSuppliedValuesAreNeverShown(t *testing.T) {
	loader := &Loader{Values: subst.Values(map[string]string{"GIVEN": "hunter2"})}
	o := load(t, loader, "a.yaml", "kind: A\ngiven: x-${GIVEN}\nunknown: ${UNKNOWN}\nown: text\n").Files[0].Documents[0].Objects[0]
	for key, want := range map[string]string{"given": "x-${GIVEN}", "unknown": "${UNKNOWN}", "own": "text"} {
		if got := o.Show(key); got != want {
			t.Errorf("%s shows as %q, want %q", key, got, want)
		}
		if dummy := o.Document.HasDummyValue(o.Node.Get(key)); dummy != (key == "unknown") {
			t.Errorf("%s: HasDummyValue is %v", key, dummy)
		}
	}
}

func TestStandInForLinesIsTriedAsNothing(t *testing.T) {
	set := load(t, &Loader{}, "a.yaml", "kind: A\n${MORE_KEYS}\nspec: {}\n", "b.yaml", "kind: B\n${MORE_KEYS}\nspec: [\n")
	if d := set.Files[0].Documents[0]; d.Fault != nil || len(d.Emptied) != 1 {
		t.Errorf("fault %v with %d emptied, want none with one", d.Fault, len(d.Emptied))
	}
	if set.Files[1].Documents[0].Fault == nil {
		t.Error("a fault that no stand-in explains is gone")
	}
}
