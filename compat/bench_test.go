package compat_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/compatctl/compatctl/compat"
	"github.com/compatctl/compatctl/internal/testutil/sample"
	"github.com/compatctl/compatctl/releases"
)

// BenchmarkScan sets every rule for every client version beside a bare single-threaded parse of the same file.
func BenchmarkScan(b *testing.B) {
	text := sample.Components(b)
	b.Run("scan", func(b *testing.B) {
		file := releases.NewFile("cluster-api-components.yaml", "cluster-api-components.yaml", []byte(text))
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			if _, err := compat.Scan(b.Context(), []*releases.Release{{Files: []releases.File{file}, Single: true}}, compat.Options{}); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("yaml.v3", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			decoder := yaml.NewDecoder(strings.NewReader(text))
			for {
				var document yaml.Node
				if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
					break
				} else if err != nil {
					b.Fatal(err)
				}
			}
		}
	})
}
