package action

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/atomicfile"
	"github.com/compatctl/compatctl/internal/output/markdown"
	"github.com/compatctl/compatctl/internal/output/report"
	"github.com/compatctl/compatctl/internal/text/redact"
)

type output struct{ name, value string }

// Publish writes the report's files, the step's outputs and summary, and the comment.
func (j *Job) Publish(ctx context.Context, log io.Writer, r *result.Report, notes string, options report.Options) error {
	minimums := map[string]string{}
	for _, c := range r.Clients {
		minimums[c.Name] = c.Minimum
	}
	minimumsJSON, err := json.Marshal(minimums)
	if err != nil {
		return err
	}
	paths, err := j.writeFiles(r, notes, options)
	if err != nil {
		return err
	}
	outputs := append([]output{{"verdict", string(r.Verdict)}, {"release", r.Release}, {"minimum-versions", string(minimumsJSON)}}, paths...)
	return j.conclude(ctx, log, outputs, report.Markdown(r, options))
}

// PublishFailure reports that the gate could not tell. It also replaces the comment, which may hold an earlier verdict.
func (j *Job) PublishFailure(ctx context.Context, log io.Writer, cause error) error {
	message := redact.URLs(cause.Error())
	fmt.Fprint(log, report.Command("error", message))
	return j.conclude(ctx, log, []output{{"verdict", "unknown"}}, "## compatctl: could not tell\n\nNothing was judged.\n\n"+markdown.Block(report.Lines(message)))
}

// writeFiles uses a folder of its own, since a job may use the Action more than once.
func (j *Job) writeFiles(r *result.Report, notes string, options report.Options) ([]output, error) {
	folder, err := os.MkdirTemp(j.getenv("RUNNER_TEMP"), "compatctl-")
	if err != nil {
		return nil, err
	}
	paths := []output{{"notes", filepath.Join(folder, "notes.md")}}
	if err := atomicfile.Write(paths[0].value, []byte(notes), 0o644); err != nil {
		return nil, err
	}
	for _, file := range []struct{ output, format string }{{"report", "json"}, {"sarif", "sarif"}} {
		var text bytes.Buffer
		write, err := report.For(file.format)
		if err != nil {
			return nil, err
		}
		path := filepath.Join(folder, "report."+file.format)
		if err := errors.Join(write(&text, r, options), atomicfile.Write(path, text.Bytes(), 0o644)); err != nil {
			return nil, err
		}
		paths = append(paths, output{file.output, path})
	}
	return paths, nil
}

func (j *Job) conclude(ctx context.Context, log io.Writer, outputs []output, summary string) error {
	var lines string
	for _, o := range outputs {
		// The delimiter is random, so no value can hold it.
		lines += fmt.Sprintf("%s<<%s\n%s\n%[2]s\n", o.name, rand.Text(), o.value)
	}
	if err := errors.Join(j.appendTo("GITHUB_OUTPUT", lines), j.appendTo("GITHUB_STEP_SUMMARY", summary+"\n")); err != nil {
		return err
	}
	if err := j.comment(ctx, summary); err != nil {
		fmt.Fprint(log, report.Command("warning", "The comment was not posted; a fork's token may not write. The summary has the report.\n"+err.Error()))
	}
	return nil
}

// appendTo adds to one of the runner's files, which the runner reads only when the step has ended.
func (j *Job) appendTo(variable, text string) error {
	path := j.getenv(variable)
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// comment keeps one comment for each path that the workflow gates.
func (j *Job) comment(ctx context.Context, text string) error {
	if !j.Comment || j.pull == 0 || j.isQueued {
		return nil
	}
	repo, err := j.repo()
	if err == nil {
		_, err = j.hub.Comment(ctx, repo, j.pull, fmt.Sprintf("<!-- compatctl %.6x -->", sha256.Sum256([]byte(j.Path))), text)
	}
	return err
}
