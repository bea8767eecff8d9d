// Package search finds words in large manifests. strings.Index stops at every occurrence of a word's first byte,
// which in prose is several times slower than stopping at its rarest.
package search

import "strings"

// common holds the frequent bytes of manifests, the most frequent first.
const common = " \netirsaonlcdphmuf:ygb.-vwk,x/"

// Contains is strings.Contains.
func Contains(text, word string) bool { return Index(text, word) >= 0 }

// Index is strings.Index.
func Index(text, word string) int {
	pivot, rarity := 0, 0
	for i := range len(word) {
		rank := strings.IndexByte(common, word[i])
		if rank < 0 {
			rank = len(common)
		}
		if rank > rarity {
			pivot, rarity = i, rank
		}
	}
	for at := pivot; at <= len(text); at++ {
		i := strings.Index(text[at:], word[pivot:])
		if i < 0 {
			break
		}
		if at += i; strings.HasSuffix(text[:at], word[:pivot]) {
			return at - pivot
		}
	}
	return -1
}
