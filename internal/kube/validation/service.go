package validation

import "strings"

func serviceChecks() map[string]func(*value) {
	return map[string]func(*value){
		"core.ServiceSpec":     checkService,
		"core.ServicePort":     checkServicePort,
		"core.EndpointAddress": func(v *value) { v.get("ip").require().format(ipAddress) },
		"core.EndpointSubset": func(v *value) {
			if v.get("notReadyAddresses").isUnset() {
				v.get("addresses").require()
			}
		},
		"core.EndpointPort": func(v *value) {
			v.get("name").format(dnsLabel)
			v.get("port").require().port()
			v.get("protocol").enum()
		},
		"discovery.EndpointSlice": func(v *value) {
			if strings.Contains(string(v.t), ".v1.") {
				v.get("addressType").require().oneOf("IPv4", "IPv6", "FQDN")
			}
		},
		"discovery.Endpoint": requires("addresses"),
	}
}

func checkService(spec *value) {
	kind, ports := spec.get("type").enum(), spec.get("ports")
	spec.enums("sessionAffinity", "externalTrafficPolicy", "internalTrafficPolicy", "ipFamilyPolicy")
	checkLabels(spec.get("selector"))
	spec.get("externalIPs").formatItems(ipAddress)
	for _, family := range spec.get("ipFamilies").items() {
		family.oneOf("IPv4", "IPv6")
	}
	checkTrafficDistribution(spec.get("trafficDistribution"))
	names := ports.column("name")
	unique(names)
	for _, name := range names {
		if len(names) > 1 && name.isUnset() {
			name.report("is required if a Service has several ports", "give each port a name").Missing = true
		}
	}
	uniqueBy(ports.items(), "port and protocol", func(port *value) string { return portIdentity(port, port.get("port")) })
	uniqueBy(ports.items(), "nodePort and protocol", func(port *value) string { return portIdentity(port, port.get("nodePort")) })
	if kind.is("ExternalName") {
		checkExternalName(spec)
	} else if !kind.isUnknown() {
		checkClusterIP(spec)
	}
	if kind.is("", "ClusterIP") {
		for _, nodePort := range ports.column("nodePort") {
			nodePort.forbid("in a Service of the type ClusterIP")
		}
	}
	if policy := spec.get("externalTrafficPolicy"); policy.isSet() && kind.is("", "ClusterIP", "ExternalName") {
		if spec.get("externalIPs").isUnset() || !spec.on("external-ips-take-traffic-policy") {
			policy.forbid("unless the type is NodePort or LoadBalancer")
		}
	}
	if kind.is("LoadBalancer") {
		checkLoadBalancer(spec)
	} else if kind.is("", "ClusterIP", "NodePort", "ExternalName") {
		for _, name := range []string{"loadBalancerSourceRanges", "loadBalancerClass", "allocateLoadBalancerNodePorts", "healthCheckNodePort"} {
			spec.get(name).forbid("unless the type is LoadBalancer")
		}
	}
}

func checkTrafficDistribution(distribution *value) {
	if !distribution.is("PreferSameZone", "PreferSameNode") {
		distribution.oneOf("PreferClose", "PreferSameZone", "PreferSameNode")
	} else if !distribution.on("PreferSameTrafficDistribution") {
		distribution.rejectUnsupported("PreferSameTrafficDistribution")
	}
}

func checkExternalName(spec *value) {
	if name := spec.get("externalName").require(); name.isSet() && dnsName.check(strings.TrimSuffix(name.text(), ".")) != "" {
		name.reject("is not a DNS name", dnsName.fix)
	}
	spec.get("clusterIP").forbid("in a Service of the type ExternalName")
}

func checkClusterIP(spec *value) {
	address := spec.get("clusterIP")
	switch {
	case address.is("None"):
		if spec.get("type").is("NodePort", "LoadBalancer") {
			address.reject("is only for the type ClusterIP", "leave the field out, or change the type")
		}
	case !address.isUnknown() && spec.get("clusterIPs").isUnset():
		address.format(ipAddress)
		spec.get("ports").require()
	}
}

func checkLoadBalancer(spec *value) {
	for _, item := range spec.get("loadBalancerSourceRanges").items() {
		if cidr.check(strings.TrimSpace(item.text())) != "" {
			item.format(cidr)
		}
	}
	spec.get("loadBalancerClass").format(labelKey)
	protocols := map[string]bool{}
	for _, protocol := range spec.get("ports").column("protocol") {
		if protocol.is("", "TCP") {
			protocols["TCP"] = true
		} else if protocol.is("UDP", "SCTP") {
			protocols[protocol.text()] = true
		}
	}
	if len(protocols) > 1 && !spec.on("MixedProtocolLBService") {
		spec.get("ports").fail("mixes protocols in a load balancer", "make one Service for each protocol")
	}
}

func checkServicePort(port *value) {
	port.get("name").format(dnsLabel)
	port.get("port").require().port()
	port.get("targetPort").port()
	port.get("protocol").enum()
	port.get("appProtocol").format(labelKey)
}
