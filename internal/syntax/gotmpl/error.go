package gotmpl

import (
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// Error is a syntax error, at the action that is likeliest to be its cause.
type Error struct {
	Span

	Message string // lower case, without a position
}

// locate turns the parser's "template: NAME:LINE: MESSAGE" into an Error.
func (t *Template) locate(err error) *Error {
	number, message, _ := strings.Cut(strings.TrimPrefix(err.Error(), "template: "+rootName+":"), ": ")
	message, started, spansLines := strings.Cut(message, " started at "+rootName+":")
	if spansLines {
		number, message = started, strings.TrimSuffix(message, " in action")
	}
	if message == "unexpected EOF" {
		if opening, found := t.unclosed(); found {
			return &Error{opening.Span, "this " + opening.Keyword + " has no {{end}}"}
		}
	}
	line, _ := strconv.Atoi(number)
	return &Error{t.culprit(t.lineSpan(line), message), strings.TrimPrefix(message, "template: ")}
}

func (t *Template) lineSpan(line int) Span {
	var s Span
	for text := range strings.Lines(t.Source) {
		s = Span{s.End, s.End + len(text)}
		line--
		if line <= 0 {
			break
		}
	}
	return s
}

// culprit picks among the actions on a line: the first that holds what the message quotes, else the last.
func (t *Template) culprit(line Span, message string) Span {
	_, quoted, _ := strings.Cut(message, `"`)
	quoted, _, _ = strings.Cut(quoted, `"`)
	culprit := Span{line.Start, line.Start}
	for _, a := range t.Actions {
		if a.Start >= line.End {
			break
		}
		culprit = a.Span
		if a.End > line.Start && quoted != "" && strings.Contains(t.Source[a.Start:a.End], quoted) {
			break
		}
	}
	return culprit
}

// unclosed returns the block that lacks its end. Counting alone would blame an outer block, since each end closes
// the innermost. So an end that is indented like the enclosing block marks the inner block as the one left open.
func (t *Template) unclosed() (Action, bool) {
	var open, suspects []Action
	for _, a := range t.Actions {
		last := len(open) - 1
		switch {
		case a.Opens():
			open = append(open, a)
		case a.Keyword != "end" || last < 0:
		case last == 0:
			open, suspects = nil, nil
		default:
			if at := t.indentation(a); at >= 0 && at < t.indentation(open[last]) && at == t.indentation(open[last-1]) {
				suspects = append(suspects, open[last])
			}
			open = open[:last]
		}
	}
	switch {
	case len(open) == 0:
		return Action{}, false
	case len(suspects) > 0:
		return suspects[0], true
	}
	return open[len(open)-1], true
}

// indentation returns -1 for an action that does not start its line.
func (t *Template) indentation(a Action) int {
	start, _ := srcmap.LineAround(t.Source, a.Start, 256)
	if strings.TrimSpace(t.Source[start:a.Start]) != "" {
		return -1
	}
	return a.Start - start
}
