package intent

import (
	"regexp"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/rule"
)

var bareVariable = &rule.Rule{
	ID:          "default-bare-variable",
	Summary:     "A `$NAME` without braces inside a default, which is never expanded",
	Breaks:      "clusterctl expands only `${…}`. Users who do not set the outer variable get the text `$NAME`, for example as the name of a cloud network.",
	Fix:         "Write `${OUTER:=${NAME}-suffix}`.",
	Limitations: "In a script, or in lower case, it reports only a name that the file also uses as a variable.",
	Evidence:    "https://github.com/kubernetes-sigs/cluster-api-provider-azure/commit/5dafe9d4e2b6",
	Check: func(p *rule.Pass) {
		for u := range uses(p) {
			if name := bareName(u); name != "" && u.isLive() {
				u.warn(p, "$"+name+" in "+u.text()+" is not expanded",
					"Users who leave the variable unset get that text, dollar sign included.", "put braces round the name")
			}
		}
	},
}

var bareReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[^$])\$([A-Za-z_]\w+)`) })

// bareName returns the first name in a default that seems meant as a variable, or "".
func bareName(u use) string {
	for _, placeholder := range withNested(u.Placeholder) {
		for _, arg := range placeholder.Args {
			if !placeholder.GivesDefault() || !strings.Contains(arg.Text, "$") {
				continue
			}
			for _, match := range bareReference().FindAllStringSubmatch(arg.Text, -1) {
				if name := match[1]; u.file.Template.Variable(name) != nil || name == strings.ToUpper(name) && !u.place().InScript() {
					return name
				}
			}
		}
	}
	return ""
}
