package diff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/kube/immutable"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// compareImmutable reports the fields that the API server will not let the update change.
func (c *comparison) compareImmutable(p *pair) {
	if !immutable.Covers(p.object.APIVersion, p.object.Kind) || !p.isUpdated() {
		return
	}
	update := immutable.Update{
		Old: immutable.Object{Node: p.old.Node, Unknown: p.old.Document.HasDummyValue},
		New: immutable.Object{Node: p.object.Node, Unknown: p.object.Document.HasDummyValue},
	}
	if p.live != nil {
		update.Live, update.LastApplied = true, p.live.LastApplied
		update.Overwrite = p.update == artifact.Overwritten
	}
	for _, v := range immutable.Check(update) {
		change := Change{
			Kind: ImmutableChanged, Subject: title(p.object), Field: v.Path, Immutable: v.Field,
			To: p.describe(v), At: atOwnFile(p.object, v.Differences[0].At), Unless: p.unless(),
		}
		if v.Path == "spec.selector" && p.object.Kind != "Job" {
			change.Kind = SelectorChanged
			change.To = p.describeSelector()
		}
		if v.Possible && change.Unless == "" {
			change.Unless = v.Field.Unless
			if change.Unless == "" {
				change.Unless = "the cluster fills in or rewrites that value"
			}
		}
		change.Doubtful = change.Unless != ""
		c.addFor(p, change)
	}
}

// atOwnFile points at a node. If a named template from another file printed it, it points at the nearest key above it
// that the object's own file has, since many objects share such a template.
func atOwnFile(o *artifact.Object, target *yamldoc.Node) artifact.Location {
	d := o.Document
	for _, n := range append([]*yamldoc.Node{target}, keysAbove(o.Node, target)...) {
		if at := d.At(n); at.File == d.File {
			return at
		}
	}
	return d.At(target)
}

// keysAbove returns the keys that lead from a node to a target below it, the nearest first.
// It is nil if the target is not there.
func keysAbove(n, target *yamldoc.Node) []*yamldoc.Node {
	if n == target {
		return []*yamldoc.Node{}
	}
	for key, value := range n.Entries() {
		if keys := keysAbove(value, target); keys != nil || key == target {
			return append(keys, key)
		}
	}
	for _, item := range n.Items() {
		if keys := keysAbove(item, target); keys != nil {
			return keys
		}
	}
	return nil
}

// isUpdated reports whether the server will compare the two objects.
func (p *pair) isUpdated() bool {
	if p.update == artifact.Recreated || p.update == artifact.Untouched {
		return false
	}
	// A command line says who applies the object. Otherwise an annotation shows who is meant to.
	if p.byHelm {
		return annotation(p.object, helmHook) == "" && annotation(p.old, helmHook) == ""
	}
	return p.live != nil || !asksForRecreation(p.object) && !isHook(p.old)
}

const helmHook = "helm.sh/hook"

func annotation(o *artifact.Object, name string) string {
	return o.Node.Text("metadata", "annotations", name)
}

func isHook(o *artifact.Object) bool {
	return annotation(o, helmHook) != "" || annotation(o, "argocd.argoproj.io/hook") != ""
}

func asksForRecreation(o *artifact.Object) bool {
	const fluxForce = "kustomize.toolkit.fluxcd.io/force"
	return isHook(o) || strings.Contains(annotation(o, "argocd.argoproj.io/sync-options"), "Force=true") ||
		strings.EqualFold(annotation(o, fluxForce), "enabled") || strings.EqualFold(o.Node.Text("metadata", "labels", fluxForce), "enabled")
}

// unless says when an update that changes an immutable field succeeds after all, or returns "".
func (p *pair) unless() string {
	from, to := p.old.Document, p.object.Document
	switch {
	case to.ReadsCluster:
		return "the template's lookup finds what keeps that value as it is"
	case p.live != nil && len(to.Emptied) == 0:
		return ""
	case p.old.Kind == "Job" && p.old.Node.Get("spec", "ttlSecondsAfterFinished").Type() != yamldoc.Null:
		return "the Job has deleted itself by then, through ttlSecondsAfterFinished"
	case asksForRecreation(p.object):
		return "a GitOps tool applies it, which an annotation tells to create it again"
	case to.File.Role == capi.Components && p.object.Kind != crdKind:
		return "clusterctl upgrade applies it, which deletes the object first"
	case from.File.HasBranches() || to.File.HasBranches():
		return "the template's conditions keep that value as it is"
	case len(from.Emptied) > 0 || len(to.Emptied) > 0:
		return "a value that is not known makes up the difference"
	case p.guessed:
		return "the two objects go to different clusters"
	}
	return ""
}

