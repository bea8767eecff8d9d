package validation

import (
	"strconv"
	"strings"
)

func workloadChecks() map[string]func(*value) {
	checks := map[string]func(*value){
		"core.ReplicationControllerSpec": checkReplicationController,
		"apps.StatefulSetSpec":           checkStatefulSet,
		"apps.StatefulSetOrdinals":       func(v *value) { v.nonNegative("start") },
		"apps.StatefulSetUpdateStrategy": checkStatefulSetStrategy,
		"policy.PodDisruptionBudgetSpec": checkDisruptionBudget,

		"apps.StatefulSetPersistentVolumeClaimRetentionPolicy": hasEnums("whenDeleted", "whenScaled"),
	}
	for _, group := range []string{"apps.", "extensions."} {
		checks[group+"DeploymentSpec"] = checkDeployment
		checks[group+"DeploymentStrategy"] = checkDeploymentStrategy
		checks[group+"DaemonSetSpec"] = checkController
		checks[group+"DaemonSetUpdateStrategy"] = checkDaemonSetStrategy
		checks[group+"ReplicaSetSpec"] = checkController
	}
	return checks
}

// checkController checks what the specs of all controllers with a label selector share.
func checkController(spec *value) {
	spec.nonNegative("replicas", "minReadySeconds")
	selector := spec.get("selector")
	// The oldest API versions take the selector from the template's labels.
	if !strings.Contains(string(spec.t), ".v1beta1.") {
		selector.require()
	}
	labels, expressions := selector.get("matchLabels"), selector.get("matchExpressions")
	if selector.isSet() && labels.isUnset() && expressions.isUnset() {
		selector.report("is empty", "select the labels of the template").Missing = true
	}
	checkSelector(selector)
	checkSelects(labels, expressions, spec.get("template", "metadata", "labels"))
	checkRunsForever(spec.get("template", "spec"))
}

func checkRunsForever(pod *value) {
	if policy := pod.get("restartPolicy"); policy.is("Never", "OnFailure") {
		policy.reject("is not allowed in this kind, whose pods always restart", "leave the field out, or use a Job")
	}
	pod.get("activeDeadlineSeconds").forbid("in this kind, whose pods always restart")
}

func checkReplicationController(spec *value) {
	spec.nonNegative("replicas", "minReadySeconds")
	if template := spec.get("template").require(); template.isSet() {
		checkSelects(spec.get("selector"), spec.get("matchExpressions"), template.get("metadata", "labels"))
		checkRunsForever(template.get("spec"))
	}
}

func checkDeployment(spec *value) {
	const defaultDeadline = 600
	checkController(spec)
	spec.nonNegative("revisionHistoryLimit")
	field := spec.get("progressDeadlineSeconds")
	deadline, isWritten := field.number()
	if !isWritten {
		if field.isUnknown() || strings.HasPrefix(string(spec.t), "extensions.") {
			return
		}
		deadline, field = defaultDeadline, spec.get("minReadySeconds")
	}
	if ready, _ := spec.get("minReadySeconds").number(); deadline <= ready {
		field.fail("is out of order: progressDeadlineSeconds must be above minReadySeconds", "raise progressDeadlineSeconds, which is 600 by default")
	}
}

func checkDeploymentStrategy(strategy *value) {
	update := strategy.get("rollingUpdate")
	if strategy.get("type").enum().is("Recreate") {
		update.forbid("with the type Recreate")
		return
	}
	surge, unavailable := update.get("maxSurge"), update.get("maxUnavailable")
	checkCount(surge, false)
	checkCount(unavailable, true)
	if isZero(surge) && isZero(unavailable) {
		unavailable.fail("cannot be 0 while maxSurge is 0", "raise one of the two")
	}
}

func checkDaemonSetStrategy(strategy *value) {
	// The oldest API version has the other default.
	kind := strategy.get("type").enum()
	if !kind.is("RollingUpdate") && (!kind.is("") || strings.HasPrefix(string(strategy.t), "extensions.")) {
		return
	}
	surge, unavailable := strategy.get("rollingUpdate", "maxSurge"), strategy.get("rollingUpdate", "maxUnavailable")
	checkCount(surge, true)
	checkCount(unavailable, true)
	switch surges := surge.isSet() && !isZero(surge); {
	case surge.isUnknown() || unavailable.isUnknown():
	case !surges && isZero(unavailable):
		unavailable.fail("cannot be 0 without a maxSurge", "raise one of the two")
	case surges && !isZero(unavailable):
		surge.fail("needs maxUnavailable to be 0, and its default is 1", "set maxUnavailable: 0, or leave maxSurge out")
	}
}

func checkStatefulSet(spec *value) {
	checkController(spec)
	spec.get("podManagementPolicy").enum()
	if name := spec.get("serviceName"); name.isSet() && dnsLabel.check(name.text()) != "" && spec.on("statefulset-service-name-checked") {
		name.format(dnsLabel)
	}
}

func checkStatefulSetStrategy(strategy *value) {
	update := strategy.get("rollingUpdate")
	if strategy.get("type").enum().is("OnDelete", "Recreate") {
		update.forbid("unless the type is RollingUpdate")
		return
	}
	update.nonNegative("partition")
	unavailable := update.get("maxUnavailable")
	checkCount(unavailable, true)
	if isZero(unavailable) {
		unavailable.fail("cannot be 0", "raise it, or leave the field out")
	}
}

func checkDisruptionBudget(spec *value) {
	spec.atMostOne("minAvailable", "maxUnavailable")
	checkCount(spec.get("minAvailable"), true)
	checkCount(spec.get("maxUnavailable"), true)
	checkSelector(spec.get("selector"))
	spec.get("unhealthyPodEvictionPolicy").enum()
}

// checkCount checks a number of pods, which may be a percentage.
func checkCount(count *value, upToAll bool) {
	if count.node.Type() != "string" || count.opaque {
		count.atLeast(0)
		return
	}
	digits, isPercent := strings.CutSuffix(count.text(), "%")
	switch percent, _ := strconv.Atoi(digits); {
	case !isPercent || digits == "" || strings.Trim(digits, "0123456789") != "":
		count.reject("is a string, and not a percentage", "write a number without quotes, or a percentage such as 25%")
	case upToAll && percent > 100:
		count.reject("is above 100%", "lower it")
	}
}

func isZero(count *value) bool { return count.is("0", "0%") }
