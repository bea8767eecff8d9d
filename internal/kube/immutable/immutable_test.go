package immutable

import (
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/testutil/updates"
	"github.com/compatctl/compatctl/matrix"
)

func parse(t testing.TB, text string) *yamldoc.Node {
	t.Helper()
	d, err := yamldoc.Parse(text)
	if err != nil || d.Fault != nil {
		t.Fatalf("%s: %v %v", text, err, d.Fault)
	}
	return d.Root
}

func TestUpdates(t *testing.T) {
	for _, c := range updates.All() {
		var refusedBy matrix.Set
		for _, v := range Check(Update{Old: Object{Node: parse(t, c.Old)}, New: Object{Node: parse(t, c.New)}}) {
			if v.Field.Versions.IsEmpty() {
				refusedBy = matrix.All()
			}
			refusedBy = refusedBy.Union(v.Field.Versions)
		}
		if got, want := refusedBy.Intersect(c.Servers), c.RefusedBy.Intersect(c.Servers); !got.Equal(want) {
			t.Errorf("%s: refused by %s, want %s", c.Name, got, want)
		}
	}
}

func TestEveryRowIsComplete(t *testing.T) {
	for _, f := range data().Fields {
		if len(f.Kinds) == 0 || len(f.Paths) == 0 || !strings.HasPrefix(f.Evidence, "https://") || f.When != "" && conditions[f.When] == nil {
			t.Errorf("%+v", f)
		}
	}
}

func TestLiveObjects(t *testing.T) {
	job := func(pod string) string {
		return "{apiVersion: batch/v1, kind: Job, spec: {template: {spec: {" + pod + "}}}}"
	}
	claim := func(size, rest string) string {
		return "{apiVersion: v1, kind: PersistentVolumeClaim, spec: {resources: {requests: {storage: " + size + "}}" + rest + "}"
	}
	one, two := job("containers: [{name: a, image: i}]"), job("containers: [{name: proxy, image: p}, {name: a, image: i}]")
	bound := claim("2Gi", ", volumeName: v, storageClassName: fast}, status: {capacity: {storage: 1Gi}}")
	for _, c := range []struct {
		name, live, applied, sent string
		overwrite                 bool
		want                      string
	}{
		{name: "an injected container stays", live: two, applied: one, sent: one},
		{name: "without a last apply nothing is removed", live: two, sent: one},
		{name: "an applied container is removed", live: two, applied: two, sent: one, want: "spec.template.spec.containers"},
		{name: "a rewritten image", live: job("containers: [{name: a, image: mirror/i}]"), applied: one, sent: one, want: "spec.template.spec.containers[0].image?"},
		{name: "the binder's fields stay", live: bound, sent: claim("2Gi", "}")},
		{name: "a PUT removes them", live: bound, sent: claim("2Gi", ", storageClassName: fast}"), overwrite: true, want: "spec.volumeName"},
		{name: "a failed expansion is taken back", live: bound, sent: claim("1500Mi", "}")},
		{name: "not below the capacity", live: bound, sent: claim("1Gi", "}"), want: "spec.resources.requests.storage"},
	} {
		u := Update{Old: Object{Node: parse(t, c.live)}, New: Object{Node: parse(t, c.sent)}, Live: true, LastApplied: parse(t, c.applied), Overwrite: c.overwrite}
		got := ""
		for _, v := range Check(u) {
			got += v.Differences[0].Path
			if v.Possible {
				got += "?"
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestClassAnnotation(t *testing.T) {
	const annotation, field = "metadata.annotations.volume.beta.kubernetes.io/storage-class", "spec.storageClassName"
	// A claim is written ANNOTATION/FIELD.
	claim := func(classes string) Object {
		annotated, named, _ := strings.Cut(classes, "/")
		if annotated != "" {
			annotated = "volume.beta.kubernetes.io/storage-class: " + annotated
		}
		if named != "" {
			named = "storageClassName: " + named
		}
		text := "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {annotations: {" + annotated + "}}, spec: {" + named + "}}"
		return Object{parse(t, text), func(n *yamldoc.Node) bool { return n.Value == "unknown" }}
	}
	for _, c := range []struct {
		old, sent string
		live      bool
		want      string
	}{
		{old: "a/", sent: "b/", want: annotation},
		{old: "a/", sent: "/", want: annotation},
		{old: "/", sent: "a/", want: annotation},
		{old: "a/a", sent: "/a", want: annotation},
		{old: "a/", sent: "b/a", want: annotation},
		{old: "a/", sent: "a/b", want: field},
		{old: "a/", sent: "/b", want: field + annotation},
		{old: "/", sent: "/a", want: field + "?"},
		{old: "a/", sent: "a/"},
		{old: "a/", sent: "a/a"},
		{old: "a/", sent: "/a"},
		{old: "/", sent: "''/"},
		{old: "a/", sent: "unknown/"},
		{old: "a/", sent: "/unknown"},
		{old: "a/", sent: "/", live: true},
		{old: "a/", sent: "b/", live: true, want: annotation},
	} {
		got := ""
		for _, v := range Check(Update{Old: claim(c.old), New: claim(c.sent), Live: c.live}) {
			got += v.Path
			if v.Possible {
				got += "?"
			}
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestUnknownValuesDifferFromNothing(t *testing.T) {
	unknown := func(n *yamldoc.Node) bool { return n.Value == "unknown" }
	const binding = "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: "
	for _, ref := range []string{"unknown", "{kind: Role, name: unknown}", "{kind: Role, unknown: b}", `{kind: Role, name: "ENC[AES256_GCM,data:a]"}`} {
		if got := Check(Update{Old: Object{Node: parse(t, binding+"{kind: Role, name: a}}")}, New: Object{parse(t, binding+ref+"}"), unknown}}); len(got) > 0 {
			t.Errorf("%s: %+v", ref, got)
		}
	}
}

// FuzzCheck requires that no object differs from itself, and that no two objects cause a panic.
func FuzzCheck(f *testing.F) {
	for i, c := range updates.All() {
		if i%5 == 0 {
			f.Add(c.Old, c.New)
		}
	}
	f.Fuzz(func(t *testing.T, old, current string) {
		first, err := yamldoc.Parse(old)
		second, otherErr := yamldoc.Parse(current)
		if err != nil || otherErr != nil || first.Root == nil || second.Root == nil {
			return
		}
		for _, live := range []bool{false, true} {
			Check(Update{Old: Object{Node: first.Root}, New: Object{Node: second.Root}, Live: live, LastApplied: first.Root})
			if got := Check(Update{Old: Object{Node: first.Root}, New: Object{Node: first.Root}, Live: live}); len(got) > 0 {
				t.Errorf("%q differs from itself: %+v", old, got[0].Differences)
			}
		}
	})
}
