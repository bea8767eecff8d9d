package upgrade

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/rule"
)

var storageDropped = &rule.Rule{
	ID:      "crd-storage-version-dropped",
	Summary: "A CRD without the version in which the previous release stored its objects",
	Breaks: "The API server refuses a CRD that lacks a version in its `status.storedVersions`, so every upgrade from the previous release fails. " +
		"No migration can come first, since the previous release stores nothing else, so it is an error even in a major step.",
	Fix:         "Take two releases: add the new version as the storage version and keep the old one; remove it after objects have been migrated.",
	Limitations: "It knows only the previous release: a version that an earlier one stored is reported as `crd-version-removed`.",
	Evidence:    crdVersioning,
	Compares:    true,
	Check:       checkStorageDropped,
}

func checkStorageDropped(p *rule.Pass) {
	for _, c := range p.Changes.Of(diff.StorageDropped) {
		report(p, c, rule.Finding{
			Possible: c.Doubtful, Message: fmt.Sprintf("%s drops %s, its storage version in %s", c.Subject, c.Version, previousName(p)),
			Detail: "The API server refuses the new CRD, so the upgrade fails on every cluster that has the old one.",
			Fix:    "keep the version, with storage: false, until a later release",
		})
	}
	for _, c := range p.Changes.Of(diff.NotCompared) {
		p.NotChecked(c.At.Path, "changes to CRDs and workloads", "a document of the previous release is not valid YAML")
	}
}
