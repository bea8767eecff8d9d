package validation

import (
	"slices"
	"strings"
)

func autoscalingChecks() map[string]func(*value) {
	return map[string]func(*value){
		"autoscaling.HorizontalPodAutoscalerSpec":   checkAutoscaler,
		"autoscaling.CrossVersionObjectReference":   requires("kind", "name"),
		"autoscaling.MetricSpec":                    checkMetric,
		"autoscaling.MetricIdentifier":              requires("name"),
		"autoscaling.ContainerResourceMetricSource": requires("name", "container"),
		"autoscaling.ResourceMetricSource":          checkResourceMetric,
		"autoscaling.PodsMetricSource": func(v *value) {
			if v.t.Definition().Member("target") != nil {
				v.get("target", "averageValue").require()
			}
		},
		"autoscaling.MetricTarget": func(v *value) {
			v.get("type").require().enum()
			v.get("averageUtilization").atLeast(1)
			for _, name := range []string{"value", "averageValue"} {
				if amount, known := v.get(name).quantity(); known && amount.Sign() <= 0 {
					v.get(name).reject("is not above 0", "raise it")
				}
			}
		},
		"autoscaling.HPAScalingRules": func(v *value) {
			v.get("stabilizationWindowSeconds").between(0, 3600)
			v.get("selectPolicy").filled().enum()
		},
		"autoscaling.HPAScalingPolicy": func(v *value) {
			v.get("type").require().enum()
			v.get("value").require().atLeast(0)
			v.get("periodSeconds").require().between(0, 1800)
		},
	}
}

func checkAutoscaler(spec *value) {
	least, most := spec.get("minReplicas").atLeast(0), spec.get("maxReplicas").require().atLeast(0)
	if least.is("0") && !spec.on("HPAScaleToZero") {
		least.rejectUnsupported("HPAScaleToZero")
	} else if least.is("0") && !mayScaleFromZero(spec) {
		least.reject("needs a metric of type Object or External", "add one, or raise it")
	}
	lower, hasLower := least.number()
	if upper, hasUpper := most.number(); hasLower && hasUpper && upper > 0 && upper < lower {
		most.reject("is below minReplicas", "raise it")
	}
	spec.get("targetCPUUtilizationPercentage").atLeast(1)
}

// mayScaleFromZero reports whether an autoscaler may have a metric that needs no pod.
func mayScaleFromZero(spec *value) bool {
	if spec.t.Definition().Member("metrics") == nil { // autoscaling/v1 keeps them in an annotation
		found, sure := spec.parent.get("metadata", "annotations").lookup("autoscaling.alpha.kubernetes.io/metrics")
		return found != nil || !sure
	}
	metrics := spec.get("metrics")
	return metrics.isUnknown() || slices.ContainsFunc(metrics.column("type"), func(kind *value) bool { return !kind.isNot("Object", "External") })
}

// checkMetric requires the field that the type names: containerResource for ContainerResource.
func checkMetric(metric *value) {
	kind := metric.get("type").require().enum()
	if text := kind.text(); kind.t.Definition().Member(text) != nil {
		metric.get(strings.ToLower(text[:1]) + text[1:]).require()
	}
}

func checkResourceMetric(source *value) {
	source.get("name").require()
	if source.t.Definition().Member("target") == nil {
		source.get("targetAverageUtilization").atLeast(1)
		source.exactlyOne("targetAverageUtilization", "targetAverageValue")
		return
	}
	source.get("target").exactlyOne("averageUtilization", "averageValue")
}
