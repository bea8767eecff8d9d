package validation

import (
	"strings"

	netutils "k8s.io/utils/net"
)

func networkChecks() map[string]func(*value) {
	checks := map[string]func(*value){
		"networking.IngressClassSpec":      func(v *value) { v.get("controller").require() },
		"networking.IngressServiceBackend": checkServiceBackend,
	}
	for _, group := range []string{"networking.", "extensions."} {
		checks[group+"IngressSpec"] = checkIngress
		checks[group+"IngressRule"] = checkIngressRule
		checks[group+"IngressBackend"] = checkIngressBackend
		checks[group+"HTTPIngressRuleValue"] = requires("paths")
		checks[group+"HTTPIngressPath"] = checkIngressPath
		checks[group+"NetworkPolicySpec"] = checkNetworkPolicy
		checks[group+"NetworkPolicyPort"] = checkPolicyPort
		checks[group+"NetworkPolicyPeer"] = checkPolicyPeer
		checks[group+"IPBlock"] = checkIPBlock
	}
	return checks
}

func isStable(v *value) bool { return strings.Contains(string(v.t), ".v1.") }

func checkIngress(spec *value) {
	if spec.get("rules").isUnset() && spec.get("defaultBackend").isUnset() && spec.get("backend").isUnset() {
		spec.report("has neither rules nor a default backend", "give it one of them").Missing = true
	}
	spec.get("ingressClassName").format(dnsName)
	if !isStable(spec) {
		return
	}
	for _, tls := range spec.get("tls").items() {
		tls.get("secretName").format(dnsName)
		for _, host := range tls.get("hosts").items() {
			host.format(hostName)
		}
	}
}

var hostName = format{
	func(text string) string { return dnsName.check(strings.TrimPrefix(text, "*.")) },
	"write a name in lower case such as app.example.com or *.example.com, without a scheme or a port",
}

func checkIngressRule(rule *value) {
	if host := rule.get("host").format(hostName); netutils.ParseIPSloppy(host.text()) != nil {
		host.reject("is an IP address, and must be a DNS name", "leave the host out to match every name")
	}
}

func checkIngressPath(path *value) {
	kind, text := path.get("pathType").filled().enum(), path.get("path")
	if isStable(path) {
		kind.require()
	}
	if !kind.is("Exact", "Prefix") {
		text.format(absolutePath)
		return
	}
	text.require().format(absolutePath).format(matching(func(p string) bool {
		return !strings.Contains(p+"/", "/./") && !strings.Contains(p+"/", "/../") && !strings.Contains(p, "//") && !strings.Contains(strings.ToLower(p), "%2f")
	}, "has //, /./, /../ or %2f in it", "write the path in its plain form"))
}

func checkIngressBackend(backend *value) {
	if isStable(backend) {
		backend.exactlyOne("service", "resource")
	} else if backend.get("resource").isUnset() {
		checkServiceName(backend.get("serviceName").require())
		backend.get("servicePort").require().port()
	}
}

func checkServiceBackend(service *value) {
	checkServiceName(service.get("name").require())
	port := service.get("port")
	port.exactlyOne("name", "number")
	port.get("name").format(portName)
	port.get("number").port()
}

func checkNetworkPolicy(spec *value) {
	checkSelector(spec.get("podSelector"))
	for _, kind := range spec.get("policyTypes").items() {
		kind.enum()
	}
}

func checkPolicyPort(port *value) {
	port.get("protocol").filled().enum()
	first, end := port.get("port").port(), port.get("endPort").port()
	from, isNumber := first.number()
	if to, known := end.number(); known && isNumber && to < from {
		end.reject("is below port", "swap the two")
	} else if !isNumber && !first.isUnknown() {
		end.forbid("unless port is a number")
	}
}

func checkPolicyPeer(peer *value) {
	checkSelector(peer.get("podSelector"))
	checkSelector(peer.get("namespaceSelector"))
	if peer.get("podSelector").isSet() || peer.get("namespaceSelector").isSet() {
		peer.get("ipBlock").forbid("together with a selector")
	} else {
		peer.exactlyOne("podSelector", "namespaceSelector", "ipBlock")
	}
}

func checkIPBlock(block *value) {
	_, outer, err := netutils.ParseCIDRSloppy(block.get("cidr").require().format(cidr).text())
	for _, except := range block.get("except").items() {
		address, _, exceptErr := netutils.ParseCIDRSloppy(except.format(cidr).text())
		if err == nil && exceptErr == nil && !outer.Contains(address) {
			except.reject("lies outside cidr", "remove it")
		}
	}
}
