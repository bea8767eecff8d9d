package compat_test

import (
	"context"
	"fmt"
	"log"

	"github.com/compatctl/compatctl/compat"
	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/releases"
)

func ExampleGate() {
	ctx := context.Background()
	var opener releases.Opener
	release, err := opener.Open(ctx, "../examples/infrastructure-wren/v0.4.2")
	if err != nil {
		log.Fatal(err)
	}
	previous, err := opener.Open(ctx, "../examples/infrastructure-wren/v0.4.1")
	if err != nil {
		log.Fatal(err)
	}
	report, err := compat.Gate(ctx, release, compat.GateOptions{Previous: previous})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict)
	for _, f := range report.Findings {
		if f.Severity == result.Error {
			fmt.Println(f.Rule, f.Line, f.Client, f.Affects)
		}
	}
	// Output:
	// incompatible
	// subst-default 57 clusterctl <0.3.7
}
