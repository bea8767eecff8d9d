package manifest

import (
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

var encoding = &rule.Rule{
	ID:      "file-encoding",
	Summary: "A template saved as UTF-16, or with a NUL byte",
	Breaks: "clusterctl expands raw bytes and stops reading at the first NUL, without a message. " +
		"UTF-16, which PowerShell's `>` writes, has one in its first character.",
	Fix:         "Save the file as UTF-8.",
	Limitations: "What follows a NUL byte is not checked. A UTF-16 file is checked as the text that it holds.",
	Evidence:    "https://github.com/drone/envsubst/blob/179042472c46/parse/scan.go",
	Check: func(p *rule.Pass) {
		for _, f := range p.Set.Files {
			switch {
			case f.Template == nil || len(p.Set.Expanders()) == 0:
			case f.Encoding == yamldoc.UTF16:
				p.Report(rule.Finding{
					At: f.At(0, 0), Message: "the file is saved as UTF-16",
					Detail: "The client expands raw bytes, and cannot read it.", Fix: "save it as UTF-8",
				})
			case f.Template.CutAt >= 0:
				p.Report(rule.Finding{
					At: f.At(f.Template.CutAt, f.Template.CutAt+1), Message: "the file holds a NUL byte",
					Detail: "The client drops all that follows, or refuses the file.", Fix: "remove the byte",
				})
			}
		}
	},
}
