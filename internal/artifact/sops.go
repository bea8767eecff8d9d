package artifact

import (
	"regexp"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// SOPS encrypts the values of a manifest in place, and adds a top-level key of its own. Whatever applies the file
// decrypts it first, so each value is a stand-in for one that is not known, and the key never reaches a server.
const (
	encryptedPrefix = "ENC[AES256_GCM,"
	sopsKey         = "sops"
)

var encryptedValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"ENC\[AES256_GCM,[^\]\s]*\]"|ENC\[AES256_GCM,[^\]\s]*\]`)
})

// withEncryptedAsStandIns returns the same text, with each encrypted value marked as a stand-in.
func withEncryptedAsStandIns(text srcmap.Text) srcmap.Text {
	if !strings.Contains(text.String, encryptedPrefix) {
		return text
	}
	var b srcmap.Builder
	at := 0
	for _, match := range encryptedValue().FindAllStringIndex(text.String, -1) {
		b.Copy(text, at, match[0])
		span := srcmap.Span{Origin: srcmap.StandIn, Name: "an encrypted value"}
		span.SourceStart, span.SourceEnd = text.SourceRange(match[0], match[1])
		b.Write(text.String[match[0]:match[1]], span)
		at = match[1]
	}
	b.Copy(text, at, len(text.String))
	return b.Text()
}

// decryptedRoot returns the document's root as it is after decryption: without SOPS' own key.
func (d *Document) decryptedRoot() *yamldoc.Node {
	if d.Root.Get(sopsKey) == nil || !strings.Contains(d.Text, encryptedPrefix) {
		return d.Root
	}
	return d.Root.WithoutEntry(sopsKey)
}
