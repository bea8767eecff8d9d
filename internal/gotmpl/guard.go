package gotmpl

import (
	"strings"
	"text/template/parse"
)

// sectionFields is how many of its fields a top-level "with" must read to count as the addon's own settings.
const sectionFields = 5

// guards returns the branches that are true whenever the file is used at all: those without an else that
// hold all its content, and each top-level "with" that opens the section of settings which the file is about.
func (t *Template) guards() map[*parse.BranchNode]bool {
	guards := map[*parse.BranchNode]bool{}
	for b := soleBranch(t.Root.Root); b != nil; b = soleBranch(b.List) {
		guards[b] = true
	}
	for _, node := range t.Root.Root.Nodes {
		if with, is := node.(*parse.WithNode); is && with.ElseList == nil && fieldsRead(with.List) >= sectionFields {
			guards[&with.BranchNode] = true
		}
	}
	return guards
}

func soleBranch(list *parse.ListNode) *parse.BranchNode {
	var sole *parse.BranchNode
	for _, node := range list.Nodes {
		switch b := BranchOf(node); {
		case b != nil && b.ElseList == nil && sole == nil:
			sole = b
		case hasContent(node):
			return nil
		}
	}
	return sole
}

// hasContent reports whether a node prints more than YAML comments and separators.
func hasContent(node parse.Node) bool {
	switch n := node.(type) {
	case *parse.ActionNode:
		return len(n.Pipe.Decl) == 0
	case *parse.TextNode:
		for line := range strings.Lines(string(n.Text)) {
			if line = strings.TrimSpace(line); line != "" && line != "---" && line[0] != '#' {
				return true
			}
		}
		return false
	}
	return true
}

func fieldsRead(list *parse.ListNode) int {
	names := map[string]bool{}
	Walk(list, func(node parse.Node) bool {
		if field, is := node.(*parse.FieldNode); is {
			names[field.Ident[0]] = true
		}
		return len(names) < sectionFields
	})
	return len(names)
}
