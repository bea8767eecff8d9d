package kustomize

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// explain returns the place and the message for a step that fails. The library's errors name no line, and seldom
// say what is wrong with a file, so the step's files are searched for the cause.
func (b *Build) explain(s *step, failure cause) (artifact.Location, string) {
	switch {
	case !failure.isInInput:
	case isGenerator(s.field):
		for _, f := range s.files {
			isEnv := func(name any) bool { return filepath.Base(text(name)) == filepath.Base(f.Path) }
			if slices.ContainsFunc(envFiles(s.value), isEnv) && (f.Encoding != yamldoc.UTF8 || !utf8.ValidString(f.Source)) {
				return s.at(), "the file " + artifact.Shorten(filepath.Base(f.Path)) + " is not UTF-8; save it as UTF-8"
			}
		}
	default:
		for _, f := range s.files {
			for _, d := range b.tree.Documents(f) {
				switch {
				case d.Fault != nil:
					return yamlFault(d)
				case len(d.Duplicates) > 0:
					return d.At(d.Duplicates[0].Repeat), failure.message
				case len(d.Objects) == 0 || d.Objects[0].Kind == "" || d.Objects[0].Name == "":
					return d.At(nil), failure.message
				}
			}
		}
	}
	return s.at(), failure.message
}

func isGenerator(field string) bool {
	return field == "configMapGenerator" || field == "secretGenerator"
}

// yamlFault returns the place and the message for a document that has a Fault.
func yamlFault(d *artifact.Document) (artifact.Location, string) {
	return d.AtText(d.Fault.Offset, d.Fault.Offset), "invalid YAML: " + d.Fault.Message
}

// noteDropped finds the documents of a resource or a patch that kustomize does not see. It cuts a file at the bytes
// of an LF and a ---, and reads one document from each part.
func (b *Build) noteDropped(f *artifact.File) {
	if at := strings.Index(f.Source, "\r---"); at >= 0 {
		b.Dropped = append(b.Dropped, Fault{f.At(at+1, at+len("\r---")), "its lines end in CR alone"})
	} else if f.Encoding == yamldoc.UTF16 && len(b.tree.Documents(f)) > 1 {
		b.Dropped = append(b.Dropped, Fault{b.tree.Documents(f)[1].SeparatorAt, "it is saved as UTF-16"})
	}
}
