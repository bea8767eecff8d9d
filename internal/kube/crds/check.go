package crds

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// The capabilities of the servers that make a check which the first ones with CRDs did not make.
const (
	checksStructure   = "crd.checks-structure"
	checksMapTypes    = "crd.checks-map-types"
	checksListTypes   = "crd.checks-list-types"
	checksDeprecation = "crd.checks-deprecation"
	checksSelectable  = "crd.checks-selectable-fields"

	// ChecksRules is the capability of the servers that keep x-kubernetes-validations.
	ChecksRules = "crd.checks-rules"
	// ChecksMessageExpressions is that of the servers that keep a rule's messageExpression.
	ChecksMessageExpressions = "crd.checks-message-expressions"
	// ChecksOptionalOldSelf is that of the servers that keep a rule's optionalOldSelf.
	ChecksOptionalOldSelf = "crd.checks-optional-old-self"

	checksRuleDetails = "crd.checks-rule-details"
)

// Check returns the reasons for which a server refuses to create the CRD. It leaves out the CEL expressions,
// and what holds for every object: the form of metadata, unknown fields, and fields of the wrong JSON type.
func (c *CRD) Check(source Source) []Problem {
	k := &checker{crd: c, source: source, patterns: map[string]error{}}
	key, spec := c.Node.Entry("spec")
	if spec.Type() != yamldoc.Object {
		k.missing(cmp.Or(key, c.Node), "the CRD has no spec", "add the spec")
		return k.problems
	}
	k.names(key, spec)
	k.approval()
	k.versions(key, spec)
	k.conversion(spec)
	return k.problems
}

// checker collects the problems of one CRD.
type checker struct {
	crd      *CRD
	source   Source
	patterns map[string]error
	problems []Problem

	refusedBy string // for the problems that are reported now
}

func (k *checker) add(p Problem) {
	if p.At.Kind == yamldoc.Scalar && k.source.HasDummyValue(p.At) {
		return
	}
	p.RefusedBy = cmp.Or(p.RefusedBy, k.refusedBy)
	k.problems = append(k.problems, p)
}

func (k *checker) bad(at *yamldoc.Node, message, fix string) {
	k.add(Problem{At: at, Message: message, Fix: fix})
}

func (k *checker) missing(at *yamldoc.Node, message, fix string) {
	k.add(Problem{At: at, Cause: Missing, Message: message, Fix: fix})
}

// since runs checks that only the servers with a capability make.
func (k *checker) since(capability string, check func()) {
	outer := k.refusedBy
	k.refusedBy = capability
	check()
	k.refusedBy = outer
}

func (k *checker) isDummy(nodes ...*yamldoc.Node) bool {
	return slices.ContainsFunc(nodes, func(n *yamldoc.Node) bool { return HoldsDummy(k.source, n) })
}

// required returns a field of parent that must not be empty, or nil if it is. at stands for parent in a report.
func (k *checker) required(at, parent *yamldoc.Node, owner, key string) *yamldoc.Node {
	n := parent.Get(key)
	if k.isDummy(n) || parent != nil && parent.Kind == yamldoc.Scalar && k.isDummy(parent) {
		return nil
	}
	if n.Text() == "" && n.Len() == 0 {
		k.missing(cmp.Or(n, at), fmt.Sprintf("%s has no %s", owner, key), "add "+key)
		return nil
	}
	return n
}

func (k *checker) oneOf(n *yamldoc.Node, name string, allowed ...string) {
	if n.Text() != "" && !slices.Contains(allowed, n.Value) {
		k.bad(n, fmt.Sprintf("%s is %q, which the server does not know", name, k.source.Show(n)), "write one of "+strings.Join(allowed, ", "))
	}
}

func (k *checker) label(n *yamldoc.Node, name string, fold func(string) string) {
	if n.Text() != "" && len(validation.IsDNS1035Label(fold(n.Value))) > 0 {
		k.bad(n, fmt.Sprintf("%s %q is not a valid name", name, k.source.Show(n)),
			"use at most 63 letters, digits and dashes, begin with a letter, and use capitals only in a kind")
	}
}

func asWritten(text string) string { return text }

