// Package seeded runs property tests on the same inputs every time, so that a failure can be repeated.
// It is for tests only.
package seeded

import (
	"flag"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Check tries property on that many generated inputs. Pass -rapid.seed=N to go test for other inputs.
// It sets rapid's flags, so tests that use it must not run in parallel.
func Check(t *testing.T, inputs int, property func(*rapid.T)) {
	t.Helper()
	settings := map[string]string{"rapid.checks": strconv.Itoa(inputs), "rapid.nofailfile": "true"}
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		settings["rapid.seed"] = "1"
	}
	for name, value := range settings {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
