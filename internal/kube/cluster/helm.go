package cluster

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/limits"
)

// HelmRevision is one revision of a Helm release, still compressed.
type HelmRevision struct {
	Namespace, Name string // the namespace is the one in which Helm stores it
	Revision        int
	Status          string

	payload string        // base64 of gzipped JSON
	later   *HelmRevision // see Last
}

// Last returns the release's newest revision. That is another one if an operation since has failed or is pending.
func (r *HelmRevision) Last() *HelmRevision { return cmp.Or(r.later, r) }

// IsPending reports whether the revision's install, upgrade or rollback has not ended.
func (r *HelmRevision) IsPending() bool { return strings.HasPrefix(r.Status, "pending-") }

// HelmReleases returns, for each release that Helm keeps in Secrets or in ConfigMaps, the revision from which
// helm upgrade would start: the newest that is deployed, or else the last. An empty namespace or name stands for all.
func (c *Cluster) HelmReleases(ctx context.Context, storage Resource, namespace, name string) ([]*HelmRevision, error) {
	type object struct {
		Metadata Metadata
		Data     struct{ Release string }
	}
	selector := "owner=helm"
	if name != "" {
		selector += ",name=" + name
	}
	last, deployed := map[[2]string]*HelmRevision{}, map[[2]string]*HelmRevision{}
	take := func(o *object) {
		labels := o.Metadata.Labels
		number, err := strconv.Atoi(labels["version"])
		if err != nil || labels["name"] == "" {
			return
		}
		r := &HelmRevision{Namespace: o.Metadata.Namespace, Name: labels["name"], Revision: number, Status: labels["status"], payload: o.Data.Release}
		if storage.Kind == Secrets.Kind {
			decoded, _ := base64.StdEncoding.DecodeString(r.payload) // Decode reports a damaged one
			r.payload = string(decoded)
		}
		key := [2]string{r.Namespace, r.Name}
		if last[key] == nil || number > last[key].Revision {
			last[key] = r
		}
		if r.Status == "deployed" && (deployed[key] == nil || number > deployed[key].Revision) {
			deployed[key] = r
		}
	}
	err := List(ctx, c, storage, Query{Namespace: namespace, Selector: selector + ",status!=superseded", PageSize: 20}, take)
	if err == nil { // superseded revisions are most of the data, and matter only where a later one's record was deleted
		err = List(ctx, c, storage, Query{Namespace: namespace, Selector: selector + ",status=superseded", OnlyMetadata: true}, take)
	}
	for key, r := range maps.Clone(last) {
		if err == nil && r.Status == "superseded" && deployed[key] == nil {
			delete(last, key)
			err = List(ctx, c, storage, Query{Namespace: r.Namespace, Selector: fmt.Sprintf("owner=helm,name=%s,version=%d", r.Name, r.Revision)}, take)
		}
	}
	var current []*HelmRevision
	for key, r := range last {
		switch {
		case r.Status == "uninstalled":
		case deployed[key] != nil:
			deployed[key].later = r
			current = append(current, deployed[key])
		default:
			current = append(current, r)
		}
	}
	return current, err
}

// HelmRelease is what Helm stores of a revision. Config and Manifest may hold credentials.
type HelmRelease struct {
	Namespace string // into which it is installed
	Manifest  string
	Config    map[string]any // the values that the user gave
	Chart     struct {       // without its subcharts
		Metadata         map[string]any
		Values           json.RawMessage
		Schema           []byte
		Templates, Files []struct {
			Name string
			Data []byte
		}
	}
}

var errDamagedRelease = errors.New("what Helm stored cannot be decoded")

// Decode unpacks the revision. Its errors quote nothing from it.
func (r *HelmRevision) Decode() (*HelmRelease, error) {
	data, err := base64.StdEncoding.DecodeString(r.payload)
	if err != nil {
		return nil, errDamagedRelease
	}
	var text io.Reader = bytes.NewReader(data)
	if unpacked, err := gzip.NewReader(bytes.NewReader(data)); err == nil { // Helm also takes plain JSON
		text = unpacked
	}
	data, err = limits.ReadAll(text)
	if errors.Is(err, limits.ErrFileBytes) {
		return nil, fmt.Errorf("what Helm stored is %w", err)
	}
	var release HelmRelease
	if err != nil || json.Unmarshal(data, &release) != nil || release.Chart.Metadata == nil {
		return nil, errDamagedRelease
	}
	return &release, nil
}
