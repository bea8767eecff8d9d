package gotmpl

import (
	"slices"
	"strings"
	"text/template/parse"
)

// sectionFields is how many of its fields a top-level "with" must read to count as the addon's own settings.
const sectionFields = 5

// guards returns the branches that are true whenever the file is used at all: those that hold all its content,
// and each top-level "with" that opens the section of settings which the file is about.
func (t *Template) guards() map[*parse.BranchNode]bool {
	guards := map[*parse.BranchNode]bool{}
	for around := enclosing(t.Root.Root); len(around) > 0; around = enclosing(around[0].List) {
		for _, b := range around {
			guards[b] = true
		}
		if len(around) > 1 {
			break
		}
	}
	for _, node := range t.Root.Root.Nodes {
		if with, is := node.(*parse.WithNode); is && with.ElseList == nil && fieldsRead(with.List) >= sectionFields {
			guards[&with.BranchNode] = true
		}
	}
	return guards
}

// enclosing returns the branches of a list if they have one condition, and the list has no content without it.
func enclosing(list *parse.ListNode) []*parse.BranchNode {
	var branches []*parse.BranchNode
	for _, node := range list.Nodes {
		switch b := branchOf(node); {
		case !hasContent(node):
		case b == nil || b.ElseList != nil && slices.ContainsFunc(b.ElseList.Nodes, hasContent),
			len(branches) > 0 && b.Pipe.String() != branches[0].Pipe.String():
			return nil
		default:
			branches = append(branches, b)
		}
	}
	return branches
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
