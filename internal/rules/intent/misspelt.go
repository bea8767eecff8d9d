package intent

import (
	"path/filepath"
	"strings"

	"github.com/compatctl/compatctl/internal/rule"
)

var misspelt = &rule.Rule{
	ID:      "variable-misspelt",
	Summary: "A name that looks like a typo of another variable, or of the key that it fills",
	Breaks: "Users set the name that the documentation or the other flavors have. A misspelt variable with a default silently ignores their value, " +
		"as `EXP_CLUSTER_RESOURSE_SET` did in Cluster API v0.3.7; without a default, clusterctl stops and asks for it.",
	Fix: "Correct the name. If it has been released, keep it as a fallback: `${RIGHT:=${WRONG}}`.",
	Limitations: "It has no dictionary, and compares only the files of one folder. It passes over differences that are usually meant: " +
		"a digit, a plural, the first letter of a word, an abbreviation without vowels, or a very short word.",
	Evidence: "https://github.com/kubernetes-sigs/cluster-api/pull/3341",
	Check: func(p *rule.Pass) {
		byFolder := map[string][]use{}
		for outer := range uses(p) {
			folder := filepath.Dir(outer.file.Path)
			for i, placeholder := range withNested(outer.Placeholder) {
				// ${RIGHT:=${WRONG}} keeps a released typo working.
				if i == 0 || len(typoPairs([]string{outer.Name, placeholder.Name})) == 0 {
					byFolder[folder] = append(byFolder[folder], use{placeholder, outer.file})
				}
			}
		}
		for _, all := range byFolder {
			checkSpelling(p, all)
		}
	},
}

// typo is the name that was probably meant, and the key or variable that suggests it.
type typo struct{ meant, from string }

func checkSpelling(p *rule.Pass, all []use) {
	var names []string
	count, typos, confirmed := map[string]int{}, map[string]typo{}, map[string]bool{}
	for _, u := range all {
		count[u.Name]++
		if count[u.Name] == 1 {
			names = append(names, u.Name)
		}
		key := keyBefore(u.file.Source, u.Start)
		if meant, fits := spellingBy(key, u.Name); fits {
			confirmed[u.Name] = true
		} else if meant != "" {
			typos[u.Name] = typo{meant, "its key " + key}
		}
	}
	for _, pair := range typoPairs(names) {
		a, b := pair[0], pair[1]
		if typos[a].meant == b || typos[b].meant == a || confirmed[a] && confirmed[b] {
			continue
		}
		// The spelling that matches a key is taken as right, else the more common one. In a tie both are reported.
		for _, name := range [][2]string{{a, b}, {b, a}} {
			if wrong, right := name[0], name[1]; !confirmed[wrong] && (confirmed[right] || count[wrong] <= count[right]) {
				typos[wrong] = typo{right, "the variable " + right}
			}
		}
	}
	for _, u := range all {
		if s, found := typos[u.Name]; found && !confirmed[u.Name] && u.isLive() {
			u.warn(p, u.Name+" looks like a typo of "+s.from, "A value that users give under the right name is not used here.", "write "+s.meant+" if that is meant")
		}
	}
}

// keyBefore returns the key of the value that starts at offset: that of "key: ", "--key=" or "Key=",
// or for "value: " the name on the line above. It returns "" if there is none.
func keyBefore(source string, offset int) string {
	before := strings.TrimRight(source[max(0, offset-256):offset], `"'\ `)
	if !strings.HasSuffix(before, ":") && !strings.HasSuffix(before, "=") {
		return ""
	}
	rest, key := cutLastWord(before[:len(before)-1])
	if key != "value" {
		return key
	}
	if rest, name := cutLastWord(strings.TrimSpace(rest)); strings.HasSuffix(strings.TrimRight(rest, `"' `), "name:") {
		return name
	}
	return ""
}

func cutLastWord(text string) (rest, word string) {
	text = strings.TrimRight(text, `"'\ `)
	rest = strings.TrimRightFunc(text, func(r rune) bool { return r == '-' || r == '_' || isLetter(r) || isDigit(r) })
	return rest, strings.TrimLeft(text[len(rest):], "-")
}
