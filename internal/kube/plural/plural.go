// Package plural gives the English plural that clusterctl expects in the name of a CRD.
//
// clusterctl uses gobuffalo/flect, and the word forms here are those of its v1.0.3; a test compares the two.
// The library is not linked because it adds 5 ms to every start and reads inflections.json from the working folder.
package plural

import (
	_ "embed"
	"strings"
)

// Both hold SINGULAR:PLURAL pairs. Of the endings, the first that matches counts.
var (
	//go:embed words.txt
	words string
	//go:embed endings.txt
	endings string
)

// Of returns the plural of a lower-case word. A word that looks like a plural stays as it is.
func Of(word string) string {
	for pair := range strings.FieldsSeq(words) {
		if one, many, _ := strings.Cut(pair, ":"); word == one {
			return many
		}
	}
	for pair := range strings.FieldsSeq(endings) {
		one, many, _ := strings.Cut(pair, ":")
		if strings.HasSuffix(word, many) {
			return word
		}
		if stem, found := strings.CutSuffix(word, one); found {
			return stem + many
		}
	}
	return strings.TrimSuffix(word, "s") + "s"
}
