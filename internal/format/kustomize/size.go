package kustomize

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// The library has no limits, and cannot be stopped once it runs. So the size of a build is estimated beforehand.

// size is how much YAML a file or a build stands for, with its aliases expanded.
type size struct{ objects, nodes, bytes, bases int64 }

func (s *size) add(other size, times int64) {
	s.objects += other.objects * times
	s.nodes += other.nodes * times
	s.bytes += other.bytes * times
	s.bases += other.bases * times
}

func (s *size) addNode(n *yamldoc.Node) {
	s.nodes++
	s.bytes += int64(len(n.Value))
	for child := range n.Children() {
		s.addNode(child)
	}
}

func (s *size) isOverLimit() bool {
	return s.objects > limits.BuildObjects || s.nodes > limits.BuildNodes || s.bytes > limits.BuildBytes || s.bases > limits.BuildBases
}

// sizeOf returns the size of a kustomization's objects. Past a limit, it fails the tree.
func (b *Build) sizeOf(k *kustomization, known map[*kustomization]size) size {
	total, isKnown := known[k]
	if isKnown {
		return total
	}
	total.bases = 1
	for _, s := range k.steps {
		if s.off || b.tree.Err() != nil {
			continue
		}
		if s.base != nil {
			total.add(b.sizeOf(s.base, known), 1)
		}
		own := b.sizeOfStep(k, s)
		if addsObjects(s.field) {
			total.add(own, 1)
		} else {
			own.objects = 0
			total.add(own, mostTargets(s, total.objects))
		}
		if total.isOverLimit() {
			b.exceeds(s.at(), limits.ErrBuild)
		}
	}
	known[k] = total
	return total
}

// mostTargets returns how many of the objects a step may write its text into.
func mostTargets(s *step, objects int64) int64 {
	switch s.field {
	case "labels", "commonLabels", "commonAnnotations", "namePrefix", "nameSuffix", "namespace":
		return objects
	case "patches":
		if lookUp(s.value, "target") != nil && text(s.value, "target", "name")+text(s.value, "target", "kind") == "" {
			return objects
		}
	}
	return 1
}

// sizeOfStep returns the size of a step's own text and of its files.
func (b *Build) sizeOfStep(k *kustomization, s *step) size {
	encoded, _ := json.Marshal(s.value) // it was decoded from YAML
	own := size{bytes: int64(len(encoded))}
	switch {
	case s.chart != nil:
		own.add(b.sizeOfYAML(s, &artifact.File{Source: string(b.content[filepath.Join(k.folder, text(s.value))])}), 1)
	case isGenerator(s.field):
		own.objects = 1
		for _, f := range s.files {
			own.bytes += int64(len(b.content[filepath.Clean(f.Path)]))
		}
	default:
		for _, f := range s.files {
			own.add(b.sizeOfYAML(s, f), 1)
		}
	}
	return own
}

// anchorAndAlias matches a text that may have an anchor and an alias.
var anchorAndAlias = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)(^|[\s\[{,])&[\w-].*[\s\[{,]\*[\w-]`) })

func mayHaveAliases(text string) bool {
	return strings.Contains(text, "&") && strings.Contains(text, "*") && anchorAndAlias().MatchString(text)
}

// sizeOfYAML parses a file of a step under the limits for YAML. It keeps no nodes.
func (b *Build) sizeOfYAML(s *step, f *artifact.File) size {
	total, isKnown := b.tree.sizes[f.Source]
	if isKnown {
		return total
	}
	for _, chunk := range yamldoc.Split(f.Source) {
		d, err := yamldoc.Parse(f.Source[chunk.Start:chunk.End])
		switch {
		case err != nil:
			b.exceeds(f.At(chunk.Start, chunk.Start), err)
			return total
		case d.Fault != nil && mayHaveAliases(d.Text): // the library may read the part before the fault, which has not been measured
			s.off = true
			s.unread = addsObjects(s.field)
			b.fault(f.At(chunk.Start+d.Fault.Offset, chunk.Start+d.Fault.Offset), "invalid YAML: "+d.Fault.Message)
			return size{}
		case d.Root == nil:
			continue
		}
		total.objects += int64(max(1, len(d.Root.Get("items").Items())))
		total.addNode(d.Root)
		if d.Root.Text("apiVersion") == builtinVersion {
			total.add(b.sizeOfPatchesIn(s, d.Root), 1)
		}
		if total.isOverLimit() {
			break
		}
	}
	b.tree.sizes[f.Source] = total
	return total
}

// sizeOfPatchesIn returns the size of the patches that a plugin's configuration holds as text.
func (b *Build) sizeOfPatchesIn(s *step, configuration *yamldoc.Node) size {
	var total size
	for _, n := range append([]*yamldoc.Node{get(configuration, "patch"), get(configuration, "patches"), get(configuration, "jsonOp")}, get(configuration, "paths").Items()...) {
		total.add(b.sizeOfYAML(s, &artifact.File{Source: n.Text(), Origin: func(int, int) artifact.Location { return s.at() }}), 1)
	}
	return total
}

// checkFeedback fails the tree if replacements keep writing a value into the field that it is read from, which can
// double it each time.
func (b *Build) checkFeedback(steps []*step) {
	type write struct {
		kind, name, path string
		copies           int
	}
	overlaps := func(a, b string) bool { return a == "" || b == "" || a == b }
	var writes []write
	for _, s := range steps {
		if s.off || s.target == nil {
			continue
		}
		source := lookUp(s.value, "source")
		from := fieldPrefixOf(cmp.Or(text(source, "fieldPath"), types.DefaultReplacementFieldPath))
		copies := 1
		for _, w := range writes {
			if overlaps(w.kind, text(source, "kind")) && overlaps(w.name, text(source, "name")) && strings.HasPrefix(w.path, from) {
				copies += w.copies
			}
		}
		if copies > limits.Feedback {
			b.exceeds(s.at(), limits.ErrFeedback)
			return
		}
		target := s.target.value
		// A whole value in place of the one that was read makes nothing larger.
		if to := fieldPrefixOf(s.target.fieldPath); to != from || text(target, "options", "delimiter") != "" && text(source, "options", "delimiter") == "" {
			writes = append(writes, write{text(target, "select", "kind"), text(target, "select", "name"), to, copies})
		}
	}
}

// fieldPrefixOf returns a field path in a form with which the paths below it start.
func fieldPrefixOf(path string) string { return strings.Trim(path, ".") + "." }

func (b *Build) exceeds(at artifact.Location, limit error) {
	b.tree.Fail(fmt.Errorf("%s: %w", cmp.Or(at.InSource().Path, b.At.InSource().Path), limit))
}
