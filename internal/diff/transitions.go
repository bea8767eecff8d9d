package diff

import (
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/kube/cel"
	"github.com/compatctl/compatctl/internal/kube/crds"
	"github.com/compatctl/compatctl/internal/kube/immutable"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// definition is a CRD with rules on updates.
type definition struct {
	*crds.CRD

	document *artifact.Document
	row      *immutable.Field // says which servers enforce the rules
}

// definitionsOf returns, by GROUP/KIND, the CRDs with rules on updates that hold once a release is applied:
// its own, or else those that were given beside it.
func definitionsOf(r *release) map[string]*definition {
	server := r.Client(kube.Client)
	if server == nil {
		return nil
	}
	var objects []*artifact.Object
	for _, m := range r.all {
		objects = append(objects, m.object)
	}
	if r.CRDs != nil {
		objects = slices.AppendSeq(objects, r.CRDs.Objects())
	}
	row := &immutable.Field{Versions: server.With(crds.ChecksRules)}
	found := map[string]*definition{}
	for _, o := range objects {
		name := o.Node.Text("spec", "group") + "/" + o.Node.Text("spec", "names", "kind")
		if _, known := found[name]; o.Kind != crdKind || known {
			continue
		}
		found[name] = nil
		if strings.Contains(o.Document.Text, "oldSelf") {
			found[name] = &definition{document: o.Document, row: row, CRD: &crds.CRD{Node: o.Node}}
		}
	}
	return found
}

// compareTransitions evaluates a CRD's rules with oldSelf, such as self == oldSelf, for a custom resource.
func (c *comparison) compareTransitions(p *pair) {
	group, version, _ := strings.Cut(p.object.APIVersion, "/")
	crd := c.definitions[group+"/"+p.object.Kind]
	// Between two API versions a webhook may convert the object in any way.
	if crd == nil || p.old.APIVersion != p.object.APIVersion || !p.isUpdated() {
		return
	}
	if crd.Versions == nil {
		crd.CRD = crds.Read(crd.Node)
	}
	served := crd.Served(version)
	if served == nil || served.Root == nil {
		return
	}
	nodes := nodeFacts{}
	nodes.add(p.old.Document, p.old.Node, false)
	nodes.add(p.object.Document, p.object.Node, true)
	updated := p.object.Node
	if p.live != nil && p.update == artifact.Patched {
		updated = mergePatch(p.old.Node, updated, p.live.LastApplied)
	}
	for _, v := range cel.Transitions(served.Root, p.old.Node, updated, nodes.isDummy) {
		change := Change{
			Kind: TransitionRefused, Subject: title(p.object), Immutable: crd.row, Unless: p.unless(), At: p.object.At("kind"),
			Field: v.Path.Text("the object", func(key *yamldoc.Node) string { return nodes.show(p.object.Document, key) }),
			To:    crd.document.Show(v.Rule),
		}
		if v.Message != nil {
			change.To = crd.document.Show(v.Message)
		}
		if nodes[v.Node].isNew {
			change.At = atOwnFile(p.object, v.Node)
		}
		if p.live != nil && v.Node.Kind != yamldoc.Scalar && !breaksSameRule(served.Root, p, v, nodes) {
			change.Unless = "the cluster fills in or rewrites that value"
		}
		change.Doubtful = change.Unless != ""
		c.addFor(p, change)
	}
}

// breaksSameRule reports whether the step from the last apply breaks a rule too. If not, the difference
// may be one that an admission webhook has made, and will make again.
func breaksSameRule(root *crds.Schema, p *pair, violation cel.Violation, nodes nodeFacts) bool {
	return p.live.LastApplied != nil && slices.ContainsFunc(cel.Transitions(root, p.live.LastApplied, p.object.Node, nodes.isDummy),
		func(other cel.Violation) bool { return other.Rule == violation.Rule })
}

// mergePatch returns what a patch makes of a live custom resource: the new object, with the fields that
// only the cluster has and that the last apply did not set.
func mergePatch(live, sent, applied *yamldoc.Node) *yamldoc.Node {
	if live.Type() != yamldoc.Object || sent.Type() != yamldoc.Object {
		return sent
	}
	var entries []*yamldoc.Node
	for key, value := range sent.Entries() {
		entries = append(entries, key, mergePatch(live.Get(key.Value), value, applied.Get(key.Value)))
	}
	for key, value := range live.Entries() {
		if sent.Get(key.Value) == nil && applied.Get(key.Value) == nil {
			entries = append(entries, key, value)
		}
	}
	return (&yamldoc.Node{Kind: yamldoc.Mapping, Offset: sent.Offset}).WithEntries(entries...)
}

// nodeFacts says what is known of the nodes of two documents, for code that is given nodes of both.
type nodeFacts map[*yamldoc.Node]struct{ isNew, isDummy bool }

func (f nodeFacts) add(d *artifact.Document, n *yamldoc.Node, isNew bool) {
	facts := f[n]
	facts.isNew = isNew
	facts.isDummy = n.Kind == yamldoc.Scalar && d.HasDummyValue(n)
	f[n] = facts
	for child := range n.Children() {
		f.add(d, child, isNew)
	}
}

func (f nodeFacts) isDummy(n *yamldoc.Node) bool { return f[n].isDummy }

func (f nodeFacts) show(d *artifact.Document, key *yamldoc.Node) string {
	if f[key].isNew {
		return d.Show(key)
	}
	return artifact.Shorten(key.Value)
}
