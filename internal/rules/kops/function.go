package kops

import (
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/format/kops"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/text/suggest"
	"github.com/compatctl/compatctl/matrix"
)

var templateFunction = &rule.Rule{
	ID:      "template-function",
	Summary: "A template function that some kops does not have",
	Breaks: "The template does not parse, even if the call is in a branch that is never taken. Addon templates get a short list of " +
		"kops' own functions and almost none of Sprig's. `kops toolbox template` gets all of Sprig and none of that list.",
	Fix: "Use a function that every supported version has, such as `printf \"%q\"` for `quote` and `or` for `default`.",
	Limitations: "It does not check arguments or field names. Functions that kops adds only for one kind of cluster, " +
		"such as Calico's, count as present.",
	Evidence: source + "upup/pkg/fi/cloudup/template_functions.go",
	Check:    checkFunctions,
}

const (
	addonFunctions   = "addon.func."
	toolboxFunctions = "toolbox.func."
)

func checkFunctions(p *rule.Pass) {
	client := p.Set.Client(kops.Client)
	if client == nil {
		return
	}
	for f, t := range templates(p.Set) {
		prefix, context := addonFunctions, "addon templates"
		if t.Toolbox {
			prefix, context = toolboxFunctions, "kops toolbox template"
			p.Report(rule.Finding{
				At: f.At(0, 0), Need: rule.Needs(client, "toolbox.template"),
				Message: "has no command kops toolbox template", Fix: "expand the file with a newer kops",
			})
		}
		names := sync.OnceValue(func() []string { return functionNames(client, prefix) })
		for _, function := range t.Functions {
			if gotmpl.IsBuiltin(function.Name) {
				continue
			}
			p.Report(rule.Finding{
				At: f.At(function.Start, function.End), Need: rule.Needs(client, prefix+function.Name),
				Message: "has no function " + function.Name + " for " + context,
				Detail:  "The template does not parse, whichever branch holds the call.", Fix: functionFix(client, prefix, function.Name, names),
			})
		}
	}
}

func functionFix(client *matrix.Client, prefix, name string, names func() []string) string {
	switch {
	case !client.With(prefix + name).IsEmpty():
		return "write it without " + name
	case !client.With(toolboxFunctions + name).IsEmpty():
		return "use Go's own functions, such as printf and or; only kops toolbox template has " + name
	case !client.With(addonFunctions + name).IsEmpty():
		return "pass the value in with --values; only addon templates have " + name
	}
	return "use a function that kops has" + suggest.Hint(name, names())
}

func functionNames(client *matrix.Client, prefix string) []string {
	names := gotmpl.Builtins()
	for _, capability := range client.Capabilities(prefix) {
		names = append(names, strings.TrimPrefix(capability, prefix))
	}
	return names
}