// describe says how a field changes, in words that follow its path. It quotes no live value, and no Secret's data.
func (p *pair) describe(v immutable.Violation) string {
	d := v.Differences[0]
	from, to := showSide(p.old.Document, d.Old), showSide(p.object.Document, d.New)
	var text string
	switch isData := strings.HasSuffix(strings.ToLower(v.Path), "data"); {
	case d.New == immutable.Side{}:
		text = "is removed"
	case d.Old == immutable.Side{}:
		text = "is added"
	case p.live != nil && (isData || to == ""):
		text = "differs from the cluster's"
	case p.live != nil:
		text = "is " + to + ", which differs from the cluster's"
	case isData || from == "" || to == "" || from == to:
		text = "changes"
	default:
		text = "changes from " + from + " to " + to
	}
	if more := len(v.Differences) - 1; more > 0 {
		text += ", with " + strconv.Itoa(more) + " more in " + v.Path
	}
	return p.showPath(d) + " " + text
}

// showPath returns the path of a difference. A key in it may be a supplied value, and is then left out.
func (p *pair) showPath(d immutable.Difference) string {
	for _, side := range []struct {
		object *artifact.Object
		isLive bool
	}{{p.object, false}, {p.old, p.live != nil}} {
		if key := suppliedKey(side.object.Document, side.object.Node, d.Path); key != "" && !side.isLive {
			shown, _, _ := strings.Cut(d.Path, "."+key)
			return shown + ".…"
		}
	}
	return artifact.Shorten(d.Path)
}

// suppliedKey returns a key that a path holds and that the author did not write, or "".
func suppliedKey(d *artifact.Document, n *yamldoc.Node, path string) string {
	for key := range n.Entries() {
		if key.Value != "" && strings.Contains(path, "."+key.Value) && d.Show(key) != artifact.Shorten(key.Value) {
			return key.Value
		}
	}
	for child := range n.Children() {
		if key := suppliedKey(d, child, path); key != "" {
			return key
		}
	}
	return ""
}

// showSide returns "" for a list or a mapping.
func showSide(d *artifact.Document, s immutable.Side) string {
	switch {
	case s.Node == nil:
		return s.Default + " (the default)"
	case s.Node.Kind != yamldoc.Scalar:
		return ""
	case s.Node.Value == "":
		return `""`
	}
	return d.Show(s.Node)
}

func (p *pair) describeSelector() string {
	if p.live != nil {
		return "is " + selector(p.object) + ", which differs from the cluster's"
	}
	from, to := selector(p.old), selector(p.object)
	if from == to { // a supplied value is shown as the template or variable that printed it
		return "changes, because " + to + " now gives another value"
	}
	return "changes from " + from + " to " + to
}

// selector returns a workload's selector as kubectl prints it. The old APIs take a missing one from the pod's labels.
func selector(o *artifact.Object) string {
	show := o.Document.Show
	stated := o.Node.Get("spec", "selector")
	labels := stated.Get("matchLabels")
	if stated == nil {
		labels = o.Node.Get("spec", "template", "metadata", "labels")
	}
	var terms []string
	for key, value := range labels.Entries() {
		terms = append(terms, show(key)+"="+show(value))
	}
	slices.Sort(terms)
	terms = slices.Compact(terms)
	for _, expression := range stated.Get("matchExpressions").Items() {
		var values []string
		for _, value := range expression.Get("values").Items() {
			values = append(values, show(value))
		}
		terms = append(terms, show(expression.Get("key"))+" "+show(expression.Get("operator"))+" ("+strings.Join(values, ",")+")")
	}
	return strings.Join(terms, ",")
}

func title(o *artifact.Object) string { return o.Kind + " " + o.Show("metadata", "name") }
