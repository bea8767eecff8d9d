package content

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/kube/fieldtype"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/text/redact"
)

var fieldType = &rule.Rule{
	ID:      "field-type",
	Summary: "A value that has the wrong type for its field once it is expanded",
	Breaks: "YAML gives a value its type after substitution: `${PORT:=6443}` is an integer, `yes` and `on` are booleans, and `true,` is a string. " +
		"The client or the API server refuses the object, often after the objects before it were applied.",
	Fix: "Quote a value that must be a string, and take the quotes off one that must not be. " +
		"Where kustomize strips the quotes around a placeholder, put them in its default: `${PORT:=\"6443\"}`.",
	Limitations: "It knows built-in kinds, every object's `metadata`, and the CRDs among the files or under `--crds`; it lists other kinds as not checked. " +
		"A variable without a value never fails: give values with `--set`. Other rules look for unknown and missing fields, " +
		"enums and patterns. It does not look into manifests that are kept in a string. " +
		"An API version that the data lacks is judged by another version of the kind, with warnings.",
	Evidence: "https://github.com/kubernetes-sigs/cluster-api-provider-azure/commit/e67160cdb190",
	Check:    checkFieldTypes,
}

func checkFieldTypes(p *rule.Pass) {
	kinds := newKinds(p.Set)
	for o := range p.Set.Objects() {
		if o.APIVersion == "" || o.Kind == "" {
			continue
		}
		types, exact := kinds.typesOf(o)
		for _, m := range mismatchesWithAll(o, types) {
			if finding, counts := judgeMismatch(p.Set, o, m); counts {
				finding.Possible = finding.Possible || !exact && m.path[0].Value != "metadata"
				p.Report(finding)
			}
		}
	}
	kinds.reportUnknown(p)
}

// foreignPlaceholder matches what a tool that we do not replay may replace before the file is applied.
var foreignPlaceholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$[\w({]|\{\{|__\w+__|<[^<>]+>|%\w+%|@\w+@|^ENC\[`)
})

func judgeMismatch(set *artifact.Set, o *artifact.Object, m mismatch) (finding rule.Finding, counts bool) {
	d, n := o.Document, m.node
	if m.want == fieldtype.Integer32 && !fieldtype.Integer.Accepts(n) {
		m.want = fieldtype.Integer // it is no integer at all, so the message need not mention 32 bits
	}
	finding = rule.Finding{
		At: d.At(n), Fix: fixFor(d, m), Detail: "The client or the API server refuses the object.",
		Message: fmt.Sprintf("%s wants %s, but %s", m.field(d), m.want, describeValue(d, m)),
	}
	switch {
	case len(spansOf(d, n, srcmap.StandIn)) > 0:
		// The made-up value proves nothing, but the author's quotes make a string of any value.
		finding.Message = fmt.Sprintf("%s wants %s, but the quotes around %s make a string of any value", m.field(d), m.want, d.Show(n))
		finding.Possible = true
		return finding, isQuoted(n) && !m.want.TakesStrings() && d.Mapped.Origins(n.Offset, n.Offset+1) == srcmap.Literal
	case n.Kind != yamldoc.Scalar && d.Mapped.Origins(min(m.after, n.Offset), n.Offset)&srcmap.StandIn != 0:
		return finding, false
	case strings.Contains(n.Value, "${") && d.Origins(n) == srcmap.Literal:
		// The substitution rules report a placeholder that is left, except in an ordinary manifest for kubectl.
		return finding, d.File.Template == nil && set.Client(manifest.Kubectl) != nil && !capi.IsClusterAPI(d.File) ||
			d.File.Template != nil && len(d.File.Template.Errors) == 0
	}
	finding.Possible = m.unsure || d.File.Role == artifact.Manifest && d.Origins(n) == srcmap.Literal && foreignPlaceholder().MatchString(n.Value)
	return finding, true
}

func isQuoted(n *yamldoc.Node) bool {
	return n.Style == yamldoc.SingleQuoted || n.Style == yamldoc.DoubleQuoted
}

// describeValue says what the field holds, and who put it there.
func describeValue(d *artifact.Document, m mismatch) string {
	n, found := m.node, fieldtype.ShapeOf(m.node)
	verdict := "is " + string(found)
	if found == fieldtype.String && m.want.TakesStrings() || m.want == fieldtype.Integer32 {
		verdict = "cannot be read as such"
	}
	switch supplied := spansOf(d, n, srcmap.Supplied); {
	case len(supplied) > 0:
		return "with the value of " + supplied[0].Name + " it " + verdict
	case n.Kind != yamldoc.Scalar, m.want == fieldtype.Bytes: // the latter is often a credential
		return "this " + verdict
	case strings.Contains(d.Show(n), redact.Mask):
		return d.Show(n) + " " + verdict
	case d.Origins(n)&srcmap.Default != 0:
		return fmt.Sprintf("%s gives %s, which %s", d.At(n).Text(), d.Show(n), verdict)
	case found == fieldtype.String:
		return fmt.Sprintf("%q %s", d.Show(n), verdict)
	}
	return d.Show(n) + " " + verdict
}

func fixFor(d *artifact.Document, m mismatch) string {
	found := fieldtype.ShapeOf(m.node)
	switch isScalar := m.node.Kind == yamldoc.Scalar; {
	case m.want == fieldtype.Bytes && found == fieldtype.String:
		return "encode the value in base64; a Secret takes plain text under stringData"
	case !isScalar || m.want == fieldtype.Object || m.want == fieldtype.Array:
		return "write " + string(m.want) + ", and check the indentation"
	case m.want == fieldtype.String && d.Origins(m.node) == srcmap.Default:
		return "quote the placeholder, or its default where kustomize strips those quotes"
	case m.want == fieldtype.String && isSubstitutedAfterBuild(d, m.node):
		return `put the quotes into the variable's value, as in '"80"', since kustomize strips those round a placeholder`
	case m.want == fieldtype.String:
		return "put it in quotes"
	case isQuoted(m.node) && !m.want.TakesStrings():
		return "write " + string(m.want) + " without quotes"
	}
	return "give it " + string(m.want)
}

// isSubstitutedAfterBuild reports whether a variable's value went into what kustomize printed.
func isSubstitutedAfterBuild(d *artifact.Document, n *yamldoc.Node) bool {
	return d.File.IsGenerated() && d.Origins(n)&srcmap.Supplied != 0 && strings.Contains(d.At(n).InSource().Text(), "${")
}
