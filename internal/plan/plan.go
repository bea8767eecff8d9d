package plan

import (
	"slices"

	"github.com/compatctl/compatctl/compat/result"
)

// schema is the version of the JSON form. Keys may be added without raising it.
const schema = 1

// Plan is the way to a version. Its JSON form is what plan -o json prints.
type Plan struct {
	Schema     int                `json:"schema"`
	Client     string             `json:"client"`
	From       string             `json:"from,omitempty"` // empty if the present version is unknown
	To         string             `json:"to"`
	Verdict    Verdict            `json:"verdict"`
	Steps      []Step             `json:"steps"`
	NotChecked []result.Unchecked `json:"notChecked"`
	Notices    []string           `json:"notices"`

	title string
}

// Verdict says whether the hops can be made as things are.
type Verdict string

// The verdicts.
const (
	Clear   Verdict = "clear"   // nothing must change first
	Blocked Verdict = "blocked" // something must
	Unknown Verdict = "unknown" // nothing was found in the way, and a part that may be could not be checked
)

// Step is one thing to do.
type Step struct {
	Number   int      `json:"number"`
	Kind     Kind     `json:"kind"`
	Title    string   `json:"title"`
	Reasons  []string `json:"reasons,omitempty"`  // what would break without it
	Commands []string `json:"commands,omitempty"` // quoted for a POSIX shell
	Advice   []string `json:"advice,omitempty"`   // whole sentences
	Warnings []string `json:"warnings,omitempty"` // what may break with it
}

// Kind is the part that a step has in the plan.
type Kind string

// The kinds.
const (
	Hop        Kind = "hop"        // a part of the upgrade that was asked for
	Change     Kind = "change"     // it must be done before the next hop
	Unresolved Kind = "unresolved" // something is in the way of the next hop, and no checked remedy was found
)

func (p *Plan) add(step Step) {
	step.Number = len(p.Steps) + 1
	step.Reasons, step.Warnings = distinct(step.Reasons), distinct(step.Warnings)
	p.Steps = append(p.Steps, step)
}

func (p *Plan) count(kind Kind) int {
	count := 0
	for _, step := range p.Steps {
		if step.Kind == kind {
			count++
		}
	}
	return count
}

func (p *Plan) notice(text string) {
	if !slices.Contains(p.Notices, text) {
		p.Notices = append(p.Notices, text)
	}
}

// distinct drops repeats, and keeps the order.
func distinct(texts []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}
