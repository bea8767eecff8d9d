package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var userInfo = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://)[^\s"]+@([^\s@"]*)`) })

// URLs masks the user and password of each URL in a message, also in one that does not parse.
func URLs(message string) string {
	if !strings.Contains(message, "@") {
		return message
	}
	return userInfo().ReplaceAllStringFunc(message, func(url string) string {
		at := strings.LastIndexByte(url, '@')
		// In HOST/PATH@VERSION, and in HOST:PORT/PATH@VERSION, the @ follows no credentials.
		host, _, hasPath := strings.Cut(url[len("://"):at], "/")
		_, port, _ := strings.Cut(host[strings.LastIndexByte(host, ']')+1:], ":")
		if hasPath && !strings.Contains(host, "@") && strings.Trim(port, "0123456789") == "" {
			return url
		}
		return "://" + Mask + url[at:]
	})
}

// Arguments masks, in an error message, the values that a command line gave in a place where they were not understood:
// after a flag with one dash, as in -token=x, and in an assignment, as in TOKEN=x or --set A=x.
// It masks a value only where it follows "=" or stands in quotes, so that a short one cannot garble the message.
func Arguments(message string, args []string) string {
	var values []string
	for _, arg := range args {
		name, value, assigns := strings.Cut(arg, "=")
		if strings.HasPrefix(name, "--") {
			name, value, assigns = strings.Cut(value, "=")
		}
		if assigns && value != "" && name != "" && !strings.ContainsFunc(name, isNotInPath) {
			values = append(values, value)
		}
	}
	slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) })
	for _, value := range values {
		escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`).Replace(value)
		for _, form := range []string{value, escaped} {
			message = strings.ReplaceAll(message, "="+form, "="+Mask)
			message = strings.ReplaceAll(message, `"`+form+`"`, `"`+Mask+`"`)
		}
	}
	return message
}

// isNotInPath is isNotInKey for the path of a value, which may hold an index.
func isNotInPath(r rune) bool { return isNotInKey(r) && r != '[' && r != ']' }
