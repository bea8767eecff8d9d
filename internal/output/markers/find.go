package markers

import "strings"

const byteOrderMark = "\ufeff"

type occurrence struct{ offset, line int }

// find returns where marker stands outside code. A fence that is never closed hides nothing,
// or else each run would append another pair.
func find(text, marker string) []occurrence {
	var found, fenced []occurrence
	var fence string
	at := occurrence{line: 1}
	for line := range strings.Lines(text) {
		bare := strings.TrimSpace(strings.TrimPrefix(line, byteOrderMark))
		switch {
		case fence == "":
			fence = openingFence(bare)
			found = appendOccurrences(found, line, marker, at)
		case strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "":
			fence, fenced = "", nil
		default:
			fenced = appendOccurrences(fenced, line, marker, at)
		}
		at = occurrence{at.offset + len(line), at.line + 1}
	}
	return append(found, fenced...)
}

// openingFence returns the run of backticks or tildes with which a line opens a code block, if it does.
func openingFence(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return "" // a code span
	}
	return line[:len(line)-len(info)]
}

// appendOccurrences adds those in one line that do not have a backtick on both sides.
func appendOccurrences(found []occurrence, line, marker string, start occurrence) []occurrence {
	first, last := strings.IndexByte(line, '`'), strings.LastIndexByte(line, '`')
	for from := 0; ; {
		i := strings.Index(line[from:], marker)
		if i < 0 {
			return found
		}
		i += from
		if i < first || i > last {
			found = append(found, occurrence{start.offset + i, start.line})
		}
		from = i + len(marker)
	}
}
