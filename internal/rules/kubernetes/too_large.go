package kubernetes

import (
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/kube/validation"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

const (
	kibibyte    = 1 << 10
	dataLimit   = 1 << 20 // of the values in a ConfigMap or a Secret
	lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
)

var tooLarge = &rule.Rule{
	ID:      "object-too-large",
	Summary: "An object over 256 KiB, which client-side apply cannot send, or a ConfigMap or Secret over 1 MiB",
	Breaks: "`kubectl apply` and Argo CD keep a copy of the object in an annotation, and the server refuses annotations over 256 KiB. " +
		"Large CRDs meet this first. The server also refuses a ConfigMap or a Secret whose values have more than 1 MiB together.",
	Fix: "Apply with `--server-side`, and tell your users to. Or shorten the object: a CRD without descriptions is much smaller. Split large data.",
	Limitations: "The first is a warning, except under `check -- kubectl apply` without `--server-side`. It is not reported for files that " +
		"clusterctl, Helm or Flux install. The limits on the size of a request and of etcd depend on the cluster, and are not checked.",
	Evidence: "https://kubernetes.io/docs/concepts/configuration/configmap/#motivation",
	Check: withServer(func(p *rule.Pass, server *matrix.Client) {
		appliers := newAppliers(p, server)
		for o := range p.Set.Objects() {
			// In JSON one byte becomes six at most.
			if len(o.Document.Text) < validation.AnnotationsLimit/6 || !o.Document.IsApplied() {
				continue
			}
			if size := dataSize(o); size > dataLimit {
				p.Report(rule.Finding{
					At: o.At("metadata", "name"), Message: fmt.Sprintf("the values of the %s have %d KiB, and the limit is 1024", o.Kind, roundUp(size)),
					Detail: "The API server refuses the object.", Fix: "split the data among several objects, or put it in a volume or an image",
				})
			} else if by := appliers.of(o); by.loose || by.clientSide {
				checkLastApplied(p, o)
			}
		}
	}),
}

func roundUp(bytes int) int { return (bytes + kibibyte - 1) / kibibyte }

func checkLastApplied(p *rule.Pass, o *artifact.Object) {
	annotations := o.Node.Get("metadata", "annotations")
	if options := annotations.Text("argocd.argoproj.io/sync-options"); artifact.Setting[*kube.ApplyFlags](p.Set) == nil &&
		(strings.Contains(options, "ServerSideApply=true") || strings.Contains(options, "Replace=true")) {
		return
	}
	size := len(lastApplied) + jsonSize(o.Node) - jsonSize(annotations.Get(lastApplied))
	for key, value := range annotations.Entries() {
		if key.Value != lastApplied {
			size += len(key.Value) + len(value.Value)
		}
	}
	if size > validation.AnnotationsLimit {
		p.Report(rule.Finding{
			At:      o.At("metadata", "name"),
			Message: fmt.Sprintf("%s %s has %d KiB as JSON, and client-side apply takes 256", o.Show("kind"), o.Show("metadata", "name"), roundUp(size)),
			Detail:  `kubectl apply and Argo CD fail with "metadata.annotations: Too long".`,
			Fix:     "apply with --server-side, or shorten the object", Possible: artifact.Setting[*kube.ApplyFlags](p.Set) == nil,
		})
	}
}

// jsonSize returns the length of a node as Go writes JSON. It leaves out nulls, which kubectl may drop.
func jsonSize(n *yamldoc.Node) int {
	switch n.Type() {
	case yamldoc.Null:
		return 0
	case yamldoc.String:
		return quotedSize(n.Value)
	case yamldoc.Object, yamldoc.Array:
	default:
		return len(n.Value)
	}
	// Each item has a comma or the closing bracket after it.
	size := len("{")
	for key, value := range n.Entries() {
		if value.Type() != yamldoc.Null {
			size += quotedSize(key.Value) + len(":,") + jsonSize(value)
		}
	}
	for _, item := range n.Items() {
		size += jsonSize(item) + len(",")
	}
	return max(size, len("{}"))
}

func quotedSize(text string) int {
	size := len(`""`) + len(text)
	for i := range len(text) {
		switch text[i] {
		case '"', '\\', '\n', '\r', '\t':
			size++
		case '<', '>', '&':
			size += len(`\u003c`) - 1
		}
	}
	return size
}

// dataSize returns how many bytes the values of a ConfigMap or a Secret have.
func dataSize(o *artifact.Object) int {
	if o.APIVersion != "v1" || o.Kind != "ConfigMap" && o.Kind != "Secret" {
		return 0
	}
	plain, encoded := "data", "binaryData"
	if o.Kind == "Secret" {
		plain, encoded = "stringData", "data"
	}
	sizes := map[string]int{}
	for key, value := range o.Node.Get(encoded).Entries() {
		digits := len(value.Value) - strings.Count(value.Value, "\n") - strings.Count(value.Value, "=")
		sizes[key.Value] = base64.RawStdEncoding.DecodedLen(digits)
	}
	for key, value := range o.Node.Get(plain).Entries() {
		sizes[key.Value] = len(value.Value)
	}
	total := 0
	for _, size := range sizes {
		total += size
	}
	return total
}
