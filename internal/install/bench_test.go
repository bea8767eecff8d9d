package install

import (
	"fmt"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/testutil/githubtest"
	"github.com/compatctl/compatctl/internal/testutil/sample"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// BenchmarkWarmOffline checks four providers from the cache: two as large as the largest real ones, and two of a sixth of that.
func BenchmarkWarmOffline(b *testing.B) {
	b.Setenv("HOME", b.TempDir())
	b.Setenv("XDG_CONFIG_HOME", b.TempDir())
	components := func(name string, share int) []byte {
		documents := strings.SplitAfter(sample.MadeUp(), "\n---\n")
		text := strings.Join(documents[:max(1, len(documents)/share)], "")
		// Each provider's documents differ, so that none is parsed only once.
		return []byte(strings.ReplaceAll(text, "\nkind: ", "\n# "+name+"\nkind: "))
	}
	metadata := []byte("apiVersion: clusterctl.cluster.x-k8s.io/v1alpha3\nkind: Metadata\nreleaseSeries: [{major: 1, minor: 14, contract: v1beta2}]\n")
	server := githubtest.New(b)
	server.Add("kubernetes-sigs/cluster-api", githubtest.Release{Tag: "v1.14.0", Assets: map[string][]byte{
		"metadata.yaml": metadata, "core-components.yaml": components("core", 1),
		"bootstrap-components.yaml": components("bootstrap", 6), "control-plane-components.yaml": components("control-plane", 6),
	}})
	server.Add("kubernetes-sigs/cluster-api-provider-aws", githubtest.Release{Tag: "v1.14.0", Assets: map[string][]byte{
		"metadata.yaml": metadata, "infrastructure-components.yaml": components("infrastructure", 1),
	}})
	client, err := matrix.ParseRequirement("clusterctl@v1.14.0")
	if err != nil {
		b.Fatal(err)
	}
	check := func(offline bool) {
		outcome, err := Check(b.Context(), Request{
			Command: strings.Fields("clusterctl init -i aws -n capi"), Clients: []matrix.Requirement{client},
			Opener: &releases.Opener{Offline: offline}, NoCluster: true,
		})
		if err != nil {
			b.Fatal(err)
		}
		if got := fmt.Sprint(outcome.Report.Verdict, " ", len(outcome.Report.Providers)); got != "compatible 4" {
			b.Fatalf("%s: %+v", got, outcome.Report.Findings[0])
		}
	}
	check(false)
	server.Close()
	for b.Loop() {
		check(true)
	}
}
