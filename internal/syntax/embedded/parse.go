package embedded

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

const blanks = " \t\r\n"

// Fault is why a text does not parse. Message quotes nothing from the text.
type Fault struct {
	Index   int // in the text
	Message string
	// Doubtful is set if a lenient parser accepts the text, or if the text may be in another language.
	Doubtful bool
}

// parse returns the first fault, or nil. The only errors are those of package limits.
func (f Format) parse(text string) (*Fault, error) {
	if f.Language == JSON {
		return f.parseJSON(text)
	}
	for _, chunk := range yamldoc.Split(text) {
		part := text[chunk.Start:chunk.End]
		if strings.HasPrefix(part, "%YAML") || strings.HasPrefix(part, "%TAG") {
			continue
		}
		document, err := yamldoc.Parse(part)
		if err != nil {
			return nil, err
		}
		if fault := document.Fault; fault != nil {
			// YAML 1.2 has the escape \/, which Go's parsers lack.
			isNewer := strings.HasPrefix(part[fault.Offset:], `\/`)
			return &Fault{chunk.Start + fault.Offset, fault.Message, f.Evidence == ByShape || isNewer}, nil
		}
	}
	return nil, nil
}

// parseJSON accepts several values that each start a line, as a stream decoder does.
func (f Format) parseJSON(text string) (*Fault, error) {
	for rest := []byte(strings.TrimPrefix(text, "\ufeff")); len(bytes.TrimSpace(rest)) > 0; {
		syntax, failed := errors.AsType[*json.SyntaxError](json.Unmarshal(rest, new(json.RawMessage)))
		if !failed {
			break
		}
		problem := syntax.Error()
		at := len(text) - len(rest) + int(syntax.Offset) - 1
		switch {
		case strings.Contains(problem, "exceeded max depth"):
			return nil, limits.ErrNesting
		case strings.Contains(problem, "unexpected end"), at == len(text)-1 && strings.Contains(problem, "' '") && text[at] != ' ':
			return &Fault{lastVisible(text, len(text)), "the text ends before every quote and bracket is closed", f.isUnlikeJSON(text)}, nil
		case strings.HasSuffix(problem, afterValue) && text[at-1] == '\n' && (text[at] == '{' || text[at] == '['):
			rest = rest[syntax.Offset-1:]
		default:
			return f.explainJSON(text, at, problem), nil
		}
	}
	return nil, nil
}

const afterValue = "after top-level value"

// jsonMessages maps the endings of encoding/json's messages to our own. The library's quote a character of the text.
var jsonMessages = [][2]string{
	{"beginning of object key string", "a key in double quotes must stand here"},
	{"after object key", "a colon must follow the key"},
	{"after object key:value pair", "a comma or } is missing"},
	{"after array element", "a comma or ] is missing"},
	{"in string literal", "a string is not closed on its line, or holds a tab"},
	{"in string escape code", "a backslash starts no known escape"},
	{afterValue, "text follows the end of the document"},
}

// lenientWord matches a number that only some readers take, or a word in capitals that may be there to be replaced.
var lenientWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(NaN|Infinity|[A-Z][A-Z0-9]+)\b`) })

func isUpperCaseLiteral(text string) bool {
	return strings.HasPrefix(text, "TRUE") || strings.HasPrefix(text, "FALSE") || strings.HasPrefix(text, "NULL")
}

func (f Format) explainJSON(text string, at int, problem string) *Fault {
	fault := &Fault{at, "no valid value stands here", f.isUnlikeJSON(text)}
	for _, words := range jsonMessages {
		if strings.HasSuffix(problem, words[0]) {
			fault.Message = words[1]
		}
	}
	before := lastVisible(text, at)
	found := text[at]
	switch {
	case text[before] == ',' && (found == '}' || found == ']'):
		fault.Index = before
		fault.Message = "a comma stands before the closing " + string(found)
	case found == '#' || strings.HasPrefix(text[at:], "//") || strings.HasPrefix(text[at:], "/*"):
		fault.Message = "JSON has no comments"
		fault.Doubtful = true
	case strings.HasSuffix(problem, "beginning of value") && lenientWord().MatchString(head(text[at:])) && !isUpperCaseLiteral(text[at:]):
		fault.Doubtful = true
	case f.Evidence != ByKey && !strings.ContainsRune(",}]", rune(found)):
		// Without a .json key, the text may be YAML in flow style, or another language that only starts like JSON.
		other, err := Format{Language: YAML}.parse(text)
		fault.Doubtful = other == nil && err == nil || strings.HasSuffix(problem, afterValue)
	}
	return fault
}

// isUnlikeJSON reports whether the key says JSON although the text starts with neither { nor [.
func (f Format) isUnlikeJSON(text string) bool {
	return f.Evidence == ByKey && strings.IndexAny(strings.TrimLeft(text, blanks+"\ufeff"), "{[") != 0
}

// lastVisible returns the index of the last byte before end that is not white space, or 0.
func lastVisible(text string, end int) int {
	return max(0, len(strings.TrimRight(text[:end], blanks))-1)
}
