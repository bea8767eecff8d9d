package validation

import (
	"slices"
	"strings"
)

func containerChecks() map[string]func(*value) {
	return map[string]func(*value){
		"core.Container":             checkContainer,
		"core.ContainerPort":         checkContainerPort,
		"core.EnvVar":                checkEnvVar,
		"core.EnvVarSource":          isUnion,
		"core.EnvFromSource":         checkEnvFrom,
		"core.ConfigMapKeySelector":  checkKeySelector,
		"core.SecretKeySelector":     checkKeySelector,
		"core.ConfigMapEnvSource":    checkEnvSource,
		"core.SecretEnvSource":       checkEnvSource,
		"core.ObjectFieldSelector":   checkFieldReference,
		"core.ResourceFieldSelector": checkResourceReference,
		"core.VolumeMount":           checkMount,
		"core.VolumeDevice":          requires("name", "devicePath"),
		"core.ResourceRequirements":  checkResources,
		"core.Probe":                 checkProbe,
		"core.LifecycleHandler":      isUnion,
		"core.ExecAction":            requires("command"),
		"core.SleepAction":           checkSleep,
		"core.TCPSocketAction":       func(v *value) { v.get("port").require().port() },
		"core.GRPCAction":            func(v *value) { v.get("port").require().port() },
		"core.HTTPHeader":            func(v *value) { v.get("name").require().format(headerName) },
		"core.HTTPGetAction": func(v *value) {
			v.get("port").require().port()
			v.get("scheme").enum()
		},
		"core.ContainerResizePolicy": func(v *value) {
			v.get("resourceName").require().oneOf("cpu", "memory")
			v.get("restartPolicy").enum()
		},
		"core.ContainerRestartRule": func(v *value) { v.get("action").require().enum() },
	}
}

func checkContainer(container *value) {
	container.get("name").require().format(dnsLabel)
	container.get("image").require()
	container.enums("imagePullPolicy", "terminationMessagePolicy")
	unique(container.get("ports").column("name"))
	unique(container.get("volumeMounts").column("mountPath"))
	isInit, policy := container.parent.name == "initContainers", container.get("restartPolicy")
	if isInit && policy.isUnset() {
		for _, name := range []string{"lifecycle", "livenessProbe", "readinessProbe", "startupProbe"} {
			container.get(name).forbid("in an init container without restartPolicy: Always")
		}
	}
	switch {
	case !policy.isSet() || isInit && policy.is("Always"):
	case container.on("ContainerRestartRules"):
		policy.enum()
	case container.on("container-restart-policy-dropped"):
		policy.reject("(feature gate ContainerRestartRules)", "leave the field out for these versions").Ignored = true
	default:
		policy.reject("is not supported: only an init container may have the field, with Always", "leave the field out for these versions")
	}
}

func checkContainerPort(port *value) {
	port.get("name").format(portName)
	port.get("containerPort").require().port()
	port.get("hostPort").port()
	port.get("protocol").enum()
}

func checkEnvName(name *value) {
	switch {
	case !name.isSet() || strictEnvName.check(name.text()) == "":
	case relaxedEnvName.check(name.text()) != "":
		name.format(relaxedEnvName)
	case !name.on("RelaxedEnvironmentVariableValidation"):
		name.format(strictEnvName)
	}
}

func checkEnvVar(variable *value) {
	checkEnvName(variable.get("name").require())
	variable.atMostOne("value", "valueFrom")
}

func checkEnvFrom(source *value) {
	checkEnvName(source.get("prefix"))
	source.exactlyOne("configMapRef", "secretRef")
}

func checkKeySelector(selector *value) {
	selector.get("name").require().format(dnsName)
	selector.get("key").require().format(dataKey)
}

// checkEnvSource takes a final dash, since the server checks this name as if it were a prefix.
func checkEnvSource(source *value) {
	if name := source.get("name").require(); !strings.HasSuffix(name.text(), "-") {
		name.format(dnsName)
	}
}

func checkFieldReference(reference *value) {
	path := reference.get("fieldPath").require()
	reference.get("apiVersion").oneOf("v1")
	if base, _, isKey := strings.Cut(path.text(), "['"); isKey && (base == "metadata.labels" || base == "metadata.annotations") {
		return
	}
	switch {
	case reference.above("core.EnvVarSource") == nil:
		path.oneOf("metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations")
	case path.is("status.hostIPs"):
		if !path.on("PodHostIPs") {
			path.rejectUnsupported("PodHostIPs")
		}
	default:
		path.oneOf("metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.host", "spec.serviceAccountName",
			"status.hostIP", "status.podIP", "status.podIPs")
	}
}

