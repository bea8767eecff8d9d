// Package table reads and writes the text files of package schema.
//
// A file is a list of records. A record starts with a line that is not indented, and has one indented line for each
// member. Every line is a name followed by words, which are flags or KEY=VALUE. Lines that start with # are comments.
package table

import (
	"maps"
	"slices"
	"strings"
)

// Line is a name with its words.
type Line struct {
	Name  string
	Words []string
}

// Record is a line with the lines that are indented below it.
type Record struct {
	Line

	Members []*Line
}

// Lookup returns the value of a word KEY=VALUE, or "" for the flag KEY, and whether the line has either.
func (l *Line) Lookup(key string) (string, bool) {
	for _, word := range l.Words {
		if name, value, _ := strings.Cut(word, "="); name == key {
			return value, true
		}
	}
	return "", false
}

// Get returns the value of a word KEY=VALUE, or "".
func (l *Line) Get(key string) string {
	value, _ := l.Lookup(key)
	return value
}

// Has reports whether the line has a flag.
func (l *Line) Has(flag string) bool { return slices.Contains(l.Words, flag) }

// Set gives a key its value. The empty value removes the key.
func (l *Line) Set(key, value string) {
	l.Words = slices.DeleteFunc(l.Words, func(word string) bool { return strings.HasPrefix(word, key+"=") })
	if value != "" {
		l.Words = append(l.Words, key+"="+value)
	}
}

// Member returns the member of that name, or nil.
func (r *Record) Member(name string) *Line {
	for _, member := range r.Members {
		if member.Name == name {
			return member
		}
	}
	return nil
}

// Index holds the text of each record by its name. Building it parses nothing else, so it is cheap.
type Index map[string]string

// NewIndex splits a file into its records.
func NewIndex(text string) Index {
	index := make(Index, len(text)/200)
	name, start, offset := "", 0, 0
	for line := range strings.Lines(text) {
		if first := line[0]; first != '\t' && first != '#' && first != '\n' {
			index[name] = text[start:offset]
			name, _, _ = strings.Cut(strings.TrimSuffix(line, "\n"), " ")
			start = offset
		}
		offset += len(line)
	}
	index[name] = text[start:]
	delete(index, "")
	return index
}

// Record parses the record of that name. It returns nil if there is none.
func (index Index) Record(name string) *Record {
	var record *Record
	for text := range strings.Lines(index[name]) {
		switch words := strings.Fields(text); {
		case len(words) == 0 || words[0][0] == '#':
		case record == nil:
			record = &Record{Line: Line{words[0], words[1:]}}
		default:
			record.Members = append(record.Members, &Line{words[0], words[1:]})
		}
	}
	return record
}

// Format writes records in the order of their names.
func Format(records map[string]*Record) string {
	var out strings.Builder
	write := func(indent string, l *Line) {
		out.WriteString(indent + strings.Join(append([]string{l.Name}, l.Words...), " ") + "\n")
	}
	for _, name := range slices.Sorted(maps.Keys(records)) {
		write("", &records[name].Line)
		for _, member := range records[name].Members {
			write("\t", member)
		}
	}
	return out.String()
}
