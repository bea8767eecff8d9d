package git

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/compatctl/compatctl/internal/limits"
)

var errMissing = errors.New("the clone lacks it")

// idleTime is how long git is kept running after the last read. Files are read lazily, so no caller could close it.
const idleTime = time.Second

type object struct {
	id   string
	data []byte
}

// objectReader reads any number of objects through one "git cat-file --batch".
type objectReader struct {
	command func() *exec.Cmd

	mu      sync.Mutex
	running *exec.Cmd // nil while git is stopped
	stdin   io.WriteCloser
	stdout  *bufio.Reader
	stderr  bytes.Buffer
	idle    *time.Timer
}

// read returns the object that a name such as main^{commit} stands for, or errMissing.
func (o *objectReader) read(name string) (object, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.running == nil {
		if err := o.start(); err != nil {
			return object{}, failure(err, "")
		}
	}
	defer o.idle.Reset(idleTime)
	found, err := o.ask(name)
	if err != nil && !errors.Is(err, errMissing) {
		o.stop()
		if !errors.Is(err, limits.ErrFileBytes) {
			err = failure(err, o.stderr.String())
		}
	}
	return found, err
}

func (o *objectReader) start() error {
	cmd := o.command()
	o.stderr.Reset()
	cmd.Stderr = &o.stderr
	cmd.WaitDelay = idleTime
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	o.running = cmd
	o.stdin = stdin
	o.stdout = bufio.NewReaderSize(stdout, 64<<10)
	if o.idle == nil {
		o.idle = time.AfterFunc(idleTime, func() {
			o.mu.Lock()
			defer o.mu.Unlock()
			o.stop()
		})
	}
	return nil
}

func (o *objectReader) stop() {
	if o.running == nil {
		return
	}
	_ = o.stdin.Close()
	_ = o.running.Process.Kill() // it may be in the middle of a large file, and it writes nothing to disk
	_ = o.running.Wait()
	o.running = nil
}

func (o *objectReader) ask(name string) (object, error) {
	if _, err := io.WriteString(o.stdin, name+"\n"); err != nil {
		return object{}, err
	}
	header, err := o.stdout.ReadString('\n')
	if err != nil {
		return object{}, err
	}
	if strings.HasSuffix(header, " missing\n") || strings.HasSuffix(header, " ambiguous\n") {
		return object{}, errMissing
	}
	fields := strings.Fields(header) // the id, the type and the size
	if len(fields) != 3 {
		return object{}, fmt.Errorf("it answered %q", header)
	}
	size, err := strconv.Atoi(fields[2])
	switch {
	case err != nil:
		return object{}, err
	case size > limits.FileBytes:
		return object{}, limits.ErrFileBytes
	}
	data := make([]byte, size+1) // a line break follows
	_, err = io.ReadFull(o.stdout, data)
	return object{fields[0], data[:size]}, err
}
