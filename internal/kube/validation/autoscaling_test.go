package validation

import (
	"testing"

	"github.com/compatctl/compatctl/internal/kube/schema/table"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/testutil/probes"
)

// The recorded servers have HPAScaleToZero off, so no probe gets as far as the metrics.
func TestScalingToZeroNeedsAMetricWithoutPods(t *testing.T) {
	const (
		cpu   = "{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}"
		queue = "{type: External, external: {metric: {name: queue}, target: {type: Value, value: 1}}}"
	)
	for _, c := range []struct {
		version, annotations, metrics string
		refused                       bool
	}{
		{version: "v2", metrics: "[]", refused: true},
		{version: "v2", metrics: "[" + cpu + "]", refused: true},
		{version: "v2", metrics: "[" + cpu + ", " + queue + "]"},
		{version: "v2", metrics: "[{type: unknown}]"},
		{version: "v2", metrics: "unknown"},
		{version: "v1", refused: true},
		{version: "v1", annotations: `autoscaling.alpha.kubernetes.io/metrics: '[{"type": "External", "external": {"metricName": "queue", "targetValue": "1"}}]'`},
	} {
		o := objectOf(t, probes.Probe{APIVersion: "autoscaling/" + c.version, Kind: "HorizontalPodAutoscaler", JSON: "{metadata: {name: a, annotations: {" + c.annotations +
			"}}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, minReplicas: 0, maxReplicas: 2, metrics: " + c.metrics + "}}"})
		o.Served = table.Since(37)
		o.IsDummy = func(n *yamldoc.Node) bool { return n.Value == "unknown" }
		if got, reasons := foretell(o); (got.Refused != 0) != c.refused {
			t.Errorf("%+v: got %q", c, reasons)
		}
	}
}
