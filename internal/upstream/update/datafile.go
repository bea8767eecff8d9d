package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/atomicfile"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

// dataFile is a file of matrix/data. It is edited as text, so that its comments and its layout stay.
type dataFile struct {
	*yamldoc.Document

	path string
}

func openData(path string) (*dataFile, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	d := &dataFile{path: path}
	if err := d.parse(string(text)); err != nil {
		return nil, err
	}
	if len(d.releases()) == 0 {
		return nil, fmt.Errorf("%s lists no releases", path)
	}
	return d, nil
}

func (d *dataFile) parse(text string) error {
	parsed, err := yamldoc.Parse(text)
	if err == nil && parsed.Fault != nil {
		err = fmt.Errorf("%s: %s", d.path, parsed.Fault.Message)
	}
	if err == nil {
		d.Document = parsed
	}
	return err
}

func (d *dataFile) splice(start, end int, text string) error {
	return d.parse(d.Text[:start] + text + d.Text[end:])
}

func (d *dataFile) save() error { return atomicfile.Write(d.path, []byte(d.Text), 0o644) }

func (d *dataFile) repository() string { return strings.TrimSuffix(d.Root.Text("evidence"), "/tags") }

// evidenceFiles returns the files of the client's own repository that the evidence links name.
func (d *dataFile) evidenceFiles() []string {
	files := map[string]bool{}
	for _, m := range regexp.MustCompile(regexp.QuoteMeta(d.repository())+`/blob/[^/]+/([\w./-]+)`).FindAllStringSubmatch(d.Text, -1) {
		files[m[1]] = true
	}
	return slices.Sorted(maps.Keys(files))
}

// bounds returns the first and the last release of an entry such as 1.2.0..1.2.5. A test of package matrix checks them.
func bounds(entry *yamldoc.Node) (first, last matrix.Version) {
	from, to, _ := strings.Cut(entry.Value, "..")
	first, _ = matrix.ParseVersion(from)
	last, _ = matrix.ParseVersion(cmp.Or(to, from))
	return first, last
}

// releases returns the listed releases, lowest first.
func (d *dataFile) releases() []matrix.Version {
	var all []matrix.Version
	for _, entry := range d.Root.Get("releases").Items() {
		first, last := bounds(entry)
		for minor := first.Minor(); minor <= last.Minor(); minor++ {
			for patch := first.Patch(); patch <= last.Patch(); patch++ {
				v, _ := matrix.ParseVersion(fmt.Sprintf("%d.%d.%d", first.Major(), minor, patch))
				all = append(all, v)
			}
		}
	}
	return all
}

func bare(v matrix.Version) string { return strings.TrimPrefix(v.String(), "v") }

func (d *dataFile) addRelease(v matrix.Version) error {
	var before *yamldoc.Node
	for _, entry := range d.Root.Get("releases").Items() {
		if first, _ := bounds(entry); first.Compare(v) < 0 {
			before = entry
		}
	}
	// A module proxy lists only the versions that it has seen, so the patches in between count too.
	if first, _ := bounds(before); first.SameSeries(v) {
		return d.splice(before.Offset, d.End(before), bare(first)+".."+bare(v))
	}
	return d.splice(d.End(before), d.End(before), "\n  - "+bare(v))
}

// reach returns the versions that a change in v is taken to hold for: up to the next listed series, if there is one.
func (d *dataFile) reach(v matrix.Version) matrix.Set {
	text := ">=" + bare(v)
	if v.Patch() == 0 {
		text += "-0"
	}
	for _, later := range d.releases() {
		if later.Compare(v) > 0 && !later.SameSeries(v) {
			text += fmt.Sprintf(" <%d.%d.0-0", later.Major(), later.Minor())
			break
		}
	}
	return versionsOf(text)
}

func versionsOf(text string) matrix.Set {
	versions, _ := matrix.ParseSet(text) // none, for an entry that is absent
	return versions
}

