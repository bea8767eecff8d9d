package validation

import "strings"

const rbacGroup = "rbac.authorization.k8s.io"

// accessChecks are about roles, admission and aggregated APIs.
func accessChecks() map[string]func(*value) {
	return map[string]func(*value){
		"rbac.PolicyRule": checkPolicyRule,
		"rbac.RoleRef":    checkRoleReference,
		"rbac.Subject":    checkSubject,

		"admissionregistration.MutatingWebhookConfiguration":         checkWebhookNames,
		"admissionregistration.ValidatingWebhookConfiguration":       checkWebhookNames,
		"admissionregistration.MutatingWebhook":                      checkWebhook,
		"admissionregistration.ValidatingWebhook":                    checkWebhook,
		"admissionregistration.WebhookClientConfig":                  checkClientConfig,
		"admissionregistration.RuleWithOperations":                   checkAdmissionRule,
		"admissionregistration.NamedRuleWithOperations":              checkAdmissionRule,
		"admissionregistration.MatchCondition":                       requires("name", "expression"),
		"admissionregistration.Validation":                           requires("expression"),
		"admissionregistration.Variable":                             requires("name", "expression"),
		"admissionregistration.ValidatingAdmissionPolicySpec":        checkAdmissionPolicy,
		"admissionregistration.ValidatingAdmissionPolicyBindingSpec": checkPolicyBinding,
		"admissionregistration.ServiceReference": func(v *value) {
			v.requireAll("name", "namespace")
			v.get("port").port()
			if path := v.get("path"); path.isNot("") {
				path.format(absolutePath)
			}
		},

		"apiregistration.ServiceReference": requires("name", "namespace"),
		"apiregistration.APIServiceSpec":   checkAPIService,
	}
}

func checkPolicyRule(rule *value) {
	rule.get("verbs").require()
	switch urls := rule.get("nonResourceURLs"); {
	case urls.isUnset():
		rule.requireAll("apiGroups", "resources")
	case rule.above("rbac.Role") != nil:
		urls.forbid("in a Role, only in a ClusterRole")
	case rule.get("apiGroups").isSet() || rule.get("resources").isSet():
		urls.forbid("in a rule that also has resources")
	}
}

func checkRoleReference(reference *value) {
	reference.get("apiGroup").oneOf(rbacGroup)
	reference.get("name").require().format(pathSegment)
	if kind := reference.get("kind").require(); reference.above("rbac.RoleBinding") != nil {
		kind.oneOf("Role", "ClusterRole")
	} else {
		kind.oneOf("ClusterRole")
	}
}

func checkSubject(subject *value) {
	name, kind := subject.get("name").require(), subject.get("kind").require().oneOf("ServiceAccount", "User", "Group")
	if kind.is("User", "Group") {
		subject.get("apiGroup").oneOf(rbacGroup)
	}
	if !kind.is("ServiceAccount") {
		return
	}
	name.format(dnsName)
	subject.get("apiGroup").forbid("for a ServiceAccount")
	if subject.above("rbac.ClusterRoleBinding") != nil {
		subject.get("namespace").require()
	}
}

func checkWebhookNames(configuration *value) {
	if isStable(configuration) {
		unique(configuration.get("webhooks").column("name"))
	}
}

var webhookName = matching(func(text string) bool { return strings.Count(text, ".") >= 2 },
	"has fewer than three parts", "write a name such as validate.example.com")

func checkWebhook(webhook *value) {
	webhook.get("name").require().format(dnsName).format(webhookName)
	for _, name := range []string{"failurePolicy", "matchPolicy", "reinvocationPolicy"} {
		webhook.get(name).filled().enum()
	}
	webhook.get("timeoutSeconds").between(1, 30)
	checkSelector(webhook.get("namespaceSelector"))
	checkSelector(webhook.get("objectSelector"))
	unique(webhook.get("matchConditions").column("name"))
	if !isStable(webhook) {
		webhook.get("sideEffects").enum()
		return
	}
	webhook.get("sideEffects").require().filled().oneOf("None", "NoneOnDryRun")
	versions := webhook.get("admissionReviewVersions").require()
	versions.formatItems(dnsLabelFromLetter)
	unique(versions.items())
	if named := namesIn(nil, versions); versions.isSet() && named.complete && !named.names["v1"] && !named.names["v1beta1"] {
		versions.report("has neither v1 nor v1beta1", "add v1").Novel = true
	}
}

func checkClientConfig(config *value) {
	config.exactlyOne("url", "service")
	if url := config.get("url"); url.isSet() && !strings.HasPrefix(strings.ToLower(url.text()), "https://") {
		url.fail("does not start with https://", "serve the webhook over TLS") // a URL may hold a password
	}
}

func checkAdmissionRule(rule *value) {
	rule.requireAll("operations", "apiGroups", "apiVersions", "resources")
	for _, item := range append(rule.get("apiVersions").items(), rule.get("resources").items()...) {
		item.filled()
	}
	rule.get("scope").filled().oneOf("Cluster", "Namespaced", "*")
	for _, operation := range rule.get("operations").items() {
		operation.enum()
	}
	for _, name := range []string{"operations", "apiGroups", "apiVersions"} {
		if list := rule.get(name); len(list.items()) > 1 && namesIn(nil, list).names["*"] {
			list.fail("has * and other items", "keep only *")
		}
	}
}

func checkAdmissionPolicy(spec *value) {
	spec.get("failurePolicy").enum()
	spec.get("matchConstraints", "resourceRules").require()
	if spec.get("auditAnnotations").isUnset() {
		spec.get("validations").require()
	}
}

func checkPolicyBinding(spec *value) {
	spec.get("policyName").require()
	if !isStable(spec) {
		return
	}
	for _, action := range spec.get("validationActions").require().items() {
		action.enum()
	}
}

func checkAPIService(spec *value) {
	spec.get("version").require()
	spec.get("groupPriorityMinimum").require().between(0, 20000)
	spec.get("versionPriority").require().between(0, 1000)
	name, group, version := spec.parent.get("metadata", "name"), spec.get("group"), spec.get("version")
	if group.isSet() && version.isSet() && name.isSet() && name.isNot(version.text()+"."+group.text()) {
		name.reject("is not VERSION.GROUP", "name the object after its spec")
	}
	if spec.get("insecureSkipTLSVerify").isTrue() {
		spec.get("caBundle").forbid("with insecureSkipTLSVerify")
	}
}
