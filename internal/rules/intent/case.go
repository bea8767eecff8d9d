package intent

import (
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
)

var mixedCase = &rule.Rule{
	ID:      "variable-case",
	Summary: "A name with lower-case letters, which the environment cannot set as it is written",
	Breaks: "clusterctl turns a name to upper case before it looks in the environment. Users who export `enableFoo` " +
		"silently get the default, or are told that the variable is not set.",
	Fix:         "Write the name in upper case. If it is meant for a script, write `$${name}`.",
	Limitations: "It does not know whether users are told to use clusterctl's configuration file, where case does not matter.",
	Evidence:    "https://github.com/kubernetes-sigs/cluster-api/issues/8097",
	Check:       checkCase,
}

func checkCase(p *rule.Pass) {
	type named struct {
		file *artifact.File
		name string
	}
	reported := map[named]bool{}
	for outer := range uses(p) {
		for _, placeholder := range withNested(outer.Placeholder) {
			u, upper := use{placeholder, outer.file}, strings.ToUpper(placeholder.Name)
			if u.Name == upper || reported[named{u.file, u.Name}] || !outer.isLive() {
				continue
			}
			reported[named{u.file, u.Name}] = true
			fix := "write the name in upper case"
			if outer.place().InScript() {
				fix += ", or $${…} if it is meant for the script"
			}
			u.warn(p, "the environment cannot set "+u.Name+": the client looks for "+upper,
				"A value that is exported under the name as it is written is ignored.", fix)
		}
	}
}
