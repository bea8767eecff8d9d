package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/compatctl/compatctl/matrix"
)

const versionCommandTimeout = 20 * time.Second

// resolved returns the requirements, after replacing NAME@installed by the version that the client's versionCommand prints.
// Nothing else runs that command: a policy file alone, as in a fork's pull request, must not start a program.
func (f *clientFlag) resolved(ctx context.Context, known *matrix.Matrix) ([]matrix.Requirement, error) {
	texts := slices.Clone(*f)
	for i, text := range texts {
		if name, wantsInstalled := strings.CutSuffix(text, "@installed"); wantsInstalled {
			version, err := installedVersion(ctx, known, name)
			if err != nil {
				return nil, fmt.Errorf("--client %s: %w", text, err)
			}
			texts[i] = name + "@" + version
		}
	}
	return texts.requirements()
}

var printedVersion = regexp.MustCompile(`(?:^|[^\w.])([vV]?\d+\.\d+(?:\.\d+)?(?:[-+][-+.\w]*\w)?)`)

func installedVersion(ctx context.Context, known *matrix.Matrix, name string) (string, error) {
	client, err := known.Client(name)
	if err != nil {
		return "", err
	}
	words := client.VersionCommand()
	if len(words) == 0 {
		return "", fmt.Errorf("%s gives %s no versionCommand", policyName, name)
	}
	ctx, cancel := context.WithTimeout(ctx, versionCommandTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	var stderr strings.Builder
	command.Stderr = &stderr
	command.WaitDelay = time.Second
	stdout, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%q failed: %w", strings.Join(words, " "), errors.Join(ctx.Err(), err))
	}
	found := printedVersion.FindStringSubmatch(string(stdout) + "\n" + stderr.String())
	if found == nil {
		return "", fmt.Errorf("%q printed no version such as v1.2.3", strings.Join(words, " "))
	}
	return found[1], nil
}
