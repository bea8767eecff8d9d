package yamldoc

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

// Every byte of every file passes through the functions here, so they look at eight bytes at a time.

// eachByte times a byte gives a word with that byte in all eight places.
const eachByte = 0x0101010101010101

// wordAt returns the eight bytes at offset. The compiler makes one load of this.
func wordAt(text string, offset int) uint64 {
	b := text[offset : offset+8]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

// skipSpaces returns the first offset from at on that holds no space.
func skipSpaces(text string, at int) int {
	for ; at+8 <= len(text); at += 8 {
		if others := wordAt(text, at) ^ (' ' * eachByte); others != 0 {
			return at + bits.TrailingZeros64(others)/8
		}
	}
	for at < len(text) && text[at] == ' ' {
		at++
	}
	return at
}

// lineEnd returns the offset of the first LF from at on, or the length of the text.
func lineEnd(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(text)
}

// hasOnlyCommonCharacters reports whether YAML allows every character of the text, LF is its only line break,
// and it has no byte-order mark.
func hasOnlyCommonCharacters(text string) bool {
	for at := 0; at < len(text); {
		if at+8 <= len(text) && isPrintableOrLF(wordAt(text, at)) {
			at += 8
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case r < ' ' && r != '\n' && r != '\t', 0x7f <= r && r < 0xa0, r == utf8.RuneError && size == 1:
			return false
		case isUnicodeBreak(r), r == '\ufeff', r == '\ufffe', r == '\uffff':
			return false
		}
		at += size
	}
	return true
}

// isPrintableOrLF reports whether each byte of a word is printable ASCII or LF. Each sum leaves its answer in the
// top bit of every byte. No sum carries into the next byte unless a byte is not ASCII, which fails the test anyway.
func isPrintableOrLF(word uint64) bool {
	isDelete := word + eachByte
	isControl := ^(word + (0x80-' ')*eachByte)
	isNotLF := (word ^ ('\n' * eachByte)) + 0x7f*eachByte
	return (word|isDelete|isControl&isNotLF)&(0x80*eachByte) == 0
}

func isASCII(text string) bool {
	var seen uint64
	at := 0
	for ; at+8 <= len(text); at += 8 {
		seen |= wordAt(text, at)
	}
	for ; at < len(text); at++ {
		seen |= uint64(text[at])
	}
	return seen&(0x80*eachByte) == 0
}
