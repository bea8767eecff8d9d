package yamldoc

import (
	"reflect"
	"strings"

	"gopkg.in/yaml.v3"
)

// Fault is why a document is not valid YAML. Message quotes nothing from the text, which may hold credentials.
type Fault struct {
	Offset  int
	Message string
}

// BadMerge is the Message of the only fault that is about a value's type and not about syntax.
const BadMerge = "the merge key << needs a mapping or a list of mappings"

// failure is what yaml.v3 knew when it gave up.
type failure struct {
	problem     string
	at, context mark // where it stopped, and where the construct that it was reading began
	byteOffset  int  // for a byte that YAML does not allow; else -1
}

type mark struct{ line, column int }

// The library's error kind for undecodable input.
const readerError = 2

// failureOf reads the parser's own marks. The error's text has no column, and often names the line on which
// the enclosing block began; the marks are exact but not exported. The version of yaml.v3 is pinned,
// and TestFaultPositions fails if they move.
func failureOf(decoder *yaml.Decoder, err error) *failure {
	outer := reflect.ValueOf(decoder).Elem().FieldByName("parser").Elem()
	parser := outer.FieldByName("parser")
	markOf := func(v reflect.Value) mark {
		return mark{int(v.FieldByName("line").Int()), int(v.FieldByName("column").Int())}
	}
	f := &failure{
		problem:    parser.FieldByName("problem").String(),
		at:         markOf(parser.FieldByName("problem_mark")),
		context:    markOf(parser.FieldByName("context_mark")),
		byteOffset: -1,
	}
	switch {
	case parser.FieldByName("error").Int() == readerError:
		f.byteOffset = int(parser.FieldByName("problem_offset").Int())
	case strings.Contains(err.Error(), "unknown anchor"):
		f.problem = "a value starts with *, and no anchor of that name comes before it"
		f.at = markOf(outer.FieldByName("event").FieldByName("start_mark"))
	case f.problem == "":
		f.problem = "the text cannot be parsed"
	}
	return f
}

const (
	endInQuotes     = "found unexpected end of stream"
	missingComma    = "did not find expected ','"
	tooManyTokens   = "the guard stopped the parser"
	hiddenSeparator = "a second document starts at a --- that clients do not see; lines must end in LF or CRLF"
)

// clearerMessages replaces the messages of yaml.v3 that do not say what to change.
var clearerMessages = map[string]string{
	"did not find expected key":                              "the indentation does not match, or text follows a closed quote or bracket",
	"did not find expected <document start>":                 "text follows the end of the document; it is indented less than the first line, or a --- is missing",
	"did not find expected '-' indicator":                    "this is indented like a list item and has no dash, or text follows a closed quote",
	"mapping values are not allowed in this context":         `a ": " is inside a value; check the indentation, or quote the value`,
	"block sequence entries are not allowed in this context": `a list ("- ") cannot start here`,
	"found character that cannot start any token":            "a tab, @, % or backtick cannot start a key or a value",
	"found unknown escape character":                         "a backslash in double quotes is not followed by a known escape",
	"did not find expected node content":                     "a value is missing, or starts with punctuation and needs quotes",
	"did not find expected ',' or ']'":                       "a comma or ] is missing",
	"did not find expected ',' or '}'":                       "a comma or } is missing",
}
