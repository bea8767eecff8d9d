package yamldoc

import (
	"encoding/json"
	"strings"

	"github.com/compatctl/compatctl/internal/limits"
)

// Separator is the kind of line that opens a chunk. Kubernetes tools cut a file at lines before they
// parse it, and older and newer ones disagree about all but the bare separator.
type Separator uint8

// The separators.
const (
	NoSeparator        Separator = iota // the start of the file
	BareSeparator                       // ---
	CommentedSeparator                  // --- # comment
	ContentSeparator                    // --- !!map, or anything else after the dashes
	EndMarker                           // ...
)

// Chunk is the range of a file that holds at most one document.
type Chunk struct {
	Start, End     int
	Separator      Separator
	SeparatorStart int
}

// mostChunks is one more than Budget.AddDocuments takes.
const mostChunks = limits.Nodes/nodesPerDocument + 1

// Split cuts text into chunks, so that each document can be parsed, and can fail, on its own.
// It stops cutting when there are more than a Budget has room for.
func Split(text string) []Chunk {
	chunks := []Chunk{{End: len(text)}}
	at := 0
	for line := range strings.Lines(text) {
		if separator := separatorOf(line); separator != NoSeparator && len(chunks) < mostChunks {
			start := at + len(line)
			if separator == ContentSeparator {
				start = at + len(line) - len(strings.TrimLeft(line, "-"))
			}
			chunks[len(chunks)-1].End = at
			chunks = append(chunks, Chunk{start, len(text), separator, at})
		}
		at += len(line)
	}
	if len(chunks) == 1 && strings.HasPrefix(strings.TrimLeft(text, blanks), "{") {
		return splitJSON(text)
	}
	return chunks
}

// splitJSON cuts a stream of JSON objects, which kubectl reads one after another.
func splitJSON(text string) []Chunk {
	chunks := []Chunk{{End: len(text)}}
	decoder := json.NewDecoder(strings.NewReader(text))
	for len(chunks) < mostChunks && decoder.Decode(new(json.RawMessage)) == nil {
		rest := strings.TrimLeft(text[decoder.InputOffset():], blanks)
		if !strings.HasPrefix(rest, "{") {
			break
		}
		start := len(text) - len(rest)
		chunks[len(chunks)-1].End = start
		chunks = append(chunks, Chunk{start, len(text), BareSeparator, start})
	}
	return chunks
}

func separatorOf(line string) Separator {
	if !strings.HasPrefix(line, "---") && !strings.HasPrefix(line, "...") {
		return NoSeparator
	}
	rest := strings.TrimSpace(line[3:])
	switch commented := strings.HasPrefix(rest, "#"); {
	case line[0] == '.' && (rest == "" || commented):
		return EndMarker
	case line[0] == '.':
		return NoSeparator
	case rest == "":
		return BareSeparator
	case commented:
		return CommentedSeparator
	}
	return ContentSeparator
}
