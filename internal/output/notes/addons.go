package notes

import "github.com/compatctl/compatctl/internal/diff"

// addonTable lists the entries of kops channels that changed; without a previous release, all of them.
func (w *writer) addonTable() string {
	header := []string{"Addon", "Variant", "Version"}
	if w.compared {
		header = append(header, "Change")
	}
	var rows [][]string
	for _, c := range w.changes.Of(diff.AddonChanged, diff.AddonAdded, diff.AddonRemoved) {
		change := "new manifest"
		switch {
		case c.Kind == diff.AddonAdded:
			change = "new"
		case c.Kind == diff.AddonRemoved:
			change = "removed"
		case c.From != c.To && c.From != "":
			change = "was " + cell(c.From)
		}
		rows = append(rows, []string{cell(c.Subject), cell(c.Version), cell(c.To), change}[:len(header)])
	}
	return table(header, rows)
}
