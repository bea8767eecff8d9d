//go:build e2e && linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

// One scan judges a chart for every Helm and Kubernetes; one helm template, for one pair. COMPATCTL_BENCH_CHART may be
// a pattern, and each figure is then the median over its charts.
func BenchmarkBesideHelmTemplate(b *testing.B) {
	charts, err := filepath.Glob(benchmarkChart(b, tool(b, "helm-3.16.4", "helm")))
	if err != nil || len(charts) == 0 {
		b.Fatalf("no chart: %v", err)
	}
	median := func(figures []float64) float64 { return slices.Sorted(slices.Values(figures))[len(figures)/2] }
	for _, version := range []string{"3.16.4", "4.2.0"} {
		b.Run(version, func(b *testing.B) {
			for b.Loop() {
				var ours, theirs, ratios []float64
				for _, chart := range charts {
					template := []string{tool(b, "helm-"+version, "helm"), "template", "r", chart, "--kube-version", "1.33.0"}
					if run(b, nil, template[0], template[1:]...).status != 0 {
						continue // it asks for a value
					}
					costs := measure(b, []string{binary, "scan", chart, "--offline", "--fail-on", "never"}, template)
					ours = append(ours, milliseconds(costs[0].wall))
					theirs = append(theirs, milliseconds(costs[1].wall))
					ratios = append(ratios, float64(costs[0].wall)/float64(costs[1].wall))
				}
				if len(ratios) == 0 {
					b.Fatal("Helm renders none of the charts")
				}
				b.ReportMetric(median(ours), "scan-ms")
				b.ReportMetric(median(theirs), "helm-ms")
				b.ReportMetric(median(ratios), "ratio")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
