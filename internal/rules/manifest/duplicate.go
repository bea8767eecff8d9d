package manifest

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

var duplicateKey = &rule.Rule{
	ID:      "yaml-duplicate-key",
	Summary: "A key that appears twice in one mapping",
	Breaks: "The last value wins and the other is lost without a message, which is a warning. A second `kind`, if it differs or comes with a second `metadata`, " +
		"at the top of a document or of a list's item is an error: two documents ran together, and one object is never created.",
	Fix:         "Remove one of the keys, or put `---` on a line of its own between the two documents.",
	Limitations: "It passes over keys that come from variables without a value.",
	Evidence:    "https://github.com/kubernetes-sigs/yaml/blob/v1.6.0/yaml.go",
	Check:       checkDuplicates,
}

func checkDuplicates(p *rule.Pass) {
	for d := range p.Set.Documents() {
		reportRepeats(p, d, reportJoined(p, d))
	}
	for _, provider := range capi.Providers(p.Set) {
		if provider.Metadata != nil {
			reportRepeats(p, provider.MetadataDocument(), nil)
		}
	}
}

// reportJoined reports and returns the mappings in which two objects ran together.
func reportJoined(p *rule.Pass, d *artifact.Document) map[*yamldoc.Node]bool {
	if len(d.Duplicates) == 0 {
		return nil
	}
	isObject, joined := map[*yamldoc.Node]bool{d.Root: true}, map[*yamldoc.Node]bool{}
	for _, o := range d.Objects {
		isObject[o.Node] = true
	}
	repeatedKeys := map[*yamldoc.Node]map[string]bool{}
	for _, duplicate := range d.Duplicates {
		if repeatedKeys[duplicate.Mapping] == nil {
			repeatedKeys[duplicate.Mapping] = map[string]bool{}
		}
		repeatedKeys[duplicate.Mapping][duplicate.Repeat.Value] = true
	}
	for _, duplicate := range d.Duplicates {
		key, mapping := duplicate.Repeat, duplicate.Mapping
		if !isObject[mapping] || joined[mapping] || key.Value != "kind" && key.Value != "apiVersion" {
			continue
		}
		// One object may repeat its apiVersion or its kind, and servers accept that. Two objects differ in kind, or have metadata each.
		if repeated := repeatedKeys[mapping]; !repeated["kind"] || !repeated["metadata"] && !hasTwoKinds(mapping) {
			continue
		}
		joined[mapping] = true
		finding := rule.Finding{
			At: d.At(key), Message: "a second " + key.Value + " shows that two documents ran together",
			Detail: "They are read as one, and the first object is never created.",
			Fix:    "put --- on a line of its own between them",
		}
		if mapping != d.Root {
			finding.Message = "a second " + key.Value + " shows that two items ran together"
			finding.Fix = "start the second with a dash"
		}
		p.Report(finding)
	}
	return joined
}

func hasTwoKinds(object *yamldoc.Node) bool {
	last := object.Text("kind")
	for key, value := range object.Entries() {
		if key.Value == "kind" && value.Text() != last {
			return true
		}
	}
	return false
}

func reportRepeats(p *rule.Pass, d *artifact.Document, joined map[*yamldoc.Node]bool) {
	for _, duplicate := range d.Duplicates {
		if key := duplicate.Repeat; !d.HasDummyValue(key) && !joined[duplicate.Mapping] {
			p.Report(rule.Finding{
				At: d.At(key), Possible: true, Message: fmt.Sprintf("the key %q is repeated", d.Show(key)),
				Detail: "The last value wins, and the other is lost.", Fix: "remove one of them",
			})
		}
	}
}
