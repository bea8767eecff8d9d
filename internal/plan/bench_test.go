package plan_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/plan"
	"github.com/compatctl/compatctl/internal/testutil/clustertest"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

const workload = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-PART
  labels: {{- include "labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "labels" . | nindent 8 }}
    spec:
      containers:
        - name: main
          image: {{ .Values.image | quote }}
          env: {{- toYaml .Values.env | nindent 12 }}
---
apiVersion: {{ if .Capabilities.APIVersions.Has "policy/v1" }}policy/v1{{ else }}policy/v1beta1{{ end }}
kind: PodDisruptionBudget
metadata:
  name: {{ .Release.Name }}-PART
spec:
  minAvailable: 1
  selector:
    matchLabels: {{- include "labels" . | nindent 6 }}
`

// BenchmarkPlan plans thirteen hops for 200 releases of 30 objects each. The server runs in the same process.
func BenchmarkPlan(b *testing.B) {
	server := clustertest.Start("v1.21.2")
	defer server.Close()
	for i := range 200 {
		server.Add(madeUpRelease(fmt.Sprint("app", i)).Secret())
	}
	kubeconfig := filepath.Join(b.TempDir(), "kubeconfig")
	if err := os.WriteFile(kubeconfig, []byte(server.Kubeconfig()), 0o600); err != nil {
		b.Fatal(err)
	}
	b.Setenv("KUBECONFIG", kubeconfig)
	to, _ := matrix.ParseRequirement("kubernetes@1.34")
	for b.Loop() {
		made, err := plan.Make(b.Context(), plan.Request{Source: "cluster:", To: to, Opener: &releases.Opener{}, Progress: func(string) {}})
		if err != nil || made.Verdict != plan.Clear {
			b.Fatalf("%v: %+v", err, made)
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys>>20), "MB-from-OS")
}

func madeUpRelease(name string) clustertest.Release {
	var env []clustertest.Object
	var envText strings.Builder
	for i := range 20 {
		env = append(env, clustertest.Object{"name": fmt.Sprint("SETTING_", i), "value": name})
		fmt.Fprintf(&envText, "\n            - name: SETTING_%d\n              value: %s", i, name)
	}
	r := clustertest.Release{
		Namespace: name, Name: name, Status: "deployed", Revision: 1, Values: clustertest.Object{"env": env},
		Metadata: clustertest.Object{"apiVersion": "v2", "name": name, "version": "1.0.0"}, Defaults: clustertest.Object{"replicas": 2, "image": "app:1"},
		Files: map[string][]byte{"templates/_helpers.tpl": []byte(`{{ define "labels" }}app: {{ .Release.Name }}{{ end }}`)},
	}
	rendered := strings.NewReplacer(
		"{{ .Release.Name }}", name, "{{ .Values.replicas }}", "2", "{{ .Values.image | quote }}", "app:1", "{{- toYaml .Values.env | nindent 12 }}", envText.String(),
		`{{ if .Capabilities.APIVersions.Has "policy/v1" }}policy/v1{{ else }}policy/v1beta1{{ end }}`, "policy/v1",
		`{{- include "labels" . | nindent 4 }}`, "{app: x}", `{{- include "labels" . | nindent 6 }}`, "{app: x}", `{{- include "labels" . | nindent 8 }}`, "{app: x}",
	)
	for part := range 15 {
		template := strings.ReplaceAll(workload, "PART", fmt.Sprint(part))
		r.Files[fmt.Sprintf("templates/part%d.yaml", part)] = []byte(template)
		r.Manifest += "---\n" + rendered.Replace(template)
	}
	return r
}
