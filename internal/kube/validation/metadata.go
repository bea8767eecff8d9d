package validation

import (
	"fmt"
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
)

// AnnotationsLimit is how many bytes the keys and values of an object's annotations may have together.
const AnnotationsLimit = apivalidation.TotalAnnotationSizeLimitB

// namedLikeDNS holds the kinds whose names must be DNS names. Others, such as roles, take nearly any name.
const namedLikeDNS = " ConfigMap CronJob DaemonSet Deployment EndpointSlice Endpoints FlowSchema HorizontalPodAutoscaler Ingress IngressClass Job " +
	"Lease LimitRange MutatingWebhookConfiguration NetworkPolicy Node PersistentVolume PersistentVolumeClaim Pod PodSecurityPolicy PodTemplate " +
	"PriorityClass PriorityLevelConfiguration ReplicaSet ReplicationController ResourceQuota RuntimeClass Secret ServiceAccount StatefulSet " +
	"StorageClass ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration "

func checkMetadata(object *value) {
	metadata, kind := object.get("metadata"), object.node.Text("kind")
	// Reviews are questions to the server, and are not stored.
	if strings.HasSuffix(kind, "Review") {
		return
	}
	// The server makes up a name for a LimitRange.
	if kind != "LimitRange" {
		requireName(metadata)
	}
	switch name := metadata.get("name"); {
	case kind == "Namespace":
		name.format(dnsLabel)
	case kind == "Service":
		checkServiceName(name)
	case kind == "StatefulSet" && dnsName.check(name.text()) == "" && dnsLabel.check(name.text()) != "":
		if name.on("statefulset-name-is-label") {
			name.format(dnsLabel)
		}
	case strings.Contains(namedLikeDNS, " "+kind+" "):
		name.format(dnsName)
	default:
		name.format(pathSegment)
	}
	if object.pass.object.Kind.Namespaced {
		metadata.get("namespace").format(dnsLabel)
	}
	checkLabelsAndAnnotations(metadata)
	metadata.get("finalizers").formatItems(labelKey)
	for _, owner := range metadata.get("ownerReferences").items() {
		owner.requireAll("apiVersion", "kind", "name", "uid")
	}
}

func checkCustomMetadata(metadata *value) {
	requireName(metadata)
	metadata.get("name").format(dnsName)
	checkLabelsAndAnnotations(metadata)
}

func requireName(metadata *value) {
	if metadata.get("generateName").isUnset() {
		metadata.get("name").require()
	}
}

// checkServiceName checks the name of a Service, or a reference to one.
func checkServiceName(name *value) {
	if dnsLabel.check(name.text()) != "" {
		name.format(dnsLabel)
	} else if dnsLabelFromLetter.check(name.text()) != "" && !name.on("RelaxedServiceNameValidation") {
		name.format(dnsLabelFromLetter)
	}
}

func checkLabelsAndAnnotations(metadata *value) {
	checkLabels(metadata.get("labels"))
	annotations, size := metadata.get("annotations"), 0
	for _, e := range annotations.entries() {
		e.key.format(annotationKey)
		size += len(e.key.text()) + len(e.value.text())
	}
	if size > AnnotationsLimit {
		annotations.fail(fmt.Sprintf("has %d bytes, and the limit is %d", size, AnnotationsLimit), "move the large values into a ConfigMap")
	}
}

func checkLabels(labels *value) {
	for _, e := range labels.entries() {
		e.key.format(labelKey)
		e.value.format(labelValue)
	}
}

// checkSelector checks a label selector. Not every field of that type is validated, so each owner calls it.
func checkSelector(selector *value) {
	checkLabels(selector.get("matchLabels"))
	for _, expression := range selector.get("matchExpressions").items() {
		expression.get("key").require().format(labelKey)
		operator, values := expression.get("operator").require().enum(), expression.get("values")
		if operator.is("In", "NotIn") {
			values.require()
		} else if operator.is("Exists", "DoesNotExist") {
			values.forbid("with this operator")
		}
		checkLabelValuesSince(values, "selector-values-checked")
	}
}

// checkLabelValuesSince checks a list of label values in the versions that have a change.
func checkLabelValuesSince(values *value, change string) {
	for _, item := range values.items() {
		if labelValue.check(item.text()) != "" && item.on(change) {
			item.format(labelValue)
		}
	}
}

// checkSelects refuses a selector that does not match the labels of its own template.
func checkSelects(matchLabels, expressions, labels *value) {
	const fix = "give the template every label that the selector asks for"
	for _, e := range matchLabels.entries() {
		if e.key.opaque {
			continue
		}
		label, sure := labels.lookup(e.key.text())
		if sure && (label == nil || !e.value.opaque && label.isNot(e.value.text())) {
			e.key.reject("does not match the labels of the template", fix)
		}
	}
	for _, expression := range expressions.items() {
		key := expression.get("key")
		if label, sure := labels.lookup(key.text()); sure && key.text() != "" && excludes(expression, label) {
			key.reject("does not match the labels of the template", fix)
		}
	}
}

// excludes reports whether an expression of a selector is known not to match a label, which is nil if absent.
func excludes(expression, label *value) bool {
	values := expression.get("values")
	switch operator := expression.get("operator"); {
	case operator.is("Exists"):
		return label == nil
	case operator.is("DoesNotExist"):
		return label != nil
	case operator.is("In"):
		return label == nil || namesIn(nil, values).lacks(label)
	case operator.is("NotIn"):
		return label != nil && slices.ContainsFunc(values.items(), func(v *value) bool { return !label.opaque && v.is(label.text()) })
	}
	return false
}