// record adds a release, changes what the data says of it into what was seen, and describes the changes.
func (d *dataFile) record(v matrix.Version, seen observation) (changes []string, err error) {
	reach := d.reach(v)
	for _, name := range d.names("capabilities", seen.prefix, slices.Collect(maps.Keys(seen.capabilities))) {
		versions := versionsOf(d.Root.Text("capabilities", name, "versions"))
		evidence, has := seen.capabilities[name]
		switch {
		case has == versions.Contains(v):
			continue
		case has:
			changes = append(changes, "It adds `"+name+"`.")
			err = d.setCapability(name, versions.Union(reach), evidence)
		default:
			changes = append(changes, "It removes `"+name+"`.")
			err = d.setCapability(name, versions.Minus(reach), seen.removalLink)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, name := range d.names("facts", seen.prefix, slices.Collect(maps.Keys(seen.facts))) {
		fact := seen.facts[name]
		if d.factValue(name, v) == fact.Value {
			continue
		}
		changes = append(changes, fmt.Sprintf("`%s` becomes `%s`.", name, cmp.Or(fact.Value, "nothing")))
		if fact.Versions.IsEmpty() {
			fact.Versions = reach
		}
		if err := d.setFact(name, fact); err != nil {
			return nil, err
		}
	}
	return changes, d.addRelease(v)
}

// names returns the names in a section that have a prefix, together with others.
func (d *dataFile) names(section, prefix string, others []string) []string {
	for key := range d.Root.Get(section).Entries() {
		if strings.HasPrefix(key.Value, prefix) {
			others = append(others, key.Value)
		}
	}
	slices.Sort(others)
	return slices.Compact(others)
}

// extent returns the lines of an entry of a section. For an absent one it is the place that keeps its family sorted.
func (d *dataFile) extent(section, name string) (start, end int) {
	family := name[:strings.LastIndexByte(name, '.')+1]
	var at *yamldoc.Node
	for key := range d.Root.Get(section).Entries() {
		if key.Value == name {
			at = key
			break
		}
		if at == nil || strings.HasPrefix(key.Value, family) && strings.ToLower(key.Value) < strings.ToLower(name) {
			at = key
		}
	}
	start = strings.LastIndexByte(d.Text[:at.Offset], '\n') + 1
	end = start
	for line := range strings.Lines(d.Text[start:]) {
		if end > start && !strings.HasPrefix(line, "   ") {
			break
		}
		end += len(line)
	}
	if at.Value != name {
		return end, end
	}
	return start, end
}

var anchored = regexp.MustCompile(`&([\w-]+) (\{.*\})`)

func (d *dataFile) setCapability(name string, versions matrix.Set, evidence string) error {
	start, end := d.extent("capabilities", name)
	rest := d.Text[end:]
	// If the entry defines an anchor, its first user takes the definition over.
	if m := anchored.FindStringSubmatch(d.Text[start:end]); m != nil {
		rest = strings.Replace(rest, "*"+m[1]+"\n", m[0]+"\n", 1)
	}
	return d.parse(d.Text[:start] + fmt.Sprintf("  %s: {versions: %q, evidence: %q}\n", name, versions, evidence) + rest)
}

func (d *dataFile) factValue(name string, v matrix.Version) string {
	for _, entry := range d.Root.Get("facts", name).Items() {
		if versionsOf(entry.Text("versions")).Contains(v) {
			return entry.Text("value")
		}
	}
	return ""
}

// setFact takes the fact's versions from the other values, and adds its own unless it is empty.
func (d *dataFile) setFact(name string, fact matrix.Fact) error {
	for i := range d.Root.Get("facts", name).Len() {
		n := d.Root.Get("facts", name).Items()[i].Get("versions")
		if old := versionsOf(n.Value); !old.Intersect(fact.Versions).IsEmpty() {
			if err := d.splice(n.Offset, d.End(n), fmt.Sprintf("%q", old.Minus(fact.Versions))); err != nil {
				return err
			}
		}
	}
	if fact.Value == "" {
		return nil
	}
	text := fmt.Sprintf("    - {versions: %q, value: %q, evidence: %q}\n", fact.Versions, fact.Value, fact.Evidence)
	start, end := d.extent("facts", name)
	if start == end {
		text = "  " + name + ":\n" + text
	}
	return d.splice(end, end, text)
}
