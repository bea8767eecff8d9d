package kustomize

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
)

// join returns objects as one stream, as kustomize prints them.
func join(objects []Object) string {
	texts := make([]string, len(objects))
	for i, o := range objects {
		texts[i] = o.Text
	}
	return strings.Join(texts, separator)
}

const separator = "---\n"

// Output runs the build, and returns its objects as one generated file, which is not yet parsed.
func (b *Build) Output() *artifact.File {
	objects := b.run()
	starts := make([]int, len(objects))
	for i := 1; i < len(objects); i++ {
		starts[i] = starts[i-1] + len(objects[i-1].Text) + len(separator)
	}
	f := &artifact.File{Path: b.At.InSource().Path, Source: join(objects)}
	f.Origin = func(start, end int) artifact.Location {
		i := sort.SearchInts(starts, start+1) - 1
		if i < 0 {
			return b.At
		}
		size := len(objects[i].Text)
		return b.originOf(objects[i], min(start-starts[i], size), min(end-starts[i], size))
	}
	return f
}

// AddTo gives a unit the inputs of a build that has run, and its output.
func (b *Build) AddTo(u *artifact.Unit, f *artifact.File) {
	f.Name = u.Name
	b.tree.Claim(u, b.Inputs)
	b.tree.load.Add(u, f)
	u.Unread = append(u.Unread, b.unread...)
	u.Failed = len(b.Faults) > 0 || b.isApproximate
	for i, chart := range b.charts {
		chart.Name = fmt.Sprintf("%s/%s-%d", u.Name, chart.Name, i)
		chart.Host = u.Host
		u.Parts = append(u.Parts, chart)
	}
}

// OutputOf returns the generated file of a unit that AddTo was called for.
func OutputOf(u *artifact.Unit) *artifact.File {
	return u.Files[slices.IndexFunc(u.Files, (*artifact.File).IsGenerated)]
}

// Use says how certain it is that the objects are what a client gets.
func (b *Build) Use() artifact.Use {
	if b.Conditional || b.isApproximate {
		return artifact.Conditional
	}
	return artifact.Required
}
