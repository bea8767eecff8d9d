package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/releases"
)

const pullTimeLimit = 5 * time.Minute

// openChart finds the chart as Helm does: a path that exists is local, and anything else is pulled.
func (c *helmCommand) openChart(ctx context.Context, s *session) (*releases.Release, error) {
	info, err := os.Stat(c.chart)
	switch {
	case err != nil && (filepath.IsAbs(c.chart) || strings.HasPrefix(c.chart, ".")):
		return nil, fmt.Errorf("%s: no such chart", c.chart)
	case err != nil, c.value("repo") != "" && helmHas(s, "repo-flag.beats-path"):
		return c.pull(ctx, s)
	case !info.IsDir():
		return openPackagedChart(c.chart, c.chart)
	}
	if _, err := os.Stat(filepath.Join(c.chart, "Chart.yaml")); err != nil {
		return nil, fmt.Errorf("%s: not a chart: it has no Chart.yaml", c.chart)
	}
	return s.open(ctx, c.chart)
}

// openPackagedChart reads an archive, whatever its name ends in.
func openPackagedChart(path, shown string) (*releases.Release, error) {
	if err := requireRereadable(path); err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && (info.Size() > limits.FileBytes || !info.Mode().IsRegular()) {
		return nil, fmt.Errorf("%s: not a regular file, or %w", shown, limits.ErrFileBytes)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return releases.Unpack(shown, data)
}

// pull fetches the chart with the user's own Helm, which knows their repositories, credentials and plugins.
func (c *helmCommand) pull(ctx context.Context, s *session) (*releases.Release, error) {
	if s.Opener.Offline {
		return nil, errors.New("the chart is not a local one, and --offline keeps helm pull from fetching it")
	}
	folder, err := os.MkdirTemp("", "compatctl-chart")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	ctx, cancel := context.WithTimeout(ctx, pullTimeLimit)
	defer cancel()
	pull := exec.CommandContext(ctx, s.Command[0], c.pullArguments(folder)...)
	pull.WaitDelay = time.Second // a plugin may hold its pipes open
	if output, err := pull.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("helm pull failed, so the chart was not checked: %w: %s", errors.Join(ctx.Err(), err), c.lastError(string(output)))
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) != ".prov" {
			s.notice("checked %s, which helm pull fetched", name)
			return openPackagedChart(filepath.Join(folder, name), name)
		}
	}
	return nil, errors.New("helm pull fetched nothing, so the chart was not checked")
}

func (c *helmCommand) pullArguments(folder string) []string {
	args := []string{"pull", c.chart, "--destination", folder}
	for name := range strings.FieldsSeq(helmPullSettings) {
		if c.flags.Changed(name) {
			args = append(args, "--"+name, c.value(name))
		}
	}
	for name := range strings.FieldsSeq(helmPullSwitches) {
		if c.isOn(name) {
			args = append(args, "--"+name)
		}
	}
	return args
}

// urlSecrets matches the parts of a URL that may hold credentials: the user, and a query.
var urlSecrets = regexp.MustCompile(`(://)[^/\s]*@|\?[^\s"]+`)

// lastError returns the last error that Helm printed, without credentials.
func (c *helmCommand) lastError(output string) string {
	output = strings.TrimSpace(output)
	if i := strings.LastIndex(output, "Error: "); i >= 0 {
		output = output[i+len("Error: "):]
	}
	if password := c.value("password"); password != "" {
		output = strings.ReplaceAll(output, password, "…")
	}
	line, _, _ := strings.Cut(urlSecrets.ReplaceAllString(output, "$1"), "\n")
	return fmt.Sprintf("%.400s", line)
}
