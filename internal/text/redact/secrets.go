package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/text/search"
)

// IsPublicField reports whether a top-level field of a Secret may be shown. All others are hidden,
// since a misspelt or badly indented data field holds credentials just the same.
func IsPublicField(key string) bool {
	return slices.Contains([]string{"apiVersion", "kind", "metadata", "type", "immutable"}, key)
}

// Secrets returns the literal values of the Secrets in YAML or JSON, and those of kustomize's secret generators
// and of JSON patches on a Secret's data.
func Secrets(text string) Ranges {
	s := scanner{text: text}
	for start, end := 0, 0; start < len(text); start = end {
		end = documentEnd(text, start)
		if mayHoldSecret(text[start:end]) {
			s.document(splitLines(text, start, end))
		}
	}
	return Merge(s.found)
}

// mayHoldSecret is a quick test that spares most documents the scanner. A CRD's descriptions often speak of Secrets.
func mayHoldSecret(document string) bool {
	if search.Contains(document, "stringData") || search.Contains(document, "secretGenerator") {
		return true
	}
	mayBeKind := func(above, line string) bool {
		const gap = " \t\f\r\n\\\"'"
		before, _, _ := strings.Cut(line, "Secret")
		isValue := strings.Trim(before, gap+":") == "" && (strings.Contains(before, ":") || strings.HasSuffix(strings.TrimRight(above, gap), ":"))
		return (isValue || strings.Contains(line, "kind")) && secretKind().MatchString(line)
	}
	mayBePath := func(_, line string) bool { return strings.Contains(line, "path") }
	return strings.Contains(document, "Secret") && (anyLineWith(document, "Secret", mayBeKind) || anyLineWith(document, "/data", mayBePath))
}

type scanner struct {
	text  string
	found []Range
}

var (
	secretKind = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bSecret(List)?\b`) })
	flowKind   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`kind\\*["']?\s*:\s*\\*["']?Secret(List)?\b`) })
	flowData   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)[{,]\s*(\\*)["']?(?:string)?data\\*["']?\s*:\s*`)
	})
)

func (s *scanner) document(lines []line) {
	start, end := lines[0].start, lines[len(lines)-1].end
	namesSecret := strings.Contains(s.text[start:end], "Secret")
	scanned := map[int]int{} // by column, the index of the first line that no mapping there has covered
	for i, l := range lines {
		value := s.text[l.valueStart:l.end]
		switch {
		case i < scanned[l.column]:
		case l.key == "stringData", l.key == "kind" && secretKind().MatchString(value):
			first, after := mappingAround(lines, i)
			scanned[l.column] = after
			s.object(lines[first:after], l.column)
		case l.key == "secretGenerator":
			s.generators(lines[i:valueEnd(lines, i)])
		case l.key == "path" && namesSecret && (strings.Contains(value, "/data") || strings.Contains(value, "/stringData")):
			first, after := mappingAround(lines, i)
			scanned[l.column] = after
			s.fields(lines[first:after], l.column, func(key string) bool { return key != "value" })
		}
	}
	if namesSecret && flowKind().MatchString(s.text[start:end]) {
		s.flow(start, end)
	}
}

// object hides the values of a Secret. A mere reference to one, which has a name in place of metadata, has none.
func (s *scanner) object(lines []line, column int) {
	isObject := slices.ContainsFunc(lines, func(l line) bool {
		return l.column == column && slices.Contains([]string{"metadata", "data", "stringdata", "items", "literals"}, strings.ToLower(l.key))
	})
	if isObject || column == 0 {
		s.fields(lines, column, IsPublicField)
	}
}

// fields hides the values of a mapping's fields. The keys of a field's own entries stay.
func (s *scanner) fields(lines []line, column int, isPublic func(string) bool) {
	const unknown = -1
	public, entryColumn := true, unknown
	for _, l := range lines {
		isField := l.column == column && !l.neutral
		if isField {
			public, entryColumn = isPublic(l.key), unknown
			if strings.TrimSpace(s.text[l.valueStart:l.end]) != "" {
				entryColumn = column // the value has begun, so no line below is an entry
			}
		}
		if !isField && entryColumn == unknown && !l.neutral {
			entryColumn = l.column
		}
		switch {
		case public:
		case isField || l.column == entryColumn:
			s.hideValue(l)
		default:
			s.hide(l.start, l.end)
		}
	}
}

func (s *scanner) hideValue(l line) {
	if isBlockHeader := strings.Trim(s.text[l.valueStart:l.end], " |>+-") == ""; !isBlockHeader {
		s.hide(l.valueStart, l.end)
	}
}

func (s *scanner) hide(start, end int) {
	s.found = append(s.found, Literals(s.text, Range{start, end})...)
}

// generators hides what follows KEY= in the literals of secretGenerator.
func (s *scanner) generators(lines []line) {
	const field = "literals"
	for i := 0; i < len(lines); i++ {
		at := strings.Index(s.text[lines[i].start:lines[i].end], field)
		if at < 0 {
			continue
		}
		after := len(lines) // in flow style, indentation does not tell where the list ends
		if lines[i].key == field {
			after = valueEnd(lines, i)
			s.hide(lines[i].valueStart, lines[i].end)
		} else {
			s.hide(lines[i].start+at+len(field), lines[i].end)
		}
		itemIndent := -1
		for _, l := range lines[i+1 : after] {
			if itemIndent < 0 && l.startsItem() {
				itemIndent = l.indent
			}
			key, _, hasKey := strings.Cut(s.text[l.start:l.end], "=")
			if hasKey && l.startsItem() && l.indent == itemIndent {
				l.start += len(key) + 1
			}
			s.hide(l.start, l.end)
		}
		i = after - 1
	}
}

// flow hides every data field that is written in JSON or in flow style, in a document that has a Secret.
func (s *scanner) flow(start, end int) {
	for start < end {
		match := flowData().FindStringSubmatchIndex(s.text[start:end])
		if match == nil {
			return
		}
		value := s.text[start+match[1] : end]
		length := flowLength(value, match[3] > match[2])
		start += match[1]
		if strings.HasPrefix(value, "{") {
			s.hide(start+1, start+length)
		} else {
			s.hide(start, start+length)
		}
		start += length
	}
}

// flowLength returns the offset of the brace that closes a flow mapping, or the length of the text if none does.
// With escaped, the mapping is JSON inside a JSON string, so its own quotes are \".
func flowLength(text string, escaped bool) int {
	depth := 0
	var quote byte
	for i := 0; i < len(text); i++ {
		c := text[i]
		if escaped && c == '\\' && i+1 < len(text) {
			i++
			c = text[i]
		}
		switch {
		case c == '\\' && quote == '"' && escaped && strings.HasPrefix(text[i+1:], `\`):
			i += 2
		case c == '\\' && quote == '"':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '{':
			depth++
		case c == '}':
			depth--
			if depth <= 0 {
				return i
			}
		}
	}
	return len(text)
}
