package gotmpl

import (
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/limits"
)

// Action is one {{…}}, with its delimiters. One that is never closed ends with its line.
type Action struct {
	Span

	Keyword string // if, else, "else if", "else with", range, with, define, block, template, end, break, continue, or none
	Comment bool
	Body    Span // without delimiters, trim markers and white space
}

// Opens reports whether the action needs an end.
func (a Action) Opens() bool {
	switch a.Keyword {
	case "if", "range", "with", "define", "block":
		return true
	}
	return false
}

const (
	whitespace = " \t\r\n"
	// chainLimit bounds all open "else if" together, each of which is one more level to the parser.
	chainLimit = 50 * limits.Nesting
	// variableLimit bounds declarations, through all of which the parser searches at each use.
	variableLimit = 20_000
)

var errVariables = limits.Error(fmt.Sprintf("the template declares more than the limit of %d variables", variableLimit))

// scanner finds what the parse tree does not keep: the bounds of each action, and the white space in it.
// It runs first, so that the recursive parser never sees nesting past the limit.
type scanner struct {
	source   string
	actions  []Action
	uses     []Use
	open     []int // for each open block, how many "else if" were open before it
	chained  int
	declared int
}

func (s *scanner) scan() error {
	for at := 0; ; {
		i := strings.Index(s.source[at:], "{{")
		if i < 0 {
			return nil
		}
		action, closed, err := s.action(at + i)
		if err != nil {
			return err
		}
		s.actions = append(s.actions, action)
		if !closed {
			return nil
		}
		if err := s.nest(action); err != nil {
			return err
		}
		at = action.End
	}
}

func (s *scanner) nest(a Action) error {
	switch {
	case a.Opens():
		s.open = append(s.open, s.chained)
	case strings.HasPrefix(a.Keyword, "else "):
		s.chained++
	case a.Keyword == "end" && len(s.open) > 0:
		s.chained, s.open = s.open[len(s.open)-1], s.open[:len(s.open)-1]
	}
	if len(s.open) > limits.Nesting || s.chained > chainLimit {
		return limits.ErrNesting
	}
	return nil
}

func isSpace(c byte) bool { return strings.IndexByte(whitespace, c) >= 0 }

func (s *scanner) action(start int) (a Action, closed bool, err error) {
	from := start + len("{{")
	oddTrim := false
	if rest := s.source[from:]; len(rest) > 1 && rest[0] == '-' && isSpace(rest[1]) {
		from, oddTrim = from+2, rest[1] != ' '
	}
	a.Start, a.Comment = start, strings.HasPrefix(s.source[from:], "/*")
	until, lineBreak, err := s.closing(from, a.Comment)
	if err != nil || until < 0 {
		line, _, _ := strings.Cut(s.source[start:], "\n")
		a.End = start + len(strings.TrimRight(line, whitespace))
		a.Body = a.Span
		return a, false, err
	}
	a.End = until + len("}}")
	if until-2 >= from && s.source[until-1] == '-' && isSpace(s.source[until-2]) {
		until, oddTrim = until-2, oddTrim || s.source[until-2] != ' '
	}
	body := strings.TrimLeft(s.source[from:until], whitespace)
	a.Body.Start = until - len(body)
	a.Body.End = a.Body.Start + len(strings.TrimRight(body, whitespace))
	a.Keyword = keyword(body)
	s.note(a, oddTrim, lineBreak)
	return a, true, nil
}

func (s *scanner) note(a Action, oddTrim, lineBreak bool) {
	if oddTrim {
		s.uses = append(s.uses, Use{a.Span, TrimWhitespace})
	}
	if lineBreak {
		s.uses = append(s.uses, Use{a.Span, NewlineInAction})
	}
	switch a.Keyword {
	case "break", "continue":
		s.uses = append(s.uses, Use{a.Body, Feature(a.Keyword)})
	case "else with":
		s.uses = append(s.uses, Use{a.Body, ElseWith})
	}
}

// closing returns the offset of the }} that ends an action, or -1, and whether a bare line break comes before it.
func (s *scanner) closing(from int, comment bool) (at int, lineBreak bool, err error) {
	if comment {
		i := strings.Index(s.source[from+2:], "*/")
		if i < 0 {
			return -1, false, nil
		}
		from += i + len("/**/")
	}
	parentheses := 0
	for i := from; i < len(s.source); i++ {
		switch c := s.source[i]; c {
		case '}':
			if strings.HasPrefix(s.source[i:], "}}") {
				return i, lineBreak && !comment, nil
			}
		case '\r', '\n':
			lineBreak = true
		case ':':
			s.declared++
			if s.declared > variableLimit {
				return -1, false, errVariables
			}
		case '(':
			parentheses++
			if parentheses > limits.Nesting {
				return -1, false, limits.ErrNesting
			}
		case ')':
			parentheses--
		case '"', '\'', '`':
			i = s.closingQuote(i)
			if i < 0 {
				return -1, false, nil
			}
		}
	}
	return -1, false, nil
}

func (s *scanner) closingQuote(opening int) int {
	quote := s.source[opening]
	for i := opening + 1; i < len(s.source); i++ {
		switch c := s.source[i]; {
		case c == quote:
			return i
		case quote == '`':
		case c == '\\':
			i++
		case c == '\n':
			return -1
		}
	}
	return -1
}

func keyword(body string) string {
	switch word := firstWord(body); word {
	case "else":
		switch firstWord(strings.TrimLeft(body[len(word):], whitespace)) {
		case "if":
			return "else if"
		case "with":
			return "else with"
		}
		return word
	case "if", "range", "with", "define", "block", "template", "end", "break", "continue":
		return word
	}
	return ""
}

func firstWord(text string) string {
	if end := strings.IndexAny(text, whitespace+".,|:()\"`$"); end >= 0 {
		return text[:end]
	}
	return text
}
