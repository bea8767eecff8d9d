//go:build e2e && linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// benchmarkChart returns the chart in COMPATCTL_BENCH_CHART, or else Helm's own starter chart with 20 copies as subcharts.
func benchmarkChart(b *testing.B, helm string) string {
	if chart := os.Getenv("COMPATCTL_BENCH_CHART"); chart != "" {
		return chart
	}
	chart := filepath.Join(b.TempDir(), "app")
	folders := []string{chart}
	for i := range 20 {
		folders = append(folders, filepath.Join(chart, "charts", fmt.Sprint("part", i)))
	}
	for _, folder := range folders {
		if got := run(b, nil, helm, "create", folder); got.status != 0 {
			b.Fatal(got.stderr)
		}
	}
	return chart
}

// One scan judges a chart for every Helm; one helm template, for one.
func BenchmarkBesideHelmTemplate(b *testing.B) {
	chart := benchmarkChart(b, tool(b, "helm-3.16.4", "helm"))
	for _, version := range []string{"3.16.4", "4.2.0"} {
		b.Run(version, func(b *testing.B) {
			for b.Loop() {
				costs := measure(b, []string{binary, "scan", chart}, []string{tool(b, "helm-"+version, "helm"), "template", "r", chart})
				b.ReportMetric(milliseconds(costs[0].wall), "scan-ms")
				b.ReportMetric(milliseconds(costs[1].wall), "helm-ms")
				b.ReportMetric(float64(costs[0].wall)/float64(costs[1].wall), "ratio")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
