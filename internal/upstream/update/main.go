// Command update brings the data in matrix/data up to the clients' newest releases, as far as a program can,
// and prints a report in Markdown of what it did and of what a person must still read. "make data" runs it.
//
// With -list it only prints the releases that the data lacks.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/compatctl/compatctl/internal/upstream"
	"github.com/compatctl/compatctl/matrix"
)

// client says where the releases of a client are, and what can be read from their source.
type client struct {
	name    string
	modules []string
	// everyPatch says that the data lists each patch release. Otherwise only a release above the newest counts.
	everyPatch bool
	// byMinor says that the data lists minor versions only.
	byMinor bool
	// read is nil for a client whose releases are only listed.
	read func(ctx context.Context, modules upstream.Modules, release source) (observation, error)
}

const kubernetes = "kubernetes"

var clients = []client{
	{name: kubernetes, modules: []string{"k8s.io/kubernetes"}, byMinor: true},
	{name: "helm", modules: []string{"helm.sh/helm/v3", "helm.sh/helm/v4"}, everyPatch: true, read: readHelm},
	{name: "clusterctl", modules: []string{"sigs.k8s.io/cluster-api"}, everyPatch: true, read: readClusterctl},
	{name: "kops", modules: []string{"k8s.io/kops"}, read: readKops},
	{name: "kubectl", modules: []string{"k8s.io/kubernetes"}, byMinor: true},
	{name: "kustomize", modules: []string{"sigs.k8s.io/kustomize/kustomize/v5"}},
	{name: "flux", modules: []string{"github.com/fluxcd/flux2/v2"}, byMinor: true},
	{name: "argocd", modules: []string{"github.com/argoproj/argo-cd/v3"}, byMinor: true},
}

func main() {
	onlyList := flag.Bool("list", false, "only list the releases that the data lacks")
	flag.Parse()
	u := updater{modules: upstream.GoCommand{}, folder: filepath.Join("matrix", "data"), report: os.Stdout, onlyList: *onlyList}
	var failures []error
	for _, c := range clients {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), c.name) {
			failures = append(failures, u.update(context.Background(), c))
		}
	}
	if err := errors.Join(failures...); err != nil {
		log.Fatal(err)
	}
}

type updater struct {
	modules  upstream.Modules
	folder   string // of the data files
	report   io.Writer
	onlyList bool
}

// release is one version of one of a client's modules.
type release struct {
	module  string
	version matrix.Version
}

func (u updater) printf(format string, args ...any) { _, _ = fmt.Fprintf(u.report, format, args...) }

// update puts a failure into the report too, so that the pull request does not look complete.
func (u updater) update(ctx context.Context, c client) error {
	u.printf("## %s\n\n", c.name)
	err := u.tryUpdate(ctx, c)
	if err != nil {
		u.printf("**Failed:** %v\n", err)
		err = fmt.Errorf("%s: %w", c.name, err)
	}
	u.printf("\n")
	return err
}

func (u updater) tryUpdate(ctx context.Context, c client) error {
	data, err := openData(filepath.Join(u.folder, c.name+".yaml"))
	if err != nil {
		return err
	}
	var published []release
	for _, module := range c.modules {
		versions, err := u.modules.Releases(ctx, module)
		if err != nil {
			return err
		}
		for _, v := range versions {
			published = append(published, release{module, v})
		}
	}
	if len(published) == 0 {
		return fmt.Errorf("no release of %s was found", c.modules[0])
	}
	lacking := c.lacking(data.releases(), published)
	if len(lacking) == 0 {
		u.printf("The data lacks no release. The newest upstream is %s.\n", published[len(published)-1].version)
	}
	for _, r := range lacking {
		u.printf("- The data lacked **%s**.\n", r.version)
		if c.read != nil && !u.onlyList {
			if err := u.add(ctx, c, data, r, published); err != nil {
				return fmt.Errorf("%s: %w", r.version, err)
			}
		} else if c.name != kubernetes && !u.onlyList {
			u.printf("  - Add it by hand; see CONTRIBUTING.md.\n")
		}
	}
	if c.name == kubernetes && !u.onlyList {
		return u.regenerateKubernetes(ctx, lacking, data.releases())
	}
	return nil
}

// lacking returns the published releases that belong in the data and are not there.
func (c client) lacking(known []matrix.Version, published []release) []release {
	newest := known[len(known)-1]
	var lacking []release
	for i, r := range published {
		v := r.version
		isListed := slices.ContainsFunc(known, func(k matrix.Version) bool { return k.Compare(v) == 0 || c.byMinor && k.SameSeries(v) })
		hasLaterPatch := i+1 < len(published) && published[i+1].version.SameSeries(v)
		// A gap below a listed patch is a release that was withdrawn.
		isGap := slices.ContainsFunc(known, func(k matrix.Version) bool { return k.SameSeries(v) && k.Compare(v) > 0 })
		if !isListed && !isGap && (!c.byMinor || !hasLaterPatch) && (v.Compare(newest) > 0 || c.everyPatch && v.Compare(known[0]) > 0) {
			lacking = append(lacking, r)
		}
	}
	return lacking
}

// add puts a release into the data, with what its source says, and saves the file.
func (u updater) add(ctx context.Context, c client, data *dataFile, r release, published []release) error {
	folder, err := u.modules.Source(ctx, r.module, r.version)
	if err != nil {
		return err
	}
	seen, err := c.read(ctx, u.modules, source{folder, data.repository() + "/blob/" + r.version.String() + "/", r.version})
	if err != nil {
		return err
	}
	changes, err := data.record(r.version, seen)
	if err != nil {
		return err
	}
	for _, change := range changes {
		u.printf("  - %s\n", change)
	}
	if err := u.listChangedEvidence(ctx, data, r, folder, published); err != nil {
		return err
	}
	return data.save()
}

// listChangedEvidence names the files that facts rest on and that differ from the release before.
func (u updater) listChangedEvidence(ctx context.Context, data *dataFile, r release, folder string, published []release) error {
	at := slices.Index(published, r)
	if at == 0 || published[at-1].module != r.module {
		u.printf("  - To read: no earlier release is at hand, so compare the files that the evidence links name.\n")
		return nil
	}
	before := published[at-1]
	earlier, err := u.modules.Source(ctx, before.module, before.version)
	if err != nil {
		return err
	}
	for _, name := range data.evidenceFiles() {
		// A file that is absent reads as empty: that counts as a change if it was there before.
		old, _ := os.ReadFile(filepath.Join(earlier, name))
		current, _ := os.ReadFile(filepath.Join(folder, name))
		if !bytes.Equal(old, current) {
			u.printf("  - To read: `%s` differs from %s.\n", name, before.version)
		}
	}
	return nil
}
