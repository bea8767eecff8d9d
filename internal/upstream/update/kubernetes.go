package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/compatctl/compatctl/matrix"
)

// regenerateKubernetes runs the three generators. The one for CEL links the new release, so it may need a newer Go.
func (u updater) regenerateKubernetes(ctx context.Context, lacking []release, known []matrix.Version) error {
	const celGenerator = "internal/kube/cel/gen"
	schema := []string{"run", "./internal/kube/schema/gen"}
	newest := known[len(known)-1]
	for _, r := range lacking {
		schema = append(schema, r.version.String())
		newest = r.version
	}
	steps := [][][]string{
		{schema},
		{{"generate", "./internal/kube/components"}},
		{
			{"-C", celGenerator, "get", fmt.Sprintf("k8s.io/apiserver@v0.%d", newest.Minor())},
			{"-C", celGenerator, "mod", "tidy"},
			{"generate", "./internal/kube/cel"},
		},
	}
	var failures []error
	for _, commands := range steps {
		failures = append(failures, runGo(ctx, commands))
	}
	if err := errors.Join(failures...); err != nil {
		return err
	}
	u.printf("\nThe fields, the APIs, the flags and the CEL library were generated again.\n")
	return nil
}

// runGo runs go commands until one fails. Their output is no part of the report.
func runGo(ctx context.Context, commands [][]string) error {
	for _, args := range commands {
		cmd := exec.CommandContext(ctx, "go", args...)
		cmd.Stdout = os.Stderr
		cmd.Stderr = os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("go %s: %w", strings.Join(args, " "), err)
		}
	}
	return nil
}
