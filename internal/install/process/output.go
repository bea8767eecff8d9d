// Package process runs other programs: to ask for their version, or in place of compatctl once a check has passed.
package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// Bounds on a program that is only asked for its version.
const (
	timeLimit   = 8 * time.Second
	outputLimit = 1 << 20
)

// Output runs a short command without standard input, with env added to ours, and returns its standard output.
// A failing status is an error only if nothing was printed: some programs print their version and then fail.
func Output(ctx context.Context, env []string, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	var stdout, stderr boundedBuffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), &stdout, &stderr
	cmd.WaitDelay = 200 * time.Millisecond // a child of the program may hold its pipes open
	err := cmd.Run()
	line := strings.Join(cmd.Args, " ")
	switch {
	case err == nil, len(stdout) > 0:
		return string(stdout), nil
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("%s is not on PATH", program)
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", fmt.Errorf("%q gave no answer in time (the limit is %s)", line, timeLimit)
	}
	if complaint, _, _ := strings.Cut(strings.TrimSpace(string(stderr)), "\n"); complaint != "" {
		return "", fmt.Errorf("%q failed: %w: %.200s", line, err, complaint)
	}
	return "", fmt.Errorf("%q failed: %w", line, err)
}

// boundedBuffer keeps the start of what is written to it.
type boundedBuffer []byte

func (b *boundedBuffer) Write(data []byte) (int, error) {
	*b = append(*b, data[:min(len(data), outputLimit-len(*b))]...)
	return len(data), nil
}
