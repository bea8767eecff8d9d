package kops

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Fingerprint is the same for two manifests that differ only in comments, layout, and the order of keys and documents.
// For a template, the actions must be in the same order and each rendering must have the same content, so that
// moving text under another condition counts as a change.
// The addon must have a File.
func (a *Addon) Fingerprint() string {
	known := a.Channel.fingerprints
	if known[a.File] == "" {
		known[a.File] = fingerprint(a.File)
	}
	return known[a.File]
}

func fingerprint(f *artifact.File) string {
	var parts []string
	streams := f.Streams()
	t := TemplateOf(f)
	switch {
	case t == nil:
	case t.Error != nil || t.Renderings.Incomplete:
		parts = []string{f.Source}
		streams = nil
	default:
		streams = streams[:t.Renderings.Covering]
		for _, a := range t.Actions {
			if !a.Comment {
				parts = append(parts, strings.Join(strings.Fields(f.Source[a.Body.Start:a.Body.End]), " "))
			}
		}
	}
	for _, stream := range streams {
		parts = append(parts, digestStream(stream))
	}
	return digest(parts...)
}

func digestStream(documents []*artifact.Document) string {
	var parts []string
	for _, d := range documents {
		if d.Fault != nil {
			parts = append(parts, digest(d.Text))
		} else if d.Root != nil {
			parts = append(parts, digestNode(d.Root))
		}
	}
	slices.Sort(parts)
	return digest(slices.Compact(parts)...)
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
