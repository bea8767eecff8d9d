package engine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/matrix"
)

// waiverIndex finds the waivers for a file without trying each of thousands.
type waiverIndex struct {
	all []matrix.Waiver
	// byName holds indexes into all, by rule and by a file or folder name that every path they cover has.
	// A pattern that has a wildcard in each name is under "".
	byName  map[[2]string][]int
	matched map[[2]string][]int // by rule and path
	folder  string              // the working folder
}

func newWaiverIndex(all []matrix.Waiver) *waiverIndex {
	index := &waiverIndex{all: all, byName: map[[2]string][]int{}, matched: map[[2]string][]int{}}
	if len(all) > 0 {
		index.folder, _ = os.Getwd() // without it, only relative paths are tried
	}
	popularity := map[string]int{}
	for _, w := range all {
		for _, name := range literalNames(w.File) {
			popularity[name]++
		}
	}
	for i, w := range all {
		key := [2]string{w.Rule, ""}
		if names := literalNames(w.File); len(names) > 0 {
			key[1] = slices.MinFunc(names, func(a, b string) int { return popularity[a] - popularity[b] })
		}
		index.byName[key] = append(index.byName[key], i)
	}
	return index
}

// literalNames returns the names in a path or a pattern that hold no wildcard.
func literalNames(pattern string) []string {
	names := strings.FieldsFunc(pattern, func(r rune) bool { return r == '/' || r == '\\' })
	return slices.DeleteFunc(names, func(name string) bool { return name == "." || strings.ContainsAny(name, "*?") })
}

// matching returns, in the order of the policy file, the indexes of the waivers for a rule's findings in a file.
// It also tries the whole path, so that "out/*.yaml" holds for a run inside out.
func (index *waiverIndex) matching(ruleID, path string) []int {
	key := [2]string{ruleID, path}
	if found, known := index.matched[key]; known || len(index.all) == 0 {
		return found
	}
	absolute := path
	if !filepath.IsAbs(path) {
		absolute = filepath.Join(index.folder, path)
	}
	var candidates []int
	for _, name := range slices.Concat(literalNames(path), literalNames(absolute), []string{""}) {
		candidates = append(candidates, index.byName[[2]string{ruleID, name}]...)
	}
	slices.Sort(candidates)
	index.matched[key] = slices.DeleteFunc(slices.Compact(candidates), func(i int) bool {
		return !index.all[i].Covers(path) && !index.all[i].Covers(absolute)
	})
	return index.matched[key]
}

// matchingAny returns which waivers of a rule cover at least one of some files.
func (index *waiverIndex) matchingAny(ruleID string, paths []string) map[int]bool {
	found := map[int]bool{}
	for _, path := range paths {
		for _, i := range index.matching(ruleID, path) {
			found[i] = true
		}
	}
	return found
}
