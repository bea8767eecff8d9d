package helm

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/rule"
)

var releaseSize = &rule.Rule{
	ID:      "helm-release-size",
	Summary: "A release that does not fit into the Secret in which Helm stores it",
	Breaks: "Helm keeps the chart's own files, the values and the rendered objects, compressed, in one Secret, which holds 1 MiB. " +
		"A larger release renders well, and fails to install with `data: Too long`.",
	Fix:         "Name what the templates do not need in `.helmignore`, or move large CRDs into a subchart, whose files are not stored.",
	Limitations: "The size is worked out to a few percent, so near the limit the finding is a warning. Helm's SQL storage has no such limit.",
	Evidence:    "https://github.com/vmware-archive/vcenter-event-broker-appliance/issues/355",
	Check:       eachChart(checkReleaseSize),
}

func checkReleaseSize(p *pass) {
	const limit = 1 << 20
	installed := p.top.Renderings[0]
	if installed.StoredBytes < limit*95/100 {
		return
	}
	p.Report(rule.Finding{
		At: p.top.Metadata.At(p.top.Field("name")), Possible: installed.StoredBytes < limit*103/100,
		Message: fmt.Sprintf("the stored release takes about %d KiB, and a Secret holds %d", installed.StoredBytes>>10, limit>>10),
		Detail:  `The install fails with "data: Too long".`, Fix: "leave files out with .helmignore, or move them into a subchart",
	})
}
