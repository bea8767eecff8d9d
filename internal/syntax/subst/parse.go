package subst

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// maxErrors bounds the work on a file full of unclosed placeholders, each of which reads to the end.
const maxErrors = 50

var (
	errName     = errors.New("a name of letters, digits and _ must follow ${")
	errOperator = errors.New("the name is followed by neither } nor a known operator")
	errArgument = errors.New("the operator lacks its argument")
	errUnclosed = errors.New("the closing } is missing, or an argument mixes text with a placeholder")
	errReplace  = errors.New("the replacement lacks its second /")
)

func (t *Template) parseOperators(source string) error {
	t.CutAt = strings.IndexByte(source, 0)
	if t.CutAt >= 0 {
		source = source[:t.CutAt]
	}
	t.text = srcmap.Verbatim(source)
	if !t.dialect.RejectsPadding {
		t.text = withoutPadding(source)
	}
	text := t.text.String
	copied := 0
	dollar, backslash := -1, -1 // the next of each, since two searches for one byte are much faster than one for either
	if t.dialect.KeepsBackslashes {
		backslash = len(text)
	}
	for at := 0; len(t.Errors) < maxErrors; {
		if dollar < at {
			dollar = nextByte(text, at, '$')
		}
		if backslash < at {
			backslash = nextByte(text, at, '\\')
		}
		if at = min(dollar, backslash); at == len(text) {
			break
		}
		switch {
		case isEscape(text[at:]):
			t.addText(copied, at)
			t.Escapes = append(t.Escapes, t.text.Source(at))
			copied = at + 1 // drop the first byte of the escape
			at += 2
		case strings.HasPrefix(text[at:], "${"):
			p := parser{text: t.text, at: at}
			placeholder, err := p.placeholder(1)
			if errors.Is(err, limits.ErrNesting) {
				return err
			}
			if err != nil {
				t.addError(at, err)
				at += 2
				continue
			}
			t.addText(copied, at)
			t.addPlaceholder(placeholder)
			at = p.at
			copied = at
		default:
			at++
		}
	}
	t.addText(copied, len(text))
	return nil
}

// addError records a syntax error that runs from the ${ at offset to the next }, or to the end of the line.
func (t *Template) addError(offset int, reason error) {
	_, end := srcmap.LineAround(t.text.String, offset, 80)
	if i := strings.IndexByte(t.text.String[offset:end], '}'); i >= 0 {
		end = offset + i + 1
	}
	start, end := t.text.SourceRange(offset, end)
	t.Errors = append(t.Errors, SyntaxError{start, end, reason.Error()})
}

// withoutPadding is the client's first pass, which turns ${ NAME } into ${NAME}, even after an escaping $.
func withoutPadding(source string) srcmap.Text {
	verbatim := srcmap.Verbatim(source)
	var b srcmap.Builder
	at := 0
	for _, r := range references(source, func(c byte) bool { return inPlainName(c) || 'a' <= c && c <= 'z' || c == '$' }) {
		if r.end-r.start == len(r.name)+len("${}") {
			continue
		}
		name := skip(source, r.start+2, isSpace)
		b.Copy(verbatim, at, r.start+2)
		b.Copy(verbatim, name, name+len(r.name))
		at = r.end - 1
	}
	if at == 0 {
		return verbatim
	}
	b.Copy(verbatim, at, len(source))
	return b.Text()
}

func isEscape(text string) bool {
	return strings.HasPrefix(text, "$$") || strings.HasPrefix(text, `\\`) || strings.HasPrefix(text, `\/`)
}

// parser reads one placeholder.
type parser struct {
	text srcmap.Text
	at   int
}

func (p *parser) rest() string { return p.text.String[p.at:] }

// take consumes and returns at most limit leading bytes that are in set.
func (p *parser) take(set string, limit int) string {
	rest := p.rest()
	n := 0
	for n < min(limit, len(rest)) && strings.IndexByte(set, rest[n]) >= 0 {
		n++
	}
	p.at += n
	return rest[:n]
}

