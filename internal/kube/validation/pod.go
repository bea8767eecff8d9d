package validation

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
)

func podChecks() map[string]func(*value) {
	return map[string]func(*value){
		"core.Pod":             checkPod,
		"core.PodTemplateSpec": checkPodTemplate,
		"core.PodSpec":         checkPodSpec,
		"core.PodDNSConfig":    checkDNSConfig,
		"core.PodOS":           func(v *value) { v.get("name").require().enum() },
		"core.PodReadinessGate": func(v *value) {
			v.get("conditionType").require().format(labelKey)
		},
		"core.PodSchedulingGate":  func(v *value) { v.get("name").require().format(labelKey) },
		"core.PodResourceClaim":   func(v *value) { v.get("name").require().format(dnsLabel) },
		"core.PodSecurityContext": checkPodSecurity,
		"core.SecurityContext":    checkContainerSecurity,
		"core.SeccompProfile":     checkProfile,
		"core.AppArmorProfile":    checkProfile,
		"core.HostAlias": func(v *value) {
			v.get("ip").require().format(ipAddress)
			v.get("hostnames").formatItems(dnsName)
		},
	}
}

func checkPod(pod *value) {
	checkAppArmorAnnotations(pod)
	for _, container := range containersOf(pod.get("spec")) {
		if image := container.get("image"); strings.TrimSpace(image.text()) != image.text() {
			image.reject("has white space at an end", "remove it")
		}
	}
}

func checkPodTemplate(template *value) {
	checkLabelsAndAnnotations(template.get("metadata"))
	checkAppArmorAnnotations(template)
	// What the server does not check in a StatefulSet, it refuses when the controller creates the pods.
	if template.above("apps.StatefulSetSpec") != nil && !template.on("statefulset-template-checked") {
		template.pass.deferred = true
	}
}

func checkAppArmorAnnotations(pod *value) {
	for _, e := range pod.get("metadata", "annotations").entries() {
		name, isProfile := strings.CutPrefix(e.key.text(), "container.apparmor.security.beta.kubernetes.io/")
		if !isProfile {
			continue
		}
		spec := pod.get("spec")
		if containers := namesIn([]string{"name"}, spec.get("containers"), spec.get("initContainers")); containers.complete && !containers.names[name] {
			e.key.reject("names no container of the pod", "end the key with a container's name")
		}
		if e.value.isNot("", "runtime/default", "unconfined") && !strings.HasPrefix(e.value.text(), "localhost/") {
			e.value.reject("is not an AppArmor profile", "write runtime/default, unconfined or localhost/NAME")
		}
	}
}

func containersOf(spec *value) []*value {
	return slices.Concat(spec.get("containers").items(), spec.get("initContainers").items())
}

func checkPodSpec(spec *value) {
	unique(slices.Concat(spec.get("containers").require().column("name"), spec.get("initContainers").column("name")))
	unique(spec.get("volumes").column("name"))
	unique(spec.get("schedulingGates").column("name"))
	unique(spec.get("resourceClaims").column("name"))
	spec.get("ephemeralContainers").forbid("when a pod is created")
	spec.enums("restartPolicy", "dnsPolicy", "preemptionPolicy")
	spec.get("activeDeadlineSeconds").between(1, math.MaxInt32)
	for _, name := range []string{"serviceAccountName", "nodeName", "priorityClassName", "runtimeClassName"} {
		spec.get(name).format(dnsName)
	}
	// A StatefulSet sets these two itself.
	if spec.above("apps.StatefulSetSpec") == nil {
		spec.get("hostname").format(dnsLabel)
		spec.get("subdomain").format(dnsLabel)
	}
	checkLabels(spec.get("nodeSelector"))
	if spec.get("dnsPolicy").is("None") {
		spec.get("dnsConfig", "nameservers").require()
	}
	if spec.get("hostPID").isTrue() && spec.get("shareProcessNamespace").isTrue() {
		spec.get("shareProcessNamespace").forbid("together with hostPID")
	}
	if spec.get("hostUsers").isFalse() {
		for _, name := range []string{"hostPID", "hostIPC", "hostNetwork"} {
			if field := spec.get(name); field.isTrue() && (name != "hostNetwork" || !spec.on("UserNamespacesHostNetworkSupport")) {
				field.forbid("with hostUsers: false")
			}
		}
	}
	uniqueBy(spec.get("topologySpreadConstraints").items(), "topologyKey and whenUnsatisfiable", func(c *value) string {
		return identity(c.get("topologyKey"), c.get("whenUnsatisfiable"))
	})
	checkHostPorts(spec)
	checkReferences(spec)
}

// identity joins the texts of some values. It is empty if one of them is not known, or the first is not set.
func identity(values ...*value) string {
	var texts []string
	for _, v := range values {
		if v.isUnknown() {
			return ""
		}
		texts = append(texts, v.text())
	}
	if !values[0].isSet() {
		return ""
	}
	return strings.Join(texts, "\x00")
}

