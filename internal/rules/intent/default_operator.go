package intent

import (
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/subst"
)

var shellOperator = &rule.Rule{
	ID:      "default-by-accident",
	Summary: "`${NAME:+text}` or `${NAME:?message}`, which act as defaults",
	Breaks: "clusterctl reads both as `:-`. So `:+` inserts its text when the variable is *not* set, the reverse of a shell, " +
		"and `:?` makes the variable optional and puts the error message into the object.",
	Fix:         "Write a plain `${NAME}` to require a variable. There is no conditional text: ask for the finished value, or offer another flavor.",
	Limitations: "It cannot tell whether a default was meant.",
	Evidence:    "https://github.com/drone/envsubst/blob/179042472c46/template.go",
	Check: func(p *rule.Pass) {
		for outer := range uses(p) {
			for _, placeholder := range withNested(outer.Placeholder) {
				switch u := (use{placeholder, outer.file}); {
				case !isShellOperator(placeholder) || !outer.isLive():
				case u.Operator == ":+":
					u.warn(p, u.text()+" inserts its text when the variable is not set",
						"That is the reverse of a shell. Users who set the variable get its value instead.", "ask for the finished value in a plain variable")
				default:
					u.warn(p, u.text()+" does not require the variable",
						"Users who do not set it see no error, and get the message as the value.", "write a plain ${NAME}")
				}
			}
		}
	},
}

func isShellOperator(p *subst.Placeholder) bool {
	return (p.Operator == ":+" || p.Operator == ":?") && len(p.Args) > 0
}
