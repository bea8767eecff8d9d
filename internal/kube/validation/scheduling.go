package validation

import "strings"

func schedulingChecks() map[string]func(*value) {
	weighted := func(v *value) { v.get("weight").require().between(0, 100) }
	return map[string]func(*value){
		"core.Toleration":               checkToleration,
		"core.NodeSelector":             requires("nodeSelectorTerms"),
		"core.NodeSelectorRequirement":  checkNodeRequirement,
		"core.PreferredSchedulingTerm":  weighted,
		"core.WeightedPodAffinityTerm":  weighted,
		"core.PodAffinityTerm":          checkAffinityTerm,
		"core.TopologySpreadConstraint": checkSpread,
		"scheduling.PriorityClass":      checkPriorityClass,
		"node.RuntimeClass":             checkRuntimeClass,
	}
}

func checkToleration(toleration *value) {
	key, operator := toleration.get("key").format(labelKey), toleration.get("operator").enum()
	effect := toleration.get("effect").enum()
	if key.isUnset() && operator.isNot("Exists") {
		operator.report("must be Exists if there is no key", "give the toleration a key, or the operator Exists").Missing = true
	}
	if operator.is("Exists") {
		toleration.get("value").forbid("with the operator Exists")
	} else if operator.is("", "Equal") {
		toleration.get("value").format(labelValue)
	}
	if effect.isNot("NoExecute") {
		toleration.get("tolerationSeconds").forbid("unless the effect is NoExecute")
	}
}

func checkNodeRequirement(requirement *value) {
	operator, values := requirement.get("operator").require().enum(), requirement.get("values")
	switch {
	case operator.is("In", "NotIn"):
		values.require()
	case operator.is("Exists", "DoesNotExist"):
		values.forbid("with this operator")
	case operator.is("Gt", "Lt") && !values.isUnknown() && values.node.Len() != 1:
		values.fail("must have one item with this operator", "give it one number, in quotes")
	}
	if requirement.parent.name == "matchFields" {
		requirement.get("key").require().oneOf("metadata.name")
		return
	}
	requirement.get("key").require().format(labelKey)
	if requirement.above("core.NodeAffinity") != nil && requirement.above("core.PreferredSchedulingTerm") == nil {
		checkLabelValuesSince(values, "node-affinity-values-checked")
	}
}

func checkAffinityTerm(term *value) {
	term.get("topologyKey").require().format(labelKey)
	checkSelector(term.get("labelSelector"))
	checkSelector(term.get("namespaceSelector"))
	term.get("namespaces").formatItems(dnsLabel)
	if term.get("labelSelector").isUnset() {
		term.get("matchLabelKeys").forbid("without a labelSelector")
		term.get("mismatchLabelKeys").forbid("without a labelSelector")
	}
}

func checkSpread(constraint *value) {
	constraint.get("maxSkew").require().atLeast(0)
	constraint.get("topologyKey").require()
	constraint.enums("nodeAffinityPolicy", "nodeTaintsPolicy")
	domains := constraint.get("minDomains").atLeast(1)
	if constraint.get("whenUnsatisfiable").require().enum().is("ScheduleAnyway") {
		domains.forbid("unless whenUnsatisfiable is DoNotSchedule")
	}
	selector := constraint.get("labelSelector")
	if selector.isUnset() {
		constraint.get("matchLabelKeys").forbid("without a labelSelector")
	} else if constraint.on("spread-selector-checked") {
		checkSelector(selector)
	}
}

func checkPriorityClass(class *value) {
	const highestForUsers = 1_000_000_000
	class.get("preemptionPolicy").enum()
	switch name := class.get("metadata", "name"); {
	case name.is("system-node-critical", "system-cluster-critical") || name.opaque:
	case strings.HasPrefix(name.text(), "system-"):
		name.reject("starts with system-, which is reserved", "choose another name")
	default:
		if number, _ := class.get("value").number(); number > highestForUsers {
			class.get("value").reject("is above 1000000000, which is reserved for the system", "choose a lower priority")
		}
	}
}

func checkRuntimeClass(class *value) {
	// The alpha version has a spec instead.
	if class.t.Definition().Member("handler") != nil {
		class.get("handler").require().format(dnsLabel)
	}
}
