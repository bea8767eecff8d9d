package artifact

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/yamldoc"
)

// Fingerprint is the same for two manifests that differ only in comments, layout, and the order of keys and documents.
func (f *File) Fingerprint() string {
	if f.fingerprint != "" {
		return f.fingerprint
	}
	documents := f.Documents
	var actions []string
	if t := f.GoTemplate; t != nil {
		documents = slices.Concat(documents, t.Unreadable)
		for _, a := range t.Actions {
			if !a.Comment {
				actions = append(actions, strings.Join(strings.Fields(f.Source[a.Body.Start:a.Body.End]), " "))
			}
		}
		if t.Error != nil || t.Renderings.Incomplete {
			actions = append(actions, f.Source)
		}
	}
	var parts []string
	for _, d := range documents {
		if d.Fault != nil {
			parts = append(parts, digest(d.Text))
		} else if d.Root != nil {
			parts = append(parts, digestNode(d.Root))
		}
	}
	slices.Sort(parts)
	slices.Sort(actions)
	f.fingerprint = digest(digest(slices.Compact(parts)...), digest(actions...))
	return f.fingerprint
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return string(sum[:])
}

func digestNode(n *yamldoc.Node) string {
	var parts []string
	for key, value := range n.Entries() {
		parts = append(parts, key.Value+"\x00"+digestNode(value))
	}
	slices.Sort(parts)
	for _, item := range n.Items() {
		parts = append(parts, digestNode(item))
	}
	return digest(append(parts, string(n.Type()), n.Text())...)
}
