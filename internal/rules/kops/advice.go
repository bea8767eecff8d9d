package kops

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"github.com/compatctl/compatctl/internal/format/kops"
)

// advise explains why kops does not apply a changed manifest under these rules, and what to change so that it does.
func advise(s update, rules []kops.Reapply) (detail, fix string) {
	var reasons, changes []string
	if i := slices.IndexFunc(rules, func(r kops.Reapply) bool { return r.ByVersion }); i >= 0 {
		reasons = append(reasons, versionReason(s, rules[i]))
		changes = append(changes, fmt.Sprintf("version to %q", nextVersion(s)))
	}
	if i := slices.IndexFunc(rules, func(r kops.Reapply) bool { return !r.ByVersion }); i >= 0 {
		reasons = append(reasons, "Newer kops ignores the version, and neither id nor manifestHash has changed.")
		changes = append(changes, "manifestHash to "+nextHash(s.next))
	}
	return strings.Join(reasons, " "), "set " + strings.Join(changes, " and ")
}

func versionReason(s update, r kops.Reapply) string {
	to, err := r.ParseVersion(s.next.Version)
	from, _ := r.ParseVersion(s.old.Version)
	written := s.next.Node.Text("version")
	switch {
	case written == "":
		return "The entry has no version."
	case err != nil:
		return fmt.Sprintf("The version %s cannot be parsed.", written)
	case to.EQ(from) && written == s.old.Node.Text("version"):
		return fmt.Sprintf("The version is still %s.", written)
	case written != s.next.Version:
		return fmt.Sprintf("Without quotes the version %s is read as %s, which is not above %s.", written, s.next.Version, s.old.Version)
	case to.EQ(from):
		return fmt.Sprintf("The version %s counts as the same as %s.", written, s.old.Version)
	case to.FinalizeVersion() == from.FinalizeVersion() && len(from.Pre) == 0:
		return fmt.Sprintf("The version %s is lower than %s, since a suffix marks a pre-release.", written, s.old.Version)
	}
	return fmt.Sprintf("The version %s is lower than %s.", written, s.old.Version)
}

// nextVersion returns a version just above the old one, in the style of the new one.
func nextVersion(s update) string {
	v, err := semver.ParseTolerant(s.old.Version)
	if err != nil {
		return "1.0.0"
	}
	written, err := semver.ParseTolerant(s.next.Node.Text("version"))
	if err == nil && written.GT(v) {
		return written.String()
	}
	if last := len(v.Pre) - 1; last >= 0 && v.Pre[last].IsNum {
		v.Pre[last].VersionNum++
	} else {
		v.Patch++
		v.Pre = written.Pre
	}
	return v.String()
}

// nextHash proposes the file's own hash. kops only compares the text, so any new value does.
func nextHash(a *kops.Addon) string {
	if a.File != nil {
		if hash := fmt.Sprintf("%x", sha256.Sum256([]byte(a.File.Source))); hash != a.Hash {
			return hash
		}
	}
	return "a new value"
}
