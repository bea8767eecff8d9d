package releases

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/source/helmrepo"
	"github.com/compatctl/compatctl/internal/source/oci"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
)

func (o *Opener) listHelm(ctx context.Context, source, name string) ([]Listed, error) {
	return listChart(source, name, func(source string) ([]Listed, error) { return o.listInRepository(ctx, source) })
}

func (o *Opener) listOCI(ctx context.Context, source, name string) ([]Listed, error) {
	return listChart(source, name, func(source string) ([]Listed, error) { return o.listInRegistry(ctx, source) })
}

// listChart lists the chart that a source names. With a name, the source may also be the place that holds that chart,
// or end in a slash to say so. A chart that is not there has not been published yet.
func listChart(source, name string, list func(string) ([]Listed, error)) ([]Listed, error) {
	if name == "" || !sourcename.IsHistory(source) {
		return list(source)
	}
	readings := []string{strings.TrimSuffix(source, "/") + "/" + name, source}
	if path.Base(source) == name && !strings.HasSuffix(source, "/") {
		slices.Reverse(readings)
	}
	listed, err := list(readings[0])
	mayBeMisread := errors.Is(err, fetch.ErrNotFound) || errors.Is(err, oci.ErrDenied) || errors.Is(err, fetch.ErrOffline)
	if mayBeMisread && !strings.HasSuffix(source, "/") {
		if other, otherErr := list(readings[1]); otherErr == nil {
			return other, nil
		}
	}
	return listed, unlessUnpublished(err)
}

// unpublished is a fetch.ErrNotFound for a chart or a version that its repository does not have.
type unpublished string

func (u unpublished) Error() string { return string(u) }

func (unpublished) Is(target error) bool { return target == fetch.ErrNotFound }

func unlessUnpublished(err error) error {
	if _, is := errors.AsType[unpublished](err); is {
		return nil
	}
	return err
}

func (o *Opener) listInRepository(ctx context.Context, source string) ([]Listed, error) {
	chart, err := helmrepo.ParseSource(source)
	if err != nil {
		return nil, err
	}
	entries, err := o.session.helm.Entries(ctx, chart)
	if err == nil && len(entries) == 0 {
		err = unpublished("the repository has no chart named " + chart.Name)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", chart, err)
	}
	var listed []Listed
	for _, entry := range entries {
		one := helmrepo.Chart{Repository: chart.Repository, Name: chart.Name, Version: entry.Version}
		listed = append(listed, o.listedChart(one.String(), chart.Name, entry.Version, func(ctx context.Context) ([]byte, error) {
			if entry.URL == nil || entry.URL.Scheme != "oci" {
				return o.session.helm.Download(ctx, one, entry)
			}
			reference, err := oci.ParseSource(entry.URL.String())
			if err != nil {
				return nil, err
			}
			if reference.Version == "" {
				reference.Version = entry.Version
			}
			return o.session.registries.Pull(ctx, reference)
		}))
	}
	return choose(chart.String(), listed, chart.Version)
}

func (o *Opener) listInRegistry(ctx context.Context, source string) ([]Listed, error) {
	reference, err := oci.ParseSource(source)
	if err != nil {
		return nil, err
	}
	at := func(version string) Listed {
		one := reference
		one.Version = version
		return o.listedChart(one.String(), path.Base(one.Path), version, func(ctx context.Context) ([]byte, error) {
			return o.session.registries.Pull(ctx, one)
		})
	}
	if reference.Digest != "" || reference.IsTag() {
		return []Listed{at(reference.Version)}, nil
	}
	versions, err := o.session.registries.Versions(ctx, reference)
	if errors.Is(err, fetch.ErrNotFound) {
		err = unpublished("the registry has no such repository")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", reference, err)
	}
	var listed []Listed
	for _, version := range versions {
		if strings.Count(version, ".") >= 2 { // not latest, 1.2 or a signature
			listed = append(listed, at(version))
		}
	}
	return choose(reference.String(), listed, reference.Version)
}

// listedChart returns one version of a chart, whose archive is downloaded once in a session.
func (o *Opener) listedChart(source, name, versionText string, download func(context.Context) ([]byte, error)) Listed {
	version, _ := matrix.ParseVersion(versionText) // a tag need not be a version
	return newListed(source, version, func(ctx context.Context) (*Release, error) {
		once, _ := o.session.charts.LoadOrStore(source, sync.OnceValues(func() ([]byte, error) { return download(ctx) }))
		data, err := once.(func() ([]byte, error))()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source, err)
		}
		release, err := Unpack(source+"/"+strings.TrimSuffix(name+"-"+versionText, "-")+".tgz", data)
		if err != nil {
			return nil, err
		}
		release.Source = source
		release.Version = version
		return release, nil
	})
}

// choose sorts the versions of a chart. If a version or a range is wanted, it returns only the one that Helm would take.
func choose(source string, listed []Listed, wanted string) ([]Listed, error) {
	listed = slices.DeleteFunc(listed, func(l Listed) bool { return l.Version.IsZero() })
	sortListed(listed)
	if wanted == "" {
		return listed, nil
	}
	if i := slices.IndexFunc(listed, func(l Listed) bool { return l.Version.Text() == wanted }); i >= 0 {
		return listed[i : i+1], nil
	}
	constraint, err := semver.NewConstraint(wanted)
	if err != nil {
		return nil, fmt.Errorf("%s: %q is neither a version nor a range", source, wanted)
	}
	var best Listed
	var highest *semver.Version
	for _, l := range listed {
		if v, err := semver.NewVersion(l.Version.Text()); err == nil && constraint.Check(v) && (highest == nil || v.GreaterThan(highest)) {
			best = l
			highest = v
		}
	}
	if highest == nil {
		return nil, fmt.Errorf("%s: %w", source, unpublished("no such version is published"+highestIn(listed)))
	}
	return []Listed{best}, nil
}

func highestIn(listed []Listed) string {
	if len(listed) == 0 {
		return ""
	}
	return "; the highest is " + listed[len(listed)-1].Version.Text()
}