func checkResourceReference(reference *value) {
	name := reference.get("resource").require()
	if !strings.HasPrefix(name.text(), "limits.hugepages-") && !strings.HasPrefix(name.text(), "requests.hugepages-") {
		name.oneOf("limits.cpu", "limits.memory", "limits.ephemeral-storage", "requests.cpu", "requests.memory", "requests.ephemeral-storage")
	} else if !name.on("DownwardAPIHugePages") {
		name.rejectUnsupported("DownwardAPIHugePages")
	}
	if reference.above("core.EnvVarSource") == nil {
		reference.get("containerName").require()
	}
}

func checkMount(mount *value) {
	mount.requireAll("name", "mountPath")
	mount.get("subPath").format(relativePath)
	mount.get("subPathExpr").format(relativePath)
	mount.atMostOne("subPath", "subPathExpr")
	propagation := mount.get("mountPropagation").filled().enum()
	if propagation.is("Bidirectional") && mount.parent.parent.get("securityContext", "privileged").isOff() {
		propagation.reject("is only for privileged containers", "set securityContext.privileged, or use HostToContainer")
	}
	if recursive := mount.get("recursiveReadOnly").enum(); recursive.is("Enabled", "IfPossible") && mount.get("readOnly").isOff() {
		recursive.forbid("without readOnly: true")
	}
}

func checkResources(resources *value) {
	// Before 1.29 a claim's resources had this type too.
	if resources.above("core.PodSpec") == nil {
		return
	}
	limits, requests := resources.get("limits"), resources.get("requests")
	for _, e := range slices.Concat(limits.entries(), requests.entries()) {
		checkResourceName(e.key)
		if amount, known := e.value.quantity(); known && amount.Sign() < 0 {
			e.value.reject("is negative", "give it an amount of 0 or more")
		}
	}
	for _, e := range requests.entries() {
		request, hasRequest := e.value.quantity()
		limitValue, sure := limits.lookup(e.key.text())
		if e.key.opaque || !sure {
			continue
		}
		// Devices and huge pages cannot be overcommitted.
		exact := strings.HasPrefix(e.key.text(), "hugepages-") || strings.Contains(e.key.text(), "/") && !strings.Contains(e.key.text(), "kubernetes.io/")
		if limitValue == nil {
			if exact {
				e.key.reject("has no limit, which this resource needs", "add a limit that equals the request")
			}
			continue
		}
		limit, hasLimit := limitValue.quantity()
		// The server rounds both up to thousandths first.
		request.RoundUp(-3)
		limit.RoundUp(-3)
		switch {
		case !hasRequest || !hasLimit:
		case request.Cmp(limit) > 0:
			e.key.reject("is above its limit", "lower the request, or raise the limit")
		case exact && request.Cmp(limit) != 0:
			e.key.reject("differs from its limit, which this resource does not allow", "make the two equal")
		}
	}
}

func checkResourceName(name *value) {
	switch text := name.text(); {
	case strings.Contains(text, "/"):
		name.format(labelKey)
	case !strings.HasPrefix(text, "hugepages-"):
		name.oneOf("cpu", "memory", "ephemeral-storage")
	}
}

func checkProbe(probe *value) {
	probe.exactlyOne("exec", "httpGet", "tcpSocket", "grpc")
	probe.nonNegative("initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold")
	grace := probe.get("terminationGracePeriodSeconds")
	if probe.name == "readinessProbe" {
		grace.forbid("in a readiness probe")
		return
	}
	grace.atLeast(1)
	if threshold, _ := probe.get("successThreshold").number(); threshold > 1 {
		probe.get("successThreshold").reject("must be 1, except in a readiness probe", "leave the field out")
	}
}

func checkSleep(sleep *value) {
	const defaultGrace = 30
	seconds, grace := sleep.get("seconds").atLeast(0), sleep.above("core.PodSpec").get("terminationGracePeriodSeconds")
	if seconds.isUnset() && !sleep.on("PodLifecycleSleepActionAllowZero") {
		seconds.fail("must be more than 0", "sleep for a second or more, or remove the hook")
	}
	most, isWritten := grace.number()
	if !isWritten {
		most = defaultGrace
	}
	if number, _ := seconds.number(); number > most && most >= 0 && !grace.isUnknown() {
		seconds.reject("is longer than the pod's terminationGracePeriodSeconds", "sleep less, or raise the grace period, which is 30 by default")
	}
}
