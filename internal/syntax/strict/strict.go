// Package strict reads compatctl's own YAML files, in which every key and every value must be understood.
// A Reader collects faults, so callers need not check each step: they call Err once, at the end.
package strict

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/text/phrase"
)

// faultsShown limits the length of the error, since one mistake can make every later line wrong.
const faultsShown = 10

// Reader reads one file. Its methods accept a nil node, which means an absent value and is not a fault.
type Reader struct {
	Root *yamldoc.Node

	path   string
	source string
	start  int // of the document in source
	cursor *srcmap.Cursor
	faults []fault
}

type fault struct {
	offset  int
	message string
}

// Open parses a file that must be one mapping whose key "version" is from 1 to format.
func Open(path string, data []byte, format int64) (*Reader, error) {
	if len(data) > limits.FileBytes {
		return nil, fmt.Errorf("%s: %w", path, limits.ErrFileBytes)
	}
	source, encoding := yamldoc.DecodeText(data)
	if encoding == yamldoc.Binary {
		return nil, fmt.Errorf("%s: a binary file, not YAML", path)
	}
	r := &Reader{path: path, source: source, cursor: srcmap.NewCursor(source)}
	if err := r.parse(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(r.faults) == 0 {
		r.checkFormat(format)
	}
	return r, r.Err()
}

func (r *Reader) parse() error {
	for _, chunk := range yamldoc.Split(r.source) {
		doc, err := yamldoc.Parse(r.source[chunk.Start:chunk.End])
		switch {
		case err != nil:
			return err
		case doc.Fault != nil:
			r.failSyntax(chunk.Start+doc.Fault.Offset, doc.Fault.Message)
			return nil
		case doc.Root == nil:
			continue
		case r.Root != nil:
			r.faults = append(r.faults, fault{chunk.SeparatorStart, "a second document starts here, and the file must have one"})
			return nil
		}
		r.Root = doc.Root
		r.start = chunk.Start
		for _, duplicate := range doc.Duplicates {
			r.Fail(duplicate.Repeat, "the key %s is given twice", Quote(duplicate.Repeat.Value))
		}
	}
	return nil
}

var (
	bareRange      = regexp.MustCompile(`[:\[,-] +(>=? *v?\d|!=|\*(\W|$))|\[[>!*]`)
	conflictMarker = regexp.MustCompile(`(?m)^<<<<<<< `)
)

func (r *Reader) failSyntax(offset int, message string) {
	start, end := srcmap.LineAround(r.source, offset, 200)
	message = "not valid YAML: " + message
	if marker := conflictMarker.FindStringIndex(r.source); marker != nil {
		offset = marker[0]
		message = "a merge conflict is left in the file"
	} else if line := r.source[start:end]; bareRange.MatchString(line) {
		message = "not valid YAML: " + quoteIt
	}
	r.faults = append(r.faults, fault{offset, message})
}

// checkFormat checks the "version" key. It runs first, since a later format may have keys that are unknown here.
func (r *Reader) checkFormat(format int64) {
	written := r.Root.Get("version")
	number, isNumber := written.Int()
	known, valid := "version 1", "the number 1"
	if format > 1 {
		known, valid = fmt.Sprintf("versions 1 to %d", format), fmt.Sprintf("a number from 1 to %d", format)
	}
	switch {
	case r.Root == nil:
		r.Fail(nil, "the file is empty; it must start with \"version: 1\"")
	case written == nil:
		r.Fail(r.Root, "the key \"version\" is missing; start the file with \"version: 1\"")
	case isNumber && number > format:
		r.Fail(written, "the file has format version %d, and this compatctl reads only %s; use a newer compatctl", number, known)
	case number < 1:
		r.Fail(written, "\"version\" is that of the file's format, and must be %s", valid)
	}
}

// Position returns where a node stands in the file.
func (r *Reader) Position(n *yamldoc.Node) srcmap.Position { return r.cursor.Position(r.offset(n)) }

func (r *Reader) offset(n *yamldoc.Node) int {
	if n == nil {
		return r.start
	}
	return min(r.start+n.Offset, len(r.source))
}

// Fail records a fault at a node. Only the first fault at each position is kept.
func (r *Reader) Fail(at *yamldoc.Node, format string, args ...any) {
	offset := r.offset(at)
	if !r.Full() && !slices.ContainsFunc(r.faults, func(f fault) bool { return f.offset == offset }) {
		r.faults = append(r.faults, fault{offset, fmt.Sprintf(format, args...)})
	}
}

// Full reports whether further faults would not be shown.
func (r *Reader) Full() bool { return len(r.faults) >= faultsShown }

// Err returns the faults in the order of the file, one to a line as PATH:LINE:COLUMN: CAUSE, or nil.
func (r *Reader) Err() error {
	slices.SortFunc(r.faults, func(a, b fault) int { return a.offset - b.offset })
	var lines []error
	for _, f := range r.faults {
		at := r.cursor.Position(f.offset)
		lines = append(lines, fmt.Errorf("%s:%d:%d: %s", r.path, at.Line, at.Column, phrase.Shorten(f.message, 400)))
	}
	return errors.Join(lines...)
}

// Quote returns text from the file in quotes, cut to a length that suits a message.
func Quote(text string) string { return fmt.Sprintf("%q", phrase.Shorten(text, 60)) }
