package matrixview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/output/markdown"
	"github.com/compatctl/compatctl/internal/output/report"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/matrix"
)

// Answer says which releases some client versions can take.
type Answer struct {
	Schema    int      `json:"schema"`
	Asked     []string `json:"asked"`
	Usable    []string `json:"usable"` // oldest first, without the withdrawn
	Newest    string   `json:"newest"` // of Usable, a final release if there is one; or empty
	Withdrawn []string `json:"withdrawn"`
	// Unpromised are the usable releases whose promise leaves out a version that was asked about.
	Unpromised []string `json:"unpromised"`
	Notices    []string `json:"notices"`

	runs []run // newest first
}

// run is neighbouring releases with the same remark.
type run struct{ first, last, remark string }

// Usable finds the releases that work with every version of every requirement.
func Usable(r *record.Record, known *matrix.Matrix, requirements []matrix.Requirement) (*Answer, error) {
	a := &Answer{Schema: schema, Usable: []string{}, Withdrawn: []string{}, Unpromised: []string{}, Notices: []string{}}
	r = withComponents(r)
	requirements = slices.Clone(requirements)
	for i := range requirements {
		if err := a.ask(&requirements[i], clientsOf(r), known); err != nil {
			return nil, err
		}
	}
	a.noteGaps(r, requirements)
	continuesRun, hasFinal := false, false
	for _, release := range r.Releases {
		works, promised := judge(&release, requirements)
		name, remark := release.Version.Text(), ""
		switch {
		case works && release.Withdrawn != "":
			a.Withdrawn = append(a.Withdrawn, name)
			continuesRun = false
			a.Notices = append(a.Notices, fmt.Sprintf("%s is left out, since it is withdrawn: %s", name, release.Withdrawn))
			continue
		case !works:
			continuesRun = false
			continue
		case !promised:
			a.Unpromised = append(a.Unpromised, name)
			remark = "outside what the release promises"
		}
		a.Usable = append(a.Usable, name)
		if !hasFinal || !release.Version.IsPrerelease() {
			a.Newest, hasFinal = name, !release.Version.IsPrerelease()
		}
		if !continuesRun || a.runs[len(a.runs)-1].remark != remark {
			a.runs = append(a.runs, run{first: name, remark: remark})
		}
		a.runs[len(a.runs)-1].last, continuesRun = name, true
	}
	slices.Reverse(a.runs)
	return a, nil
}

// ask narrows a requirement to the versions that a record covers: final releases in the data.
func (a *Answer) ask(requirement *matrix.Requirement, recorded []string, known *matrix.Matrix) error {
	asked := requirement.Client + " " + requirement.Versions.String()
	if !slices.Contains(recorded, requirement.Client) {
		return notRecorded(requirement.Client, recorded)
	}
	requirement.Versions = requirement.Versions.Finals()
	if requirement.Versions.IsEmpty() {
		return fmt.Errorf("%s is a pre-release, and the record speaks only of final releases; ask scan --client about the files", asked)
	}
	a.Asked = append(a.Asked, asked)
	if client, err := known.Client(requirement.Client); err == nil {
		requirement.Versions = requirement.Versions.Intersect(client.Known()).Finals()
		if requirement.Versions.IsEmpty() {
			return fmt.Errorf("%s is older than the data, which starts at %s", asked, client.Releases()[0])
		}
		if v := requirement.Exact; client.JudgedAs(v) != v {
			a.Notices = append(a.Notices, fmt.Sprintf("%s is newer than the data, which ends at %s", asked, client.Newest()))
		}
	}
	return nil
}

// noteGaps lists the releases that were never judged for a client, so that they are not mistaken for incompatible ones.
func (a *Answer) noteGaps(r *record.Record, requirements []matrix.Requirement) {
	for _, requirement := range requirements {
		var unknown []string
		for _, release := range r.Releases {
			if release.Withdrawn == "" && release.Client(requirement.Client) == nil {
				unknown = append(unknown, release.Version.Text())
			}
		}
		if len(unknown) > 0 {
			a.Notices = append(a.Notices, fmt.Sprintf("left out, since the record does not judge them for %s: %s", requirement.Client, strings.Join(unknown, ", ")))
		}
	}
}

// judge reports whether a release works with, and promises, all that is required. A release that promises nothing counts as promised.
func judge(release *record.Release, requirements []matrix.Requirement) (works, promised bool) {
	promised = true
	for _, requirement := range requirements {
		within := func(s matrix.Set) bool { return requirement.Versions.Minus(s).Finals().IsEmpty() }
		c := release.Client(requirement.Client)
		if c == nil || !within(c.Compatible) {
			return false, false
		}
		promised = promised && (c.Promised.IsEmpty() || within(c.Promised))
	}
	return true, promised
}

// Text returns the answer for a terminal.
func (a *Answer) Text() string { return a.write("\n", "  ", report.Printable) }

// Markdown returns the answer as a paragraph and a list.
func (a *Answer) Markdown() string { return a.write("\n\n", "- ", markdown.Text) }

func (a *Answer) write(paragraphEnd, bullet string, escape func(string) string) string {
	var b strings.Builder
	asked := escape(strings.Join(a.Asked, " and "))
	if a.Newest == "" {
		fmt.Fprintf(&b, "No recorded release can be used with %s.%s", asked, paragraphEnd)
	} else {
		fmt.Fprintf(&b, "The newest release for %s is %s. These work:%s", asked, escape(a.Newest), paragraphEnd)
	}
	for _, r := range a.runs {
		if r.remark != "" {
			r.remark = " (" + r.remark + ")"
		}
		fmt.Fprintf(&b, "%s%s\n", bullet, escape(span(r.first, r.last, " – ")+r.remark))
	}
	for _, notice := range a.Notices {
		fmt.Fprintf(&b, "%snotice: %s\n", paragraphEnd[1:], escape(notice))
	}
	return strings.TrimRight(b.String(), "\n") + "\n"
}
