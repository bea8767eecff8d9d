package notes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/output/markdown"
	"github.com/compatctl/compatctl/internal/text/phrase"
	"github.com/compatctl/compatctl/matrix"
)

// versions reads a range of the report. "none" and "" (no previous release) are the empty set.
func versions(text string) matrix.Set {
	if set, err := matrix.ParseSet(text); err == nil && text != "" {
		return set
	}
	return matrix.Set{}
}

// clientsOf returns the report's clients. If the previous release set no bound on a server, it worked with every version.
func clientsOf(run *engine.Run, report *result.Report) []result.Client {
	clients := slices.Clone(report.Clients)
	for i, c := range clients {
		if client := run.Set.Client(c.Name); run.Previous != nil && c.Previous == "" && client.IsServer() {
			clients[i].Previous = client.Known().Finals().String()
		}
	}
	return clients
}

// displayName returns a client's name for prose. A project's own tool has only the name that the policy gives it.
func displayName(name string) string {
	if client, err := matrix.Builtin().Client(name); err == nil {
		name = client.DisplayName()
	}
	return markdown.Text(name)
}

// clientActions says which versions could take the previous release and cannot take this one, and why.
func (w *writer) clientActions() []string {
	if defects := w.defects(); len(defects) > 0 {
		return []string{"**This release cannot be installed as it is.**" + nested(defects)}
	}
	var actions []string
	for _, c := range w.clients {
		now := versions(c.Compatible)
		lost := versions(c.Previous).Minus(now).Finals()
		switch {
		case now.IsEmpty():
			actions = append(actions, fmt.Sprintf("**No version of %s can take this release.**", displayName(c.Name))+nested(w.causes(c.Name, matrix.All())))
		case !lost.IsEmpty():
			actions = append(actions, w.upgradeInstruction(c, lost)+nested(w.causes(c.Name, lost)))
		}
	}
	return actions
}

// upgradeInstruction tells the users of the lost versions of a client which version to use.
func (w *writer) upgradeInstruction(c result.Client, lost matrix.Set) string {
	name := displayName(c.Name)
	past := fmt.Sprintf("%s worked with %s.", w.previous, w.describeRange(c.Name, c.Previous, code))
	minimum, err := matrix.ParseVersion(c.Minimum)
	switch onward := matrix.AtLeast(minimum).Finals(); {
	case err != nil || !lost.Intersect(onward).Finals().IsEmpty():
		return fmt.Sprintf("**Use %s %s.** %s", name, code(c.Compatible), phrase.Opening(past))
	case onward.Minus(versions(c.Compatible)).Finals().IsEmpty():
		return fmt.Sprintf("**Use %s %s or newer.** %s", name, c.Minimum, phrase.Opening(past))
	}
	return fmt.Sprintf("**Use %s %s or newer.** This release works with %s, where %s", name, c.Minimum, code(c.Compatible), past)
}

// describeRange formats a range. One that covers every known version is "any version".
func (w *writer) describeRange(client, text string, quote func(string) string) string {
	switch set := versions(text); {
	case text == "":
		return ""
	case set.IsEmpty():
		return "none"
	case w.set.Client(client).Known().Minus(set).Finals().IsEmpty():
		return "any version"
	}
	return quote(text)
}

// isDeclared reports whether the project itself says which versions it supports.
func isDeclared(c result.Client) bool {
	return c.Required != "" && !strings.HasPrefix(c.RequiredBy, "the previous") && !strings.HasPrefix(c.RequiredBy, "the contract")
}

func (w *writer) clientTable() string {
	declared := slices.ContainsFunc(w.clients, isDeclared)
	header := []string{"Client", "Works with"}
	if declared {
		header = append(header, "Supported")
	}
	if w.compared {
		header = append(header, phrase.Opening(w.previous)+" worked with")
	}
	var rows [][]string
	for _, c := range w.clients {
		row := []string{displayName(c.Name), w.describeRange(c.Name, c.Compatible, cell)}
		switch {
		case isDeclared(c):
			// A promise that the files break is not repeated.
			row = append(row, w.describeRange(c.Name, versions(c.Required).Intersect(versions(c.Compatible)).String(), cell))
		case declared:
			row = append(row, "")
		}
		if w.compared {
			row = append(row, w.describeRange(c.Name, c.Previous, cell))
		}
		rows = append(rows, row)
	}
	return table(header, rows)
}

// caption returns the paragraph under the table.
func (w *writer) caption() string {
	text := "These ranges say which versions can read and accept the files, not which were tested."
	if names := distinct(capi.Providers(w.set), func(p *capi.Provider) string { return p.Contract.Name }); len(names) > 0 {
		text = "The Cluster API contract is " + codes(names) + ". " + text
	}
	for _, about := range format.Present(w.set) {
		if about.RangeCaveat != "" {
			text += " " + about.RangeCaveat
		}
	}
	return text + "\n"
}

// limits explains the bounds if there is no previous release to compare with, and adds the possible problems.
func (w *writer) limits() []string {
	var limits []string
	for _, c := range w.clients {
		now := versions(c.Compatible)
		if floor := w.kubernetesFloor(c); !floor.IsZero() {
			limits = append(limits, fmt.Sprintf("%s itself needs Kubernetes %s or newer.", displayName(c.Name), floor))
		}
		if !now.IsEmpty() && versions(c.Previous).IsEmpty() {
			limits = append(limits, w.causes(c.Name, matrix.All())...)
		}
		for _, risk := range w.explain(func(f result.Finding) bool {
			return !f.Certain && f.Client == c.Name && !versions(f.Affects).Intersect(now).Finals().IsEmpty()
		}) {
			limits = append(limits, "With some settings, "+risk)
		}
	}
	return limits
}

// kubernetesFloor returns the lowest Kubernetes that any compatible version of a client accepts,
// if that is above what the files need. Else it returns the zero Version.
func (w *writer) kubernetesFloor(c result.Client) matrix.Version {
	oldest, err := matrix.ParseVersion(c.Minimum)
	i := slices.IndexFunc(w.clients, func(c result.Client) bool { return c.Name == kube.Client })
	if err != nil || i < 0 {
		return matrix.Version{}
	}
	fact, _ := w.set.Client(c.Name).Fact(oldest, "kubernetes.minimum")
	floor, err := matrix.ParseVersion(fact)
	if err != nil || versions(w.clients[i].Compatible).Minus(matrix.AtLeast(floor)).Finals().IsEmpty() {
		return matrix.Version{}
	}
	return floor
}