func (p *parser) next(set string) bool {
	return p.rest() != "" && strings.IndexByte(set, p.rest()[0]) >= 0
}

func (p *parser) name() string {
	rest := p.rest()
	after := strings.TrimLeftFunc(rest, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' })
	p.at += len(rest) - len(after)
	return rest[:len(rest)-len(after)]
}

func (p *parser) placeholder(depth int) (*Placeholder, error) {
	if depth > limits.Nesting {
		return nil, limits.ErrNesting
	}
	start := p.at
	p.at += len("${")
	found := &Placeholder{Operator: p.take("#", 1)}
	found.Name = p.name()
	if found.Name == "" {
		return nil, errName
	}
	if found.Operator == "" {
		if err := p.operation(found, depth); err != nil {
			return nil, err
		}
	}
	if p.take("}", 1) == "" {
		if found.Operator == "" {
			return nil, errOperator
		}
		return nil, errUnclosed
	}
	found.Start, found.End = p.text.SourceRange(start, p.at)
	return found, nil
}

// operation reads the operator, if there is one, and its arguments.
func (p *parser) operation(into *Placeholder, depth int) error {
	switch {
	case p.next(",^"):
		into.Operator = p.take(",^", 2)
	case p.next("#%"):
		into.Operator = p.take(p.rest()[:1], 2)
		return p.argument(into, "}", false, depth)
	case p.next("/"):
		into.Operator = p.take("/", 1) + p.take("/#%", 1)
		return p.replacement(into, depth)
	case p.next("="):
		into.Operator = p.take("=", 1)
		return p.defaultValue(into, depth)
	case p.next(":"):
		into.Operator = p.take(":", 1) + p.take("=-?+", 1)
		if into.GivesDefault() {
			return p.defaultValue(into, depth)
		}
		return p.substring(into, depth)
	}
	return nil
}

func (p *parser) defaultValue(into *Placeholder, depth int) error {
	for !p.next("}") {
		if p.rest() == "" {
			return errUnclosed
		}
		if err := p.argument(into, "}", false, depth); err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) substring(into *Placeholder, depth int) error {
	// The client's scanner fails when a multi-byte character follows the colon.
	if _, width := utf8.DecodeRuneInString(p.rest()); width > 1 {
		return errArgument
	}
	if err := p.argument(into, ":}", false, depth); err != nil {
		return err
	}
	if p.take(":", len(p.rest())) == "" {
		return nil
	}
	return p.argument(into, "}", false, depth)
}

func (p *parser) replacement(into *Placeholder, depth int) error {
	if err := p.argument(into, "/", true, depth); err != nil {
		return err
	}
	if p.take("/", len(p.rest())) == "" {
		return errReplace
	}
	if p.next("}") {
		return nil
	}
	return p.argument(into, "}", true, depth)
}

// argument reads one nested placeholder, or text up to the next placeholder or byte in stop.
func (p *parser) argument(into *Placeholder, stop string, escapes bool, depth int) error {
	if strings.HasPrefix(p.rest(), "${") {
		nested, err := p.placeholder(depth + 1)
		into.Args = append(into.Args, Arg{Nested: nested})
		return err
	}
	var text []byte
	for p.rest() != "" && !p.next(stop) && !strings.HasPrefix(p.rest(), "${") {
		if escapes && isEscape(p.rest()) {
			p.at++
		}
		text = append(text, p.rest()[0])
		p.at++
	}
	if len(text) == 0 {
		return errArgument
	}
	into.Args = append(into.Args, Arg{Text: string(text)})
	return nil
}

// nextByte returns the offset of the first b from at on, or the length of the text.
func nextByte(text string, at int, b byte) int {
	if i := strings.IndexByte(text[at:], b); i >= 0 {
		return at + i
	}
	return len(text)
}
