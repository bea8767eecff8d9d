package releases

import (
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/source/git"
	"github.com/compatctl/compatctl/internal/source/helmrepo"
	"github.com/compatctl/compatctl/internal/source/oci"
)

// The name of a source or a tag is refused, or keeps its meaning when it is printed and read again.
func FuzzSourceNames(f *testing.F) {
	for _, seed := range []string{
		"oci://example.com:5000/a/b:1.2.3", "oci://example.com/a@sha256:" + strings.Repeat("0", 64),
		"helm:https://user:password@example.com/a/b@~1.2", "helm:example.com/a", "example.com/a@@", "example.com#a/b c", "example.com?a=b/c d",
		"charts/wren/v1.2.3-rc.1+4",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if reference, err := oci.ParseSource(name); err == nil {
			if again, err := oci.ParseSource(reference.String()); err != nil || again != reference {
				t.Errorf("%+v became %+v, %v", reference, again, err)
			}
		}
		if chart, err := helmrepo.ParseSource(name); err == nil {
			again, err := helmrepo.ParseSource(chart.String())
			if err != nil || again.Name != chart.Name || again.Repository.User != nil {
				t.Errorf("%s became %q, %v", chart, again.Name, err)
			}
		}
		if tag, isVersion := git.ParseTag(name); isVersion && (tag.Version.IsZero() || !strings.HasPrefix(name, tag.Product)) {
			t.Errorf("the tag became %+v", tag)
		}
	})
}
