package yamldoc

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

const (
	noColon = "this is indented like a key and has no colon, or no space after it"
	// maxQuoteSteps limits the search for the first unclosed quote. Each step parses the text again.
	maxQuoteSteps = 16
)

var (
	keyLine      = regexp.MustCompile(`:(\s|$)`)
	noBreakSpace = regexp.MustCompile(`^[ -]*([^\s:]+:)?\x{a0}`)
)

// fault returns the place that the author has to change, which may be well before the place where the parser stopped.
func (f *failure) fault(text string) *Fault {
	if f.byteOffset >= 0 {
		return badByte(text, min(f.byteOffset, len(text)), f.problem)
	}
	at, context := f.offsets(text)
	fault := &Fault{min(at, len(strings.TrimRight(text, blanks))), cmp.Or(clearerMessages[f.problem], f.problem)}
	switch {
	case f.problem == endInQuotes:
		return openQuote(text, context)
	case strings.HasPrefix(f.problem, missingComma) && neverClosed(text[context:]):
		return openBracket(context)
	case f.problem == "could not find expected ':'":
		fault = &Fault{context, noColon}
	default:
		stop := lineAt(text, at)
		fault = cmp.Or(unclosedBefore(text, stop, f.problem), badFirstLine(text, stop), fault)
	}
	return cmp.Or(invisibleCause(text, lineAt(text, fault.Offset)), fault)
}

// badByte explains a byte that YAML does not allow. Most come from the encoding in which the file was saved.
func badByte(text string, offset int, problem string) *Fault {
	switch {
	case strings.Contains(problem, "UTF-8"):
		problem = "a character here is not UTF-8; save the file as UTF-8"
	case strings.Count(text, "\x00") > len(text)/4:
		problem = NotText
	}
	return &Fault{offset, problem}
}

// invisibleCause explains a fault on a line that looks correct in an editor.
func invisibleCause(text string, at line) *Fault {
	for _, l := range []line{at, at.previous(text)} {
		if found := noBreakSpace.FindStringIndex(l.text); found != nil {
			return &Fault{l.start + found[1] - len("\u00a0"), "this is a no-break space (U+00A0), and YAML needs a plain one"}
		}
	}
	if strings.HasPrefix(at.text, "%YAML") || strings.HasPrefix(at.text, "%TAG") {
		return &Fault{at.start, "clients split the file at ---, which separates this directive from its document"}
	}
	return nil
}

func (f *failure) offsets(text string) (at, context int) {
	lines := newLineTable(text)
	return lines.offset(f.at.line, f.at.column), lines.offset(f.context.line, f.context.column)
}

// unclosedBefore finds a quote or bracket that is still open at the line where the parser stopped.
func unclosedBefore(text string, stop line, problem string) *Fault {
	open, opening := problemIfCutAt(text, stop.start)
	switch {
	case open == endInQuotes && (!strings.Contains(problem, "escape") || stop.indent() <= lineAt(text, opening).indent()):
		return openQuote(text, opening)
	case strings.HasPrefix(open, missingComma) && neverClosed(text[opening:]):
		return openBracket(opening)
	}
	return nil
}

// problemIfCutAt parses the text up to the start of a line. It returns the parser's problem, if any, and the offset
// of the quote or bracket that causes it.
func problemIfCutAt(text string, lineStart int) (problem string, opening int) {
	head := text[:lineStart] + " x" // after a comma, the parser reports a missing bracket only if a value follows
	if _, f := decode(head); f != nil {
		_, opening = f.offsets(head)
		return f.problem, min(opening, lineStart)
	}
	return "", 0
}

// openQuote finds the first quote that is not closed. After it the parser takes each opening quote for a closing one
// and the other way round, so it complains about the last quote of the text.
func openQuote(text string, opening int) *Fault {
	for range maxQuoteSteps {
		start := lineAt(text, opening).start
		if !strings.ContainsAny(text[start:opening], `"'`) {
			break // nothing on this line closes an earlier quote
		}
		problem, earlier := problemIfCutAt(text, start)
		if problem != endInQuotes {
			break
		}
		opening = earlier
	}
	return &Fault{opening, "this quote is never closed"}
}

func openBracket(opening int) *Fault { return &Fault{opening, "this bracket is never closed"} }

func neverClosed(flow string) bool {
	if strings.HasPrefix(flow, "[") {
		return strings.Count(flow, "[") > strings.Count(flow, "]")
	}
	return strings.Count(flow, "{") > strings.Count(flow, "}")
}

// badFirstLine reports the first line of a block if that line is the mistake. The first line sets the block's
// indentation, so the parser always accepts it and fails only at the second line.
func badFirstLine(text string, stop line) *Fault {
	first := stop.previous(text)
	parent := first.previous(text)
	if !strings.HasSuffix(strings.TrimSpace(parent.text), ":") || parent.indent() >= stop.indent() || !keyLine.MatchString(stop.text) {
		return nil
	}
	at := first.start + first.indent()
	switch {
	case first.indent() == stop.indent() && !keyLine.MatchString(first.text) && !strings.ContainsAny(text[at:at+1], "-[{|>"):
		return &Fault{at, noColon}
	case first.indent() > stop.indent() && stop.hasSibling(text):
		return &Fault{at, "this is indented further than the lines that follow it"}
	}
	return nil
}

// line is a line of a text, without its break.
type line struct {
	start int
	text  string
}

func lineAt(text string, offset int) line {
	start, end := srcmap.LineAround(text, offset, len(text))
	return line{start, text[start:end]}
}

func (l line) indent() int { return len(l.text) - len(strings.TrimLeft(l.text, " ")) }

func (l line) hasContent() bool {
	content := strings.TrimSpace(l.text)
	return content != "" && content[0] != '#'
}

// previous returns the last line with content before l, or the zero line.
func (l line) previous(text string) line {
	for l.start > 0 {
		start := strings.LastIndexByte(text[:l.start-1], '\n') + 1
		l = line{start, text[start : l.start-1]}
		if l.hasContent() {
			return l
		}
	}
	return line{}
}

// hasSibling reports whether a later line of the same block has the indentation of l.
func (l line) hasSibling(text string) bool {
	for next := range strings.Lines(text[l.start+len(l.text):]) {
		if later := (line{text: next}); later.hasContent() && later.indent() <= l.indent() {
			return later.indent() == l.indent()
		}
	}
	return false
}