// portIdentity is identity with a port's protocol, which is TCP by default.
func portIdentity(port *value, values ...*value) string {
	if id, protocol := identity(values...), port.get("protocol"); id != "" && !protocol.isUnknown() {
		return id + "\x00" + cmp.Or(protocol.text(), "TCP")
	}
	return ""
}

func checkHostPorts(spec *value) {
	var ports []*value
	for _, container := range spec.get("containers").items() {
		ports = append(ports, container.get("ports").items()...)
	}
	uniqueBy(ports, "hostPort", func(port *value) string { return portIdentity(port, port.get("hostPort"), port.get("hostIP")) })
	if !spec.get("hostNetwork").isTrue() {
		return
	}
	for _, port := range ports {
		host, hasHost := port.get("hostPort").number()
		container, hasContainer := port.get("containerPort").number()
		if hasHost && hasContainer && host != 0 && host != container {
			port.get("hostPort").reject("differs from containerPort, which hostNetwork does not allow", "make the two equal, or leave hostPort out")
		}
	}
}

// checkReferences checks what containers say about the pod's volumes and claims.
func checkReferences(spec *value) {
	volumes := namesIn([]string{"name"}, spec.get("volumes"))
	if set := spec.above("apps.StatefulSetSpec"); set != nil {
		templates := namesIn([]string{"metadata", "name"}, set.get("volumeClaimTemplates"))
		volumes.complete = volumes.complete && templates.complete
		for name := range templates.names {
			volumes.names[name] = true
		}
	}
	for _, container := range containersOf(spec) {
		for _, name := range slices.Concat(container.get("volumeMounts").column("name"), container.get("volumeDevices").column("name")) {
			if volumes.lacks(name) {
				name.reject("is not among the pod's volumes", "add the volume, or remove the mount")
			}
		}
		for _, name := range container.get("resources", "claims").column("name") {
			if namesIn([]string{"name"}, spec.get("resourceClaims")).lacks(name) {
				name.reject("is not among the pod's resourceClaims", "add the claim, or remove the reference")
			}
		}
	}
}

func checkDNSConfig(config *value) {
	const mostServers, mostSearches, mostSearchesExpanded = 3, 6, 32
	servers, searches := config.get("nameservers"), config.get("searches")
	servers.formatItems(ipAddress)
	if len(servers.items()) > mostServers {
		servers.fail(fmt.Sprintf("has more than %d items", mostServers), "remove some")
	}
	if count := len(searches.items()); count > mostSearchesExpanded {
		searches.fail(fmt.Sprintf("has more than %d items", mostSearchesExpanded), "remove some")
	} else if count > mostSearches && !config.on("ExpandedDNSConfig") {
		searches.fail(fmt.Sprintf("has more than %d items", mostSearches), "remove some")
	}
	for _, search := range searches.items() {
		name := strings.TrimSuffix(search.text(), ".")
		if search.opaque || dnsName.check(name) == "" {
			continue
		}
		isRelaxed := search.is(".") || dnsName.check(strings.ReplaceAll(name, "_", "a")) == ""
		if !isRelaxed || !search.on("RelaxedDNSSearchValidation") {
			search.reject("is not a DNS name", dnsName.fix)
		}
	}
	for _, option := range config.get("options").items() {
		option.get("name").require()
	}
}

var sysctlPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$`)
})

func checkPodSecurity(context *value) {
	for _, id := range append(context.get("supplementalGroups").items(), context.get("runAsUser"), context.get("runAsGroup"), context.get("fsGroup")) {
		id.between(0, math.MaxInt32)
	}
	context.enums("fsGroupChangePolicy", "supplementalGroupsPolicy", "seLinuxChangePolicy")
	if policy := context.get("seLinuxChangePolicy"); policy.is("MountOption") && !context.on("SELinuxMount") {
		policy.rejectUnsupported("SELinuxMount")
	}
	names := context.get("sysctls").column("name")
	unique(names)
	for _, name := range names {
		name.require().format(matching(sysctlPattern().MatchString, "is not the name of a sysctl", "write one such as net.core.somaxconn"))
	}
}

func checkContainerSecurity(context *value) {
	context.get("runAsUser").between(0, math.MaxInt32)
	context.get("runAsGroup").between(0, math.MaxInt32)
	context.get("procMount").enum()
	if !context.get("allowPrivilegeEscalation").isFalse() {
		return
	}
	if privileged := context.get("privileged"); privileged.isTrue() {
		privileged.forbid("with allowPrivilegeEscalation: false")
	}
	for _, capability := range context.get("capabilities", "add").items() {
		if capability.is("CAP_SYS_ADMIN") {
			capability.reject("is not allowed with allowPrivilegeEscalation: false", "remove one of the two")
		}
	}
}

// checkProfile checks a seccomp or AppArmor profile.
func checkProfile(profile *value) {
	switch kind := profile.get("type").require().enum(); {
	case kind.is("Localhost"):
		profile.get("localhostProfile").require()
	case kind.is("RuntimeDefault", "Unconfined"):
		profile.get("localhostProfile").forbid("unless the type is Localhost")
	}
}
