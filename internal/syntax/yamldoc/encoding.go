package yamldoc

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// Encoding is how a file's bytes were saved.
type Encoding uint8

// The encodings.
const (
	UTF8 Encoding = iota
	UTF16
	Binary // not text
)

// DecodeText returns a file as UTF-8 without a byte-order mark. UTF-16, which PowerShell's > writes,
// is known by its mark or by the zero bytes of its first characters.
func DecodeText(data []byte) (string, Encoding) {
	encoding := UTF8
	if order, isWide := byteOrder(data); isWide {
		decoded, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data)
		if err != nil {
			return "", Binary
		}
		data = decoded
		encoding = UTF16
	}
	if looksBinary(data[:min(len(data), 4096)]) {
		return "", Binary
	}
	return string(bytes.TrimPrefix(data, []byte("\ufeff"))), encoding
}

// NotText says what is wrong with a file that DecodeMarked finds Binary.
const NotText = "the file is neither UTF-8 nor UTF-16 with a byte-order mark; save it as UTF-8"

// DecodeMarked is DecodeText for a file that Helm or kustomize reads. Their YAML library knows UTF-16 only by its mark.
func DecodeMarked(data []byte) (string, Encoding) {
	if _, isWide := byteOrder(data); isWide && data[0] < 0xfe {
		return "", Binary
	}
	return DecodeText(data)
}

func byteOrder(data []byte) (order unicode.Endianness, isWide bool) {
	if len(data) < 4 {
		return unicode.LittleEndian, false
	}
	switch {
	case data[0] == 0xff && data[1] == 0xfe, data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		return unicode.LittleEndian, true
	case data[0] == 0xfe && data[1] == 0xff, data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, false
}

// looksBinary reports whether over a tenth of the sample is not text. A few bad bytes are reported later, at their lines.
func looksBinary(sample []byte) bool {
	odd := 0
	for _, r := range string(sample) {
		if r == utf8.RuneError || r < ' ' && !isBlank(r) {
			odd++
		}
	}
	return odd*10 > len(sample)
}
