package install

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// chartsAfter returns the charts that the cluster has once the command has run, for the rules about a record's
// components and upgradeFrom. It is empty for a chart whose record has neither.
func (h *helmSite) chartsAfter(ctx context.Context, chart *releases.Release) ([]record.Installed, error) {
	published, path, err := history.Published(chart)
	if published == nil {
		return nil, err
	}
	own := record.Installed{Changes: true, Record: published, RecordPath: path}
	own.Name, own.Version = history.ChartIdentity(chart)
	row := own.Row()
	if row == nil || len(row.Components) == 0 && row.UpgradeFrom.IsZero() {
		return nil, nil
	}
	const what = "the components and upgradeFrom in the chart's " + record.FileName
	if h.live == nil || h.user.NotStored {
		h.notChecked(what, "the installed releases were not read")
		return nil, nil
	}
	storage, namespace, name := cluster.Secrets, h.user.Namespace, h.user.Name
	if strings.HasPrefix(os.Getenv("HELM_DRIVER"), "configmap") {
		storage = cluster.ConfigMaps
	}
	if len(row.Components) > 0 {
		namespace, name = "", ""
	}
	revisions, err := h.live.HelmReleases(ctx, storage, namespace, name)
	if err != nil {
		h.notChecked(what, whyUnread(err))
		return nil, nil
	}
	var others []record.Installed
	for _, revision := range revisions {
		release, err := revision.Decode()
		if err != nil {
			h.notChecked("the chart of the release "+revision.Namespace+"/"+revision.Name, err.Error())
			continue
		}
		var other record.Installed
		other.Name, _ = release.Chart.Metadata["name"].(string)
		version, _ := release.Chart.Metadata["version"].(string)
		other.Version, _ = matrix.ParseVersion(version)
		if revision.Namespace == h.user.Namespace && revision.Name == h.user.Name {
			own.From = other.Version
		} else if !other.Version.IsZero() {
			others = append(others, other)
		}
	}
	slices.SortFunc(others, func(a, b record.Installed) int { return a.Version.Compare(b.Version) })
	return append(others, own), nil
}
