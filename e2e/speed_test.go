//go:build e2e && linux

package e2e

import (
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/compatctl/compatctl/internal/testutil/sample"
)

const rounds = 21

// cost is the median wall time of a command, and the most memory that any run of it had.
type cost struct {
	wall      time.Duration
	megabytes float64
}

// measure runs the commands in turn, so that a change in the machine's load hits all alike.
func measure(b *testing.B, commands ...[]string) []cost {
	b.Helper()
	costs, walls := make([]cost, len(commands)), make([][]time.Duration, len(commands))
	for range rounds {
		for i, command := range commands {
			cmd, started := exec.Command(command[0], command[1:]...), time.Now()
			if err := cmd.Run(); err != nil {
				b.Fatalf("%v: %v", command, err)
			}
			walls[i] = append(walls[i], time.Since(started))
			costs[i].megabytes = max(costs[i].megabytes, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6)
		}
	}
	for i := range costs {
		slices.Sort(walls[i])
		costs[i].wall = walls[i][rounds/2]
	}
	return costs
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// kubeconform gets no schemas, so that it only reads, and uses no network.
func BenchmarkBesideKubeconform(b *testing.B) {
	file := saveFile(b, filepath.Join(b.TempDir(), "cluster-api-components.yaml"), sample.Components(b))
	noSchemas := filepath.Join(b.TempDir(), "{{.ResourceKind}}.json")
	for b.Loop() {
		costs := measure(b, []string{binary, "scan", file},
			[]string{tool(b, "kubeconform", "kubeconform"), "-ignore-missing-schemas", "-schema-location", noSchemas, file})
		b.ReportMetric(milliseconds(costs[0].wall), "scan-ms")
		b.ReportMetric(costs[0].megabytes, "scan-MB")
		b.ReportMetric(milliseconds(costs[1].wall), "kubeconform-ms")
		b.ReportMetric(float64(costs[0].wall)/float64(costs[1].wall), "ratio")
	}
	b.ReportMetric(0, "ns/op")
}

func BenchmarkStartUp(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(milliseconds(measure(b, []string{binary, "version"})[0].wall), "version-ms")
	}
	b.ReportMetric(0, "ns/op")
}

func BenchmarkTenTimesTheInput(b *testing.B) {
	text := sample.Components(b)
	scan := func(times int) []string {
		return []string{binary, "scan", "--fail-on", "never", saveFile(b, filepath.Join(b.TempDir(), "cluster-api-components.yaml"), sample.Repeated(text, times))}
	}
	once, tenfold := scan(1), scan(10)
	for b.Loop() {
		costs := measure(b, once, tenfold)
		b.ReportMetric(float64(costs[1].wall)/float64(costs[0].wall), "ratio")
	}
	b.ReportMetric(0, "ns/op")
}
