package record

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const header = "# Which client versions can take each release. `compatctl matrix record` writes this file: do not edit it.\n"

// Bytes returns the file. Equal records give equal bytes: nothing in it depends on the time, the machine
// or the order in which releases were added.
func (r *Record) Bytes() []byte {
	var b bytes.Buffer
	version := firstFormat
	if slices.ContainsFunc(r.Releases, func(row Release) bool { return row.hasPrerequisites() }) {
		version = format
	}
	b.WriteString(header)
	if r.Chart != "" {
		fmt.Fprintf(&b, "# chart: %s\n", strconv.Quote(r.Chart))
	}
	fmt.Fprintf(&b, "version: %d\nreleases:", version)
	if len(r.Releases) == 0 {
		b.WriteString(" []")
	}
	b.WriteByte('\n')
	for _, row := range r.Releases {
		row.write(&b)
	}
	return b.Bytes()
}

// write puts the files last, so that a row which is cut off above them does not pass for a whole one.
func (r *Release) write(b *bytes.Buffer) {
	field(b, "  - release", r.Version.Text())
	field(b, "    contract", r.Contract)
	field(b, "    withdrawn", r.Withdrawn)
	if len(r.Files) == 0 {
		return
	}
	if !r.UpgradeFrom.IsZero() {
		field(b, "    upgradeFrom", r.UpgradeFrom.Text())
	}
	if len(r.Components) > 0 {
		b.WriteString("    components:\n")
	}
	for _, component := range r.Components {
		field(b, "      "+scalar(component.Client), component.Versions.String())
	}
	b.WriteString("    clients:")
	if len(r.Clients) == 0 {
		b.WriteString(" {}")
	}
	b.WriteByte('\n')
	for _, c := range r.Clients {
		c.write(b)
	}
	if len(r.Waived) > 0 {
		b.WriteString("    waived:\n")
	}
	for _, rule := range r.Waived {
		fmt.Fprintf(b, "      - %s\n", scalar(rule))
	}
	b.WriteString("    files:\n")
	for _, f := range r.Files {
		field(b, "      "+scalar(f.Name), "sha256:"+f.SHA256)
	}
}

func (c *Client) write(b *bytes.Buffer) {
	fmt.Fprintf(b, "      %s:\n", scalar(c.Name))
	field(b, "        compatible", c.Compatible.String())
	if !c.Promised.IsEmpty() {
		field(b, "        promised", c.Promised.String())
	}
	if len(c.Bounds) > 0 {
		b.WriteString("        bounds:\n")
	}
	for _, bound := range c.Bounds {
		field(b, "          - excludes", bound.Excludes.String())
		field(b, "            rule", bound.Rule)
		field(b, "            file", bound.File)
		if bound.Line > 0 {
			fmt.Fprintf(b, "            line: %d\n", bound.Line)
		}
		field(b, "            message", bound.Message)
	}
}

// field writes a key and its value, unless that is empty.
func field(b *bytes.Buffer, key, value string) {
	if value != "" {
		fmt.Fprintf(b, "%s: %s\n", key, scalar(value))
	}
}

var (
	plainScalar = regexp.MustCompile(`^[A-Za-z][\w./+-]*(:\w+)?$`)
	typedWord   = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
)

// scalar returns text in a form that every YAML reader takes for that string. Go's escapes are YAML's too.
func scalar(text string) string {
	if plainScalar.MatchString(text) && !typedWord.MatchString(text) {
		return text
	}
	return strconv.Quote(strings.ToValidUTF8(text, "\ufffd"))
}
