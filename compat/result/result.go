// Package result holds what a run found. Its JSON form is what -o json prints.
package result

// Schema is the version of the JSON form. Keys may be added without raising it.
const Schema = 1

// Verdict is the answer of a run.
type Verdict string

// The verdicts. A run with an error among its findings is incompatible.
const (
	Compatible   Verdict = "compatible"
	Incompatible Verdict = "incompatible"
	// Unknown is for a run with several units, if none has an error and one could not be judged.
	Unknown Verdict = "unknown"
)

// Severity is how sure and how relevant a finding is.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // certain to break, for every version or for one that must work
	Warning Severity = "warning" // depends on values, a template branch or the cluster, or is a heuristic
	Note    Severity = "note"    // affects only versions that nobody asked for, or is inherited
)

// Report is the result of a run. It holds no variable's value.
type Report struct {
	Schema     int         `json:"schema"`
	Verdict    Verdict     `json:"verdict"`
	Release    string      `json:"release,omitempty"`
	Previous   string      `json:"previous,omitempty"`
	Policy     string      `json:"policy,omitempty"` // the path of the compatctl.yaml that applied
	Clients    []Client    `json:"clients"`
	Findings   []Finding   `json:"findings"` // by file, line, column and rule
	Files      Files       `json:"files"`
	NotChecked []Unchecked `json:"notChecked"`
	Notices    []string    `json:"notices"`
	Waived     []Waived    `json:"waived,omitempty"`    // findings that a waiver took out of Findings
	Providers  []Provider  `json:"providers,omitempty"` // what a checked command would install
	Remedies   []Remedy    `json:"remedies,omitempty"`  // the ways out of a refused command
	// Units is set if each unit of a folder was judged by itself. The other fields then sum them up.
	Units []Unit `json:"units,omitempty"`
}

// Unit is one of several things that a run has gated, such as a chart of a repository.
type Unit struct {
	Path   string  `json:"path"`
	Kind   string  `json:"kind"` // such as "chart"
	Name   string  `json:"name,omitempty"`
	Report *Report `json:"report,omitempty"` // nil if it could not be judged
	Error  string  `json:"error,omitempty"`  // why not
}

// Waived is a finding that a waiver in compatctl.yaml covers.
type Waived struct {
	Finding Finding `json:"finding"`
	Reason  string  `json:"reason"`
	Until   string  `json:"until,omitempty"`
}

// Provider is a provider release that a command would install.
type Provider struct {
	Label    string `json:"label"`
	Version  string `json:"version"`
	Contract string `json:"contract,omitempty"`
	Chosen   string `json:"chosen"` // how it came to be in the set, such as "implied, latest"
}

// Remedy is a way out of a refusal.
type Remedy struct {
	Text    string `json:"text"`
	Command string `json:"command,omitempty"` // quoted for a POSIX shell
}

// Client is the answer for one client. Ranges are in the form that matrix.ParseSet reads.
type Client struct {
	Name       string `json:"name"`
	Required   string `json:"required"`   // empty if no version must work
	Compatible string `json:"compatible"` // "none" if no version can take the files
	Minimum    string `json:"minimum"`    // the lowest final release in Compatible, or empty
	// RequiredBy says where Required came from, such as "--client" or "the previous release".
	RequiredBy string `json:"requiredBy,omitempty"`
	// Previous is what could take the previous release.
	Previous string `json:"previous,omitempty"`
}

// Finding is one occurrence of a fault. Lines and columns count from 1, columns in code points, and the
// end is exclusive. They are 0 for a finding about a file as a whole.
type Finding struct {
	Rule      string   `json:"rule"`
	Severity  Severity `json:"severity"`
	File      string   `json:"file"`
	Line      int      `json:"line"`
	Column    int      `json:"column"`
	EndLine   int      `json:"endLine,omitempty"`
	EndColumn int      `json:"endColumn,omitempty"`
	Client    string   `json:"client,omitempty"`  // empty for a defect, which affects every client
	Affects   string   `json:"affects,omitempty"` // the versions of Client that break
	// Certain is true if the finding rules out the versions it affects, whether or not they were asked for.
	Certain bool    `json:"certain"`
	Message string  `json:"message"`
	Detail  string  `json:"detail,omitempty"` // what users will see
	Reason  string  `json:"reason,omitempty"` // why the affected versions matter
	Fix     string  `json:"fix"`
	Excerpt Excerpt `json:"-"`
	// Inherited marks a warning that the previous release had too. A gate reports it as a note.
	Inherited bool `json:"inherited,omitempty"`
}

// Excerpt is the source line of a finding, or a part of a long one. Marked is the offending text.
type Excerpt struct {
	Before, Marked, After string
}

// Files lists what was read and what was not.
type Files struct {
	Checked []string  `json:"checked"`
	Skipped []Skipped `json:"skipped"`
}

// Skipped is a file that was not checked.
type Skipped struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// Unchecked is a check that could not be made.
type Unchecked struct {
	File   string `json:"file,omitempty"`
	What   string `json:"what"`
	Reason string `json:"reason"`
}

// Count returns the number of findings of one severity.
func (r *Report) Count(severity Severity) int {
	count := 0
	for i := range r.Findings {
		if r.Findings[i].Severity == severity {
			count++
		}
	}
	return count
}
