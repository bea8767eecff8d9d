package helm

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm/chartfiles"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// IsChart reports whether a source is a chart's folder or archive, or its Chart.yaml.
func IsChart(source *releases.Release) bool {
	return slices.ContainsFunc(source.Files, func(f releases.File) bool {
		return path.Base(f.Name) == chartfiles.Metadata && strings.Count(f.Name, "/") <= 1
	})
}

// RefusalError says where Helm would stop.
type RefusalError string

func (r RefusalError) Error() string { return string(r) }

func refusal(at artifact.Location, message string) error {
	position := srcmap.NewCursor(at.File.Source).Position(at.Start)
	if at.IsConfidential() {
		message = "Helm stops here"
	}
	return RefusalError(fmt.Sprintf("%s:%d:%d: %s", at.Path, position.Line, position.Column, message))
}

// Print returns what helm template prints for a top chart, or a RefusalError. The text holds the user's values.
func (c *Chart) Print(ctx context.Context, helm, server matrix.Version) (string, error) {
	s, err := newSession(c, c.User, c.versions, c.loader, &sync.Mutex{})
	if err != nil {
		return "", err
	}
	request := s.request()
	request.Helm, request.Kube = s.helm.Of(helm), s.kube.Of(server)
	s.accepted = request.Kube
	result, err := s.renderer.Render(ctx, request)
	switch {
	case err != nil:
		return "", fmt.Errorf("%s: %w", c.Path, err)
	case len(result.Cases) == 0 || s.model.top.Metadata.Type == "library":
		return "", RefusalError(c.Path + ": Helm cannot load, parse or install the chart")
	}
	if failures := s.failuresOf(result); len(failures) > 0 {
		return "", refusal(failures[0].At, "Helm stops here: "+failures[0].Message)
	}
	b := variantBuilder{session: s, rendering: &Rendering{}, result: result}
	if err := b.build(ctx); err != nil {
		return "", err
	}
	var list []*placed
	for _, o := range result.Cases[0].Outputs {
		if o.Unsupported != nil && o.Template != nil {
			return "", fmt.Errorf("%s: %w", o.Path, o.Unsupported)
		}
		list = append(list, b.byOutput[o]...)
	}
	sortForInstall(list)
	var text strings.Builder
	for _, p := range list {
		switch d := p.document; {
		case d.Fault != nil:
			return "", refusal(d.AtText(d.Fault.Offset, d.Fault.Offset), "invalid YAML: "+d.Fault.Message)
		case d.Root.Type() != yamldoc.Null && d.Root.Kind != yamldoc.Mapping:
			return "", refusal(d.At(nil), "the document is not an object")
		case p.stage != unknownHook:
			text.WriteString("---\n# Source: " + p.path + "\n" + d.Text)
		}
	}
	return text.String(), nil
}
