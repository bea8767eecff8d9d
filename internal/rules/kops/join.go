package kops

import (
	"text/template/parse"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/kops"
	"github.com/compatctl/compatctl/internal/rule"
)

var templateJoin = &rule.Rule{
	ID:          "template-join-order",
	Summary:     "A call of `join` whose argument order is wrong for some kops versions",
	Breaks:      "In addon templates `join` took the list first, and now takes the separator first. The wrong order stops kops when the call is reached.",
	Fix:         "Swap the arguments, or write the list out with `range`, which works in every version.",
	Limitations: "It needs the separator to be a literal string. The call may never be reached, so this is a warning.",
	Evidence:    source + "upup/pkg/fi/cloudup/template_functions.go",
	Check: func(p *rule.Pass) {
		client := p.Set.Client(kops.Client)
		for f, t := range templates(p.Set) {
			if client == nil || t.Toolbox {
				continue
			}
			t.Walk(func(node parse.Node) bool {
				if call, is := node.(*parse.CommandNode); is && isJoin(call) {
					reportJoin(p, f, call, rule.Needs(client, "addon.join-separator-first"))
				}
				return true
			})
		}
	},
}

func isJoin(call *parse.CommandNode) bool {
	function, named := call.Args[0].(*parse.IdentifierNode)
	return named && function.Ident == "join" && len(call.Args) > 1
}

func reportJoin(p *rule.Pass, f *artifact.File, call *parse.CommandNode, need *rule.Need) {
	message := "wants the list first in join"
	switch {
	case call.Args[1].Type() == parse.NodeString:
	case call.Args[len(call.Args)-1].Type() == parse.NodeString:
		message = "wants the separator first in join"
		need.Works = need.Works.Complement()
	default:
		return
	}
	p.Report(rule.Finding{
		At: f.At(int(call.Pos), int(call.Pos)+len("join")), Need: need, Possible: true, Message: message,
		Detail: "kops stops when it reaches the call.", Fix: "swap the arguments, or write the list out with range",
	})
}
