// Package updates holds updates of built-in objects, each with what an API server does with it.
// The unit tests hold the table of immutable fields to them, and the end-to-end tests hold them to real servers.
package updates

import (
	_ "embed"
	"regexp"
	"strings"

	"github.com/compatctl/compatctl/matrix"
)

// text has a line "= APIVERSION KIND [SERVERS]" with the objects' common text after it, in which @ stands for each case's own.
// A case is a line "NAME VERDICT: TEXT", where <OLD|NEW> is what changes. A verdict is accepted, refused, or the servers that refuse it.
//
//go:embed updates.txt
var text string

// Case is one update.
type Case struct {
	Name      string // also that of the object
	Old, New  string // YAML
	Servers   matrix.Set
	RefusedBy matrix.Set
}

var (
	caseLine = regexp.MustCompile(`^([a-z0-9-]+) ([^:]+): (.*)$`)
	choice   = regexp.MustCompile(`<([^<|>]*)\|([^<|>]*)>`)
)

// All returns the cases.
func All() []Case {
	var cases []Case
	for _, section := range strings.Split("\n"+text, "\n= ")[1:] {
		lines := strings.Split(strings.TrimSpace(section), "\n")
		header := strings.SplitN(lines[0]+" *", " ", 3)
		for _, line := range lines[2:] {
			parts := caseLine.FindStringSubmatch(line)
			object := "{apiVersion: " + header[0] + ", kind: " + header[1] + ", metadata: {name: " + parts[1] + "}, " + strings.Replace(lines[1], "@", parts[3], 1) + "}\n"
			c := Case{Name: parts[1], Old: choice.ReplaceAllString(object, "$1"), New: choice.ReplaceAllString(object, "$2"), Servers: parse(header[2])}
			switch parts[2] {
			case "accepted":
			case "refused":
				c.RefusedBy = matrix.All()
			default:
				c.RefusedBy = parse(parts[2])
			}
			cases = append(cases, c)
		}
	}
	return cases
}

func parse(versions string) matrix.Set {
	set, err := matrix.ParseSet(strings.TrimSuffix(versions, " *"))
	if err != nil {
		panic(err)
	}
	return set
}
