package record

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/strict"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

// Parse reads a record, and refuses one that is damaged or of a newer format. Errors name path, with a line.
func Parse(path string, data []byte) (*Record, error) {
	r, err := strict.Open(path, data, format)
	if err != nil {
		return nil, err
	}
	r.Keys(r.Root, "version", "releases")
	record := &Record{}
	if parts := chartComment.FindSubmatch(data); parts != nil {
		record.Chart, _ = strconv.Unquote(string(parts[1])) // a comment that was edited names no chart
	}
	seen := map[string]bool{}
	for _, entry := range r.Items(r.Need(r.Root, "the record", "releases")) {
		row := readRelease(r, entry)
		if seen[row.Version.Key()] && !row.Version.IsZero() {
			r.Fail(entry, "%s is recorded twice", row.Version.Text())
		}
		record.Releases = append(record.Releases, row)
		seen[row.Version.Key()] = true
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	slices.SortFunc(record.Releases, func(a, b Release) int { return Order(a.Version, b.Version) })
	return record, nil
}

var chartComment = regexp.MustCompile(`(?m)^# chart: (".*")\r?$`)

func readRelease(r *strict.Reader, entry *yamldoc.Node) Release {
	r.Keys(entry, "release", "contract", "withdrawn", "upgradeFrom", "components", "clients", "waived", "files")
	row := Release{
		Version:  strict.Parse(r, r.Need(entry, "a row", "release"), matrix.ParseVersion),
		Contract: r.Word(entry.Get("contract")),
	}
	if entry.Get("withdrawn") != nil {
		row.Withdrawn = r.Prose(r.Need(entry, "a row", "withdrawn"))
		if entry.Len() == 2 { // the release was never recorded
			return row
		}
	}
	row.UpgradeFrom = strict.Parse(r, entry.Get("upgradeFrom"), matrix.ParseVersion)
	for name, versions := range r.Entries(entry.Get("components")) {
		row.Components = append(row.Components, matrix.Requirement{Client: r.Word(name), Versions: strict.Parse(r, versions, matrix.ParseSet)})
	}
	for name, client := range r.Entries(r.Need(entry, "a row", "clients")) {
		row.Clients = append(row.Clients, readClient(r, r.Word(name), client))
	}
	for _, rule := range r.Items(entry.Get("waived")) {
		row.Waived = append(row.Waived, r.Word(rule))
	}
	for name, sum := range r.Entries(r.Need(entry, "a row", "files")) {
		row.Files = append(row.Files, File{name.Value, strict.Parse(r, sum, parseSum)})
	}
	if len(row.Files) == 0 {
		r.Fail(entry, "the row lists no files")
	}
	row.Sort()
	return row
}

// Sort puts the lists of a row in the order of the file.
func (r *Release) Sort() {
	slices.SortFunc(r.Clients, func(a, b Client) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(r.Files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(r.Components, func(a, b matrix.Requirement) int { return strings.Compare(a.Client, b.Client) })
	slices.Sort(r.Waived)
	r.Waived = slices.Compact(r.Waived)
}

func readClient(r *strict.Reader, name string, entry *yamldoc.Node) Client {
	r.Keys(entry, "compatible", "promised", "bounds")
	c := Client{
		Name:       name,
		Compatible: strict.Parse(r, r.Need(entry, "a client", "compatible"), matrix.ParseSet),
		Promised:   strict.Parse(r, entry.Get("promised"), matrix.ParseSet),
	}
	for _, bound := range r.Items(entry.Get("bounds")) {
		r.Keys(bound, "excludes", "rule", "file", "line", "message")
		c.Bounds = append(c.Bounds, Bound{
			Excludes: strict.Parse(r, r.Need(bound, "a bound", "excludes"), matrix.ParseSet),
			Rule:     r.Word(r.Need(bound, "a bound", "rule")),
			File:     r.Word(bound.Get("file")),
			Line:     strict.Parse(r, bound.Get("line"), parseLine),
			Message:  r.Prose(r.Need(bound, "a bound", "message")),
		})
	}
	return c
}

var sumPattern = regexp.MustCompile(`^sha256:([0-9a-f]{64})$`)

func parseSum(text string) (string, error) {
	if parts := sumPattern.FindStringSubmatch(text); parts != nil {
		return parts[1], nil
	}
	return "", errors.New("a checksum is sha256: and 64 hexadecimal digits")
}

func parseLine(text string) (int, error) {
	if line, err := strconv.Atoi(text); err == nil && line > 0 {
		return line, nil
	}
	return 0, errors.New("a line is a number from 1 up")
}
