package report

import (
	"fmt"
	"strings"
)

// A list in a sentence is shortened to its first itemsShown items and its last, once it has more than longList.
const (
	itemsShown  = 3
	longList    = 6
	longestItem = 160
)

// shortenLists cuts the long lists in a sentence, for formats that people read. Rules write lists whole,
// so that JSON has all of each. The last item stays, since the rest of the sentence follows it.
func shortenLists(sentence string) string {
	for _, separator := range []string{"; ", ", "} {
		pieces := strings.Split(sentence, separator)
		var kept []string
		for len(pieces) > 0 {
			// The first piece of a list also holds the words before it, so it may be long.
			length := 1
			for length < len(pieces)-1 && len(pieces[length]) <= longestItem && !strings.Contains(pieces[length], ". ") {
				length++
			}
			if length >= longList {
				kept = append(append(kept, pieces[:itemsShown]...), fmt.Sprintf("… %d more …", length-itemsShown))
			} else {
				kept = append(kept, pieces[:length]...)
			}
			pieces = pieces[length:]
		}
		sentence = strings.Join(kept, separator)
	}
	return sentence
}
