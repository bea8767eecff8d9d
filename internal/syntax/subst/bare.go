package subst

import (
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// GNU is the dialect of gettext's envsubst.
var GNU = Dialect{BareNames: true, LiteralValues: true, KeepsBackslashes: true, ClampsSubstrings: true}

// parseBare finds $NAME and ${NAME}. There is no escape and no error: all else is text.
func (t *Template) parseBare(source string) {
	t.text = srcmap.Verbatim(source)
	copied := 0
	for at := 0; ; {
		i := strings.IndexByte(source[at:], '$')
		if i < 0 {
			break
		}
		start := at + i
		at = start + 1
		hasBraces := strings.HasPrefix(source[at:], "{")
		if hasBraces {
			at++
		}
		nameStart := at
		at = skip(source, at, func(c byte) bool { return inPlainName(c) || 'a' <= c && c <= 'z' })
		name := source[nameStart:at]
		if name == "" || '0' <= name[0] && name[0] <= '9' || hasBraces && !strings.HasPrefix(source[at:], "}") {
			continue
		}
		if hasBraces {
			at++
		}
		t.addText(copied, start)
		t.addPlaceholder(&Placeholder{Start: start, End: at, Name: name})
		t.byName[name].Required = false
		copied = at
	}
	t.addText(copied, len(source))
}
