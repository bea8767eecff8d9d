package process

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
)

// HandOver runs a command with our terminal, environment and signals, and returns its exit status.
// stdin is what has been read from standard input already, or nil if that is untouched.
// Where it can, it replaces this process and so does not return.
func HandOver(command []string, stdin []byte) (int, error) {
	path, err := exec.LookPath(command[0])
	if err != nil {
		return 0, fmt.Errorf("cannot run %s: %w", command[0], errors.Unwrap(err))
	}
	if stdin == nil && runtime.GOOS != "windows" {
		return 0, fmt.Errorf("cannot run %s: %w", command[0], syscall.Exec(path, command, os.Environ()))
	}
	cmd := &exec.Cmd{Path: path, Args: command, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	if stdin != nil {
		cmd.Stdin = bytes.NewReader(stdin)
	}
	return supervise(cmd)
}

// supervise runs a child and passes our signals on to it.
func supervise(cmd *exec.Cmd) (int, error) {
	signals := make(chan os.Signal, 8)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(s) { // under nohup, the child must go on ignoring it
			signal.Notify(signals, s)
		}
	}
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return 0, fmt.Errorf("cannot run %s: %w", cmd.Args[0], err)
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case s := <-signals:
			_ = cmd.Process.Signal(s) // it may have ended; on Windows the console has told it
		case err := <-done:
			if cmd.ProcessState == nil {
				return 0, err
			}
			return shellStatus(cmd.ProcessState), nil
		}
	}
}

// shellStatus gives death by a signal the status that a shell would.
func shellStatus(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
