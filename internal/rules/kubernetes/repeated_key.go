package kubernetes

import (
	"slices"

	"github.com/compatctl/compatctl/internal/kube/validation"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var repeatedKey = &rule.Rule{
	ID:      "list-key-repeated",
	Summary: "Two items of a list with the same key, such as one name twice in `env`",
	Breaks: "Server-side apply, which Helm 4 and Flux use, refuses the object. Other clients send it, and the last item wins, " +
		"but a later patch may remove both items.",
	Fix:         "Keep one of the items.",
	Limitations: "It is an error only if the client is known to use server-side apply. Repeats that every server refuses are `object-invalid`.",
	Evidence:    "https://kubernetes.io/docs/reference/using-api/server-side-apply/#merge-strategy",
	Check: withServer(func(p *rule.Pass, server *matrix.Client) {
		appliers := newAppliers(p, server)
		for _, v := range verdicts(p.Set) {
			if slices.ContainsFunc(v.faults, func(f validation.Fault) bool { return f.Repeats }) {
				continue
			}
			for _, repeated := range v.Repeated {
				p.Report(rule.Finding{
					At: v.Document.At(repeated.Node), Message: repeated.Path + " has " + v.Document.Show(repeated.Node) + " twice",
					Detail: "Server-side apply refuses the object. With other clients the last item wins.", Fix: "keep one of the items",
					Possible: v.incomplete || !appliers.of(v.Object).serverSide,
				})
			}
		}
	}),
}
