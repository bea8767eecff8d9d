// Package sample provides the input of the benchmarks. It is for tests only.
package sample

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// Components returns the file that COMPATCTL_BENCH_FILE names, or else MadeUp.
func Components(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("COMPATCTL_BENCH_FILE"); path != "" {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	return MadeUp()
}

// MadeUp returns 3 MB in the shape of a large provider's components: CRDs whose bulk is descriptions, and a Deployment with defaults.
func MadeUp() string {
	var b strings.Builder
	b.WriteString(deployment)
	for crd := range 20 {
		fmt.Fprintf(&b, crdHead, crd)
		for field := range 400 {
			fmt.Fprintf(&b, property, field)
		}
	}
	return b.String()
}

// Repeated returns the documents of text that many times, each made distinct so that none is parsed only once.
func Repeated(text string, times int) string {
	var b strings.Builder
	for i := range times {
		b.WriteString(strings.ReplaceAll("\n---\n"+text, "\n---\n", fmt.Sprintf("\n---\n# copy %d\n", i)))
	}
	return b.String()
}

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: wren
  labels: {cluster.x-k8s.io/provider: infrastructure-wren}
spec:
  selector: {matchLabels: {app: wren}}
  template:
    metadata: {labels: {app: wren}}
    spec:
      containers:
      - name: manager
        image: registry.example.com/wren:v1.0.0
        args: ["--feature-gates=SpotPools=${EXP_SPOT_POOLS:=false}"]
`

const crdHead = `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: wren%[1]dpools.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names: {kind: Wren%[1]dPool, plural: wren%[1]dpools}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
`

const property = `          field%d:
            description: |-
              The size of the pool, counted in machines. A reference such as $$(NAME) is left as it is.
              The controller reads it on every pass, and replaces machines one at a time until
              the pool has that many of the current template.
            maxLength: 256
            type: string
`
