package upgrade

import (
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/rule"
)

var versionRemoved = &rule.Rule{
	ID:      "crd-version-removed",
	Summary: "A version of a CRD that is no longer served, or is gone although it may have been stored",
	Breaks: "Manifests and programs that use the version fail. If it is gone from the CRD and some earlier release stored objects in it, " +
		"the API server also refuses the upgrade, until they are migrated and the version has left `status.storedVersions`.",
	Fix:         "Deprecate the version, then set `served: false`, then remove it, each in its own minor release and its notes.",
	Limitations: "It cannot see what a cluster has stored; `compatctl check` can.",
	Evidence:    "https://github.com/kubernetes-sigs/cluster-api/issues/6691",
	Compares:    true,
	Check:       checkVersionsRemoved,
}

func checkVersionsRemoved(p *rule.Pass) {
	const moveClients = "move your manifests and programs to a version that stays"
	for _, group := range p.Changes.Of(diff.VersionRemoved).GroupBy(bySubject) {
		report(p, group[0], rule.Finding{
			Possible: true, Message: fmt.Sprintf("%s drops %s, which %s served", group[0].Subject, versionsIn(group), previousName(p)),
			Detail: "Manifests and programs that use such a version fail, and so does the upgrade of a cluster that still lists it in status.storedVersions.",
			Fix:    advise(p, "keep the version, or announce its removal in the notes", moveClients),
		})
	}
	for _, group := range p.Changes.Of(diff.VersionUnserved).GroupBy(bySubject) {
		report(p, group[0], rule.Finding{
			Possible: true, Message: fmt.Sprintf("%s no longer serves %s, as it did in %s", group[0].Subject, versionsIn(group), previousName(p)),
			Detail: "Manifests and programs that use such a version fail.",
			Fix:    advise(p, "keep serving the version, or announce its end in the notes", moveClients),
		})
	}
	for _, group := range p.Changes.Of(diff.VersionRetired).GroupBy(bySubject) {
		report(p, group[0], rule.Finding{
			Possible: true, Message: fmt.Sprintf("%s drops %s, in which an earlier release may have stored objects", group[0].Subject, versionsIn(group)),
			Detail: "The API server refuses the new CRD on a cluster that still lists such a version in status.storedVersions.",
			Fix:    "keep the version with served: false, or tell users to migrate their objects first",
		})
	}
}

func versionsIn(group diff.List) string {
	names := make([]string, len(group))
	for i, c := range group {
		names[i] = c.Version
	}
	return strings.Join(names, " and ")
}
