package helm

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

var invalid = &rule.Rule{
	ID:      "helm-chart-invalid",
	Summary: "A chart that no Helm can load",
	Breaks: "Helm stops before it reads a template: at a `Chart.yaml` or `values.yaml` that is broken or incomplete, at an entry of " +
		"`charts/` that is no chart, and at `**` in `.helmignore`. That holds for a subchart too, even if it is switched off.",
	Fix:         "Correct the marked place.",
	Limitations: "`Chart.lock` is not read. What `values.schema.json` says is left to `helm-schema`.",
	Evidence:    source + "pkg/chart/loader/load.go",
	Check:       eachChart(checkLoadable),
}

func (p *pass) refuse(at artifact.Location, message, fix string) {
	p.Report(rule.Finding{At: at, Message: message, Detail: "Helm cannot load the chart.", Fix: fix})
}

func checkLoadable(p *pass) {
	p.checkIgnoreFile()
	if n := p.top.Field("type"); p.Set.Install != nil && n.Text() == "library" {
		p.refuse(p.top.Metadata.At(n), "a library chart cannot be installed", "install a chart that depends on it")
	}
	for chart := range p.top.All() {
		if p.isMapping(chart.Metadata) {
			p.checkMetadata(chart)
		}
		if chart.Requirements != nil {
			p.isMapping(chart.Requirements)
		}
		if len(chart.Values) > 0 {
			p.isMapping(chart.Values[0])
		}
		for _, path := range chart.Strays {
			p.refuse(artifact.AtPath(path), "Helm takes this for a subchart, and it has no Chart.yaml", "remove it, or start its name with _")
		}
		p.checkSchema(chart)
	}
}

// whyNoMapping returns the fault of a document that is neither empty nor a mapping.
func whyNoMapping(d *artifact.Document) (at artifact.Location, message string) {
	switch {
	case d.Fault != nil:
		return d.AtText(d.Fault.Offset, d.Fault.Offset), "invalid YAML: " + d.Fault.Message
	case d.Root != nil && d.Root.Kind != yamldoc.Mapping:
		return d.At(nil), "the document is not a mapping"
	}
	return at, ""
}

// isMapping reports a document that is not.
func (p *pass) isMapping(d *artifact.Document) bool {
	at, message := whyNoMapping(d)
	if message != "" {
		p.refuse(at, message, "correct the YAML")
	}
	return message == ""
}

var aliasPattern = regexp.MustCompile(`^[\w-]*$`)

func (p *pass) checkMetadata(chart *helm.Chart) {
	d := chart.Metadata
	for _, key := range []string{"name", "version"} {
		if n := chart.Field(key); n.Text() == "" && (n == nil || n.Kind == yamldoc.Scalar) {
			p.refuse(d.AtText(0, 0), "Chart.yaml has no "+key, "add it")
		}
	}
	p.checkShape(d, "Chart.yaml", d.Root, chartShape())
	if chart.Requirements != nil && chart.Requirements.Root.Type() == yamldoc.Object {
		p.checkShape(chart.Requirements, "requirements.yaml", chart.Requirements.Root, requirementsShape())
	}
	if n := chart.Field("type"); !slices.Contains([]string{"", "application", "library"}, n.Text()) {
		p.refuse(d.At(n), fmt.Sprintf("%q is not a type of chart", d.Show(n)), "write application or library")
	}
	for _, dependency := range chart.Dependencies() {
		if dependency.Node.Type() == yamldoc.Null {
			p.refuse(dependency.At(), "the dependency is empty", "write its name, version and repository as keys")
		}
		if n := helm.ChartField(dependency.Node, "alias"); !aliasPattern.MatchString(n.Text()) {
			p.refuse(dependency.Document.At(n), "the alias has a character that Helm refuses", "use letters, digits, - and _")
		}
	}
}

func (p *pass) checkIgnoreFile() {
	file := p.top.IgnoreFile
	if file == nil {
		return
	}
	for _, pattern := range p.top.Ignore.Invalid {
		p.refuse(file.At(pattern.Start, pattern.End), "Helm cannot read this pattern", "write it without ** and with balanced brackets")
	}
	if pattern := p.top.Ignore.Ignores("Chart.yaml"); pattern != nil {
		fix := "narrow the pattern"
		if pattern.Negated {
			fix = "remove the line: to Helm, ! leaves out all that the pattern does not match"
		}
		p.refuse(file.At(pattern.Start, pattern.End), "this pattern leaves out Chart.yaml", fix)
	}
}

func (p *pass) checkSchema(chart *helm.Chart) {
	const detail = "Helm refuses all values, unless it is told to skip the schema."
	if chart.Schema != nil && chart.Schema.Encoding == yamldoc.UTF16 {
		p.report(chart, rule.Finding{
			At: chart.Schema.At(0, 0), Possible: p.Set.Install != nil, Message: "the schema is saved as UTF-16", Detail: detail, Fix: "save it as UTF-8",
		})
		return
	}
	if chart.Schema == nil || chart.Schema.Source == "" || json.Valid([]byte(chart.Schema.Source)) {
		return
	}
	// A decoder stops after the first value, as some versions of Helm do.
	err := json.NewDecoder(strings.NewReader(chart.Schema.Source)).Decode(new(json.RawMessage))
	at := len(chart.Schema.Source)
	if fault, is := errors.AsType[*json.SyntaxError](err); is {
		at = max(0, int(fault.Offset)-1)
	}
	p.report(chart, rule.Finding{
		At: chart.Schema.At(at, at), Possible: err == nil || p.Set.Install != nil, Message: "the schema is not valid JSON",
		Detail: detail, Fix: "correct the JSON",
	})
}
