package manifest

import (
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// RefusalError says that the client would fail on a file. Each line names a place and a cause.
type RefusalError []string

func (r RefusalError) Error() string { return strings.Join(r, "\n") }

// Render returns the exact bytes that one version of a client makes of a file, or a RefusalError.
func Render(file releases.File, client *matrix.Client, version matrix.Version, values subst.Lookup) ([]byte, error) {
	if !client.Known().Contains(version) {
		return nil, fmt.Errorf("%s %s is older than the data, which starts at %s", client.Name(), version, client.Releases()[0])
	}
	data, err := file.Read()
	if err != nil || !client.Has(version, artifact.SubstVariables) {
		return data, err
	}
	source := string(data)
	template, err := subst.Parse(source, artifact.DialectOf(client, version))
	if err != nil {
		return nil, fmt.Errorf("%s: ${…} is %w", file.Path, err)
	}
	var refusal RefusalError
	cursor := srcmap.NewCursor(source)
	refuse := func(offset int, cause string) {
		at := cursor.Position(offset)
		refusal = append(refusal, fmt.Sprintf("%s:%d:%d: %s %s %s", file.Path, at.Line, at.Column, client.Name(), version, cause))
	}
	for _, fault := range template.Errors {
		refuse(fault.Start, fmt.Sprintf("cannot parse %s: %s", source[fault.Start:fault.End], fault.Reason))
	}
	if len(refusal) > 0 {
		return nil, refusal
	}
	if missing := template.Missing(values); len(missing) > 0 {
		return nil, RefusalError{fmt.Sprintf("%s: %s %s needs a value for %s; give each with --set NAME=VALUE",
			file.Path, client.Name(), version, strings.Join(missing, ", "))}
	}
	text, panics, err := template.Expand(values)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	for _, crash := range panics {
		refuse(crash.At.Start, "panics on the substring of "+crash.At.Name)
	}
	if len(refusal) > 0 {
		return nil, refusal
	}
	return []byte(text.String), nil
}
