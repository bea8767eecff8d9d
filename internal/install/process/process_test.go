//go:build unix

package process

import (
	"context"
	"strings"
	"testing"
	"time"
)

func TestHandOverWithInput(t *testing.T) {
	for script, want := range map[string]int{
		`read word; exit $word`: 5,
		`kill -TERM $$`:         143,
		// A signal to us reaches the command.
		`trap 'exit 9' TERM; kill -TERM $PPID; for i in $(seq 600); do sleep 0.1; done`: 9,
	} {
		if got, err := HandOver([]string{"sh", "-c", script}, []byte("5\n")); got != want || err != nil {
			t.Errorf("%s: status %d, %v; want %d", script, got, err, want)
		}
	}
}

func TestOutput(t *testing.T) {
	if got, err := Output(t.Context(), []string{"V=1.2"}, "sh", "-c", "echo $V; exit 1"); got != "1.2\n" || err != nil {
		t.Errorf("a version before a failure gave %q, %v", got, err)
	}
	if _, err := Output(t.Context(), nil, "sh", "-c", "echo no licence >&2; exit 1"); err == nil || !strings.Contains(err.Error(), "no licence") {
		t.Errorf("a failure gave %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := Output(ctx, nil, "sleep", "600"); err == nil || !strings.Contains(err.Error(), "no answer in time") {
		t.Errorf("a program that hangs gave %v", err)
	}
}