func (k *checker) names(specKey, spec *yamldoc.Node) {
	group := k.required(specKey, spec, "the CRD", "group")
	if group != nil && (len(validation.IsDNS1123Subdomain(group.Value)) > 0 || !strings.Contains(group.Value, ".")) {
		k.bad(group, fmt.Sprintf("the group %q is not a domain name with a dot", k.source.Show(group)), "write a group such as widgets.example.com")
	}
	if !k.crd.Beta {
		k.required(specKey, spec, "the CRD", "scope")
	}
	k.oneOf(spec.Get("scope"), "the scope", "Cluster", "Namespaced")

	namesKey, names := spec.Entry("names")
	plural := k.required(cmp.Or(namesKey, specKey), names, "spec.names", "plural")
	kind := k.required(cmp.Or(namesKey, specKey), names, "spec.names", "kind")
	k.label(plural, "the plural", asWritten)
	k.label(names.Get("singular"), "the singular", asWritten)
	k.label(kind, "the kind", strings.ToLower)
	k.label(names.Get("listKind"), "the listKind", strings.ToLower)
	for _, n := range names.Get("shortNames").Items() {
		k.label(n, "the short name", asWritten)
	}
	for _, n := range names.Get("categories").Items() {
		k.label(n, "the category", asWritten)
	}
	if kind != nil && kind.Value == names.Text("listKind") {
		k.bad(names.Get("listKind"), "the listKind is the same as the kind", "leave listKind out")
	}
	name := k.crd.Node.Get("metadata", "name")
	if name != nil && plural != nil && group != nil && name.Value != plural.Value+"."+group.Value {
		k.bad(name, fmt.Sprintf("the CRD's name must be its plural and its group, %s.%s", k.source.Show(plural), k.source.Show(group)),
			"rename the CRD, or correct the plural or the group")
	}
}

// approval checks the annotation that a CRD in one of the Kubernetes project's own groups needs.
func (k *checker) approval() {
	const annotation = "api-approved.kubernetes.io"
	group := "." + k.crd.Group
	if k.crd.Beta || !strings.HasSuffix(group, ".k8s.io") && !strings.HasSuffix(group, ".kubernetes.io") {
		return
	}
	const fix = `link the API review in the annotation, begin its value with "unapproved", or use a group of your own`
	approval := k.crd.Node.Get("metadata", "annotations", annotation)
	link, err := url.ParseRequestURI(approval.Text())
	switch {
	case k.isDummy(k.crd.Node.Get("metadata", "annotations")):
	case approval.Text() == "":
		k.missing(k.crd.Node.Get("spec", "group"), "a CRD in a group of the Kubernetes project needs the annotation "+annotation, fix)
	case !strings.HasPrefix(approval.Value, "unapproved") && (err != nil || link.Host == "" || link.Scheme == ""):
		k.bad(approval, "the annotation "+annotation+" is not a link", fix)
	}
}

func (k *checker) conversion(spec *yamldoc.Node) {
	key, conversion := spec.Entry("conversion")
	if conversion.Type() != yamldoc.Object || k.crd.Beta {
		return
	}
	strategy := k.required(key, conversion, "spec.conversion", "strategy")
	k.oneOf(strategy, "the conversion strategy", "None", "Webhook")
	webhookKey, webhook := conversion.Entry("webhook")
	if strategy.Text() == "None" && (isSet(webhook.Get("clientConfig")) || webhook.Get("conversionReviewVersions").Len() > 0) {
		k.bad(webhookKey, "the conversion has a webhook, and its strategy is None", "write strategy: Webhook, or remove the webhook")
	}
	if strategy.Text() != "Webhook" {
		return
	}
	at := cmp.Or(webhookKey, key)
	reviews := k.required(at, webhook, "the conversion webhook", "conversionReviewVersions")
	if reviews.Len() > 0 && !slices.ContainsFunc(reviews.Items(), func(n *yamldoc.Node) bool { return n.Value == "v1" || n.Value == "v1beta1" }) {
		k.bad(reviews, "conversionReviewVersions has neither v1 nor v1beta1", "list the versions of ConversionReview that the webhook speaks, not those of the CRD")
	}
	k.distinct(reviews.Items(), "the review version")
	if config := k.required(at, webhook, "the conversion webhook", "clientConfig"); config != nil {
		k.clientConfig(config)
	}
}

func (k *checker) clientConfig(config *yamldoc.Node) {
	address := config.Get("url")
	serviceKey, service := config.Entry("service")
	switch {
	case isSet(address) == isSet(service):
		k.missing(config, "clientConfig needs exactly one of url and service", "give one of the two")
	case isSet(service):
		k.required(serviceKey, service, "the webhook's service", "name")
		k.required(serviceKey, service, "the webhook's service", "namespace")
		if path := service.Get("path"); path.Text() != "" && !strings.HasPrefix(path.Value, "/") {
			k.bad(path, "the webhook's path does not begin with a slash", "add the slash")
		}
	case !strings.HasPrefix(strings.ToLower(address.Value), "https://"):
		k.bad(address, "the webhook's url does not begin with https://", "serve the webhook over TLS")
	}
}

func (k *checker) distinct(nodes []*yamldoc.Node, what string) {
	seen := map[string]bool{}
	for _, n := range nodes {
		if n.Text() != "" && seen[n.Value] {
			k.bad(n, fmt.Sprintf("%s %s is listed twice", what, k.source.Show(n)), "remove one of the two")
		}
		seen[n.Text()] = true
	}
}
