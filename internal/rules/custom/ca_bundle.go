package custom

import (
	"bytes"
	"encoding/base64"

	"github.com/compatctl/compatctl/internal/crdindex"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var caBundle = &rule.Rule{
	ID:      "crd-ca-bundle",
	Summary: "A placeholder such as `Cg==` in the `caBundle` of a CRD's conversion webhook",
	Breaks: "Newer servers do not serve a new CRD until its `caBundle` is empty or holds a certificate, and refuse an update that replaces " +
		"a certificate with anything else. So once a CA injector has filled the field, applying the same file again fails.",
	Fix:         "Remove `caBundle`, and let the injector add it.",
	Limitations: "A first install works if an injector fills the field, so this is a warning. It looks only for a PEM certificate's header.",
	Evidence:    "https://github.com/kubernetes/apiextensions-apiserver/blob/v0.36.6/pkg/apis/apiextensions/validation/validation.go",
	Check: withServer(func(p *rule.Pass, server *matrix.Client) {
		for _, d := range crdindex.Of(p.Set).Own {
			n := d.Node.Get("spec", "conversion", "webhook", "clientConfig", "caBundle")
			bundle, err := base64.StdEncoding.DecodeString(n.Text())
			if err != nil || len(bundle) == 0 || bytes.Contains(bundle, []byte("BEGIN CERTIFICATE")) || d.Object.Document.HasDummyValue(n) {
				continue
			}
			p.Report(rule.Finding{
				At: d.Object.Document.At(n), Possible: true,
				Need:    &rule.Need{Client: server, Works: server.With("crd.checks-ca-bundle").Complement()},
				Message: "refuses a caBundle without a certificate when the CRD is updated",
				Detail:  "A new CRD is not served until an injector replaces the value, and applying the file again then fails.",
				Fix:     "remove caBundle",
			})
		}
	}),
}
