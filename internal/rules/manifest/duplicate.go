package manifest

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/rule"
)

var duplicateKey = &rule.Rule{
	ID:      "yaml-duplicate-key",
	Summary: "A key that stands twice in one mapping",
	Breaks: "The last value wins and the other is lost without a message, which is a warning. A second `kind` or `apiVersion` " +
		"at the top of a document is an error: two documents ran together, and one object is never created.",
	Fix:      "Remove one of the keys, or put `---` on a line of its own between the two documents.",
	Blind:    "It passes over keys that come from variables without a value.",
	Evidence: "https://github.com/kubernetes-sigs/yaml/blob/v1.6.0/yaml.go",
	Check:    checkDuplicates,
}

func checkDuplicates(p *rule.Pass) {
	for d := range p.Set.Documents() {
		joined := false
		for _, duplicate := range d.Duplicates {
			key, atTop := duplicate.Repeat, duplicate.Mapping == d.Root
			if atTop && !joined && (key.Value == "kind" || key.Value == "apiVersion") {
				joined = true
				p.Report(rule.Finding{
					At: d.At(key), Message: "a second " + key.Value + " shows that two documents ran together",
					Detail: "They are read as one, and the first object is never created.",
					Fix:    "put --- on a line of its own between them",
				})
			}
		}
		for _, duplicate := range d.Duplicates {
			if key := duplicate.Repeat; !d.IsMadeUp(key) && (!joined || duplicate.Mapping != d.Root) {
				p.Report(rule.Finding{
					At: d.At(key), Possible: true, Message: fmt.Sprintf("the key %q is repeated", d.Show(key)),
					Detail: "The last value wins, and the other is lost.", Fix: "remove one of them",
				})
			}
		}
	}
}
