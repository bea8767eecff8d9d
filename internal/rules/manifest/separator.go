package manifest

import (
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

var separator = &rule.Rule{
	ID:      "yaml-separator",
	Summary: "Text after `---`, which makes a client drop the next document",
	Breaks: "Kubernetes tools cut a file at `---` lines and read one document from each piece. Older ones do not cut at `--- # comment`, " +
		"so they drop the document after it and report success. Newer ones refuse any other text after `---`. " +
		"None reads a document that follows `...` without a `---`.",
	Fix:         "Put `---` on a line of its own, and the comment on the next.",
	Limitations: "For a comment it needs a client to judge: the files must be Cluster API's, or a client must be named.",
	Evidence:    splitter,
	Check:       checkSeparators,
}

const separatorComments = "yaml.separator-comments"

func checkSeparators(p *rule.Pass) {
	for _, f := range p.Set.Files {
		if !f.IsApplied() {
			continue
		}
		for _, documents := range f.Streams() {
			checkStream(p, documents)
		}
	}
}

func checkStream(p *rule.Pass, documents []*artifact.Document) {
	// followsDocument is set once the text since the last bare --- holds a document, even an empty one.
	// Older clients read only the first document of that text.
	followsDocument := false
	for _, d := range documents {
		if d.Separator == yamldoc.BareSeparator {
			followsDocument = false
		}
		reportSeparator(p, d, followsDocument)
		followsDocument = followsDocument || !d.IsEmpty() || d.Separator == yamldoc.CommentedSeparator || d.Separator == yamldoc.ContentSeparator
	}
}

func reportSeparator(p *rule.Pass, d *artifact.Document, followsDocument bool) {
	finding := rule.Finding{At: d.SeparatorAt, Fix: "put --- on a line of its own"}
	finding.At.Document = d
	dropped := followsDocument && !d.IsEmpty()
	switch {
	case d.Separator == yamldoc.EndMarker && dropped:
		finding.Message, finding.Detail = `a document follows "..." without a "---"`, "It is never applied."
		p.Report(finding)
	case d.Separator == yamldoc.ContentSeparator && dropped:
		finding.Message = `text follows "---" on the same line`
		finding.Detail = `Newer clients stop with "invalid Yaml document separator", and older ones drop the document.`
		p.Report(finding)
	case d.Separator == yamldoc.ContentSeparator:
		finding.Message = `refuses text after "---"`
		finding.Detail = `It stops with "invalid Yaml document separator".`
		reportForSplitters(p, finding, false)
	case d.Separator == yamldoc.CommentedSeparator && dropped:
		finding.Message = `drops the document after a "---" with a comment`
		finding.Detail = "It reports success, and the object is never created."
		reportForSplitters(p, finding, true)
	}
}

// reportForSplitters reports the finding for each client that splits files at ---. newerWork says whether the
// versions that accept a comment after --- are the ones that work, or the ones that fail.
func reportForSplitters(p *rule.Pass, finding rule.Finding, newerWork bool) {
	for _, client := range p.Set.Clients {
		newer, splits := client.Capability(separatorComments)
		if !splits || artifact.Expands(client) && finding.At.File.Template == nil {
			continue
		}
		finding.Need = &rule.Need{Client: client, Works: newer.Versions}
		if !newerWork {
			finding.Need.Works, finding.Need.WarnIfUnrequested = newer.Versions.Complement(), true
		}
		p.Report(finding)
	}
}
