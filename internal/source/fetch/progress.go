package fetch

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

const redrawEvery = 100 * time.Millisecond

// progress is one status line, which is erased whenever no request runs. A nil progress shows nothing.
type progress struct {
	mu      sync.Mutex
	out     io.Writer
	width   int
	running []*task
	bytes   int
	drawn   time.Time
	length  int
}

type task struct {
	line *progress
	name string
}

func onTerminal(out io.Writer) *progress {
	file, ok := out.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil || width < 2 {
		width = 80
	}
	return &progress{out: out, width: width}
}

func (p *progress) start(name string) *task {
	t := &task{p, name}
	p.update(true, func() { p.running = append(p.running, t) })
	return t
}

func (t *task) rename(name string) { t.line.update(true, func() { t.name = name }) }

func (t *task) advance(bytes int) { t.line.update(false, func() { t.line.bytes += bytes }) }

func (t *task) finish() {
	t.line.update(true, func() {
		t.line.running = slices.DeleteFunc(t.line.running, func(other *task) bool { return other == t })
	})
}

// update erases with spaces, since not every console knows escape sequences.
func (p *progress) update(urgent bool, change func()) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	if !urgent && time.Since(p.drawn) < redrawEvery {
		return
	}
	text := p.text()
	fmt.Fprintf(p.out, "\r%s%s\r", text, strings.Repeat(" ", max(p.length-len(text), 0)))
	p.drawn, p.length = time.Now(), len(text)
}

func (p *progress) text() string {
	if len(p.running) == 0 {
		return ""
	}
	text := fmt.Sprintf("%.1f MB, %s", float64(p.bytes)/1e6, p.running[0].name)
	if len(p.running) > 1 {
		text += fmt.Sprintf(" and %d more", len(p.running)-1)
	}
	return text[:min(len(text), p.width-1)]
}
