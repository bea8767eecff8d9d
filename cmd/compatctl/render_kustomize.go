package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/rules"
	kustomizerules "github.com/compatctl/compatctl/internal/rules/kustomize"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// renderKustomization prints the objects that one version builds. It prints nothing unless they are complete.
func renderKustomization(cmd *cobra.Command, opener *releases.Opener, source *releases.Release, clients clientFlag, policy *matrix.Policy) error {
	requirements, err := clients.resolved(cmd.Context(), policy.Matrix())
	if err != nil {
		return err
	}
	requirements, version, err := builder(policy.Matrix(), requirements)
	if err != nil {
		return err
	}
	run, err := engine.Load(cmd.Context(), engine.Request{
		Sources: []*releases.Release{source}, Clients: requirements, Policy: policy, Opener: opener,
		Settings: []any{kustomize.TopOnly, kustomize.OnlyVersion(version)},
	})
	if err != nil {
		return err
	}
	report, err := run.Judge()
	if err != nil {
		return err
	}
	var refusals []error
	for _, f := range report.Findings {
		line := fmt.Sprintf("%s:%d:%d: %s", f.File, f.Line, f.Column, f.Message)
		switch {
		case !slices.Contains(kustomizerules.Rules, rules.ByID(f.Rule)):
		case f.Severity == result.Error:
			refusals = append(refusals, errors.New(line))
		case f.Severity == result.Warning:
			say(cmd.ErrOrStderr(), "warning: %s", line)
		}
	}
	if len(refusals) > 0 {
		return exitError{exitIncompatible, errors.Join(refusals...)}
	}
	return printBuilt(cmd.OutOrStdout(), run.Set)
}

func printBuilt(w io.Writer, set *artifact.Set) error {
	i := slices.IndexFunc(set.Units, func(u *artifact.Unit) bool { return u.Format == kustomize.Format{} })
	if i < 0 {
		return fmt.Errorf("%s: it is not a kustomization", set.Source)
	}
	unit := set.Units[i]
	var missing []string
	for _, unread := range unit.Unread {
		missing = append(missing, unread.What+" was not read: "+unread.Why)
	}
	if unit.IsIncomplete() {
		return fmt.Errorf("%s: cannot build all objects\n%s", set.Source, cmp.Or(strings.Join(missing, "\n"), "scan says why"))
	}
	_, err := io.WriteString(w, kustomize.OutputOf(unit).Source)
	return err
}

// builder returns the requirements, with the newest kustomize if they name nothing that builds, and the version that builds.
func builder(known *matrix.Matrix, requirements []matrix.Requirement) ([]matrix.Requirement, matrix.Version, error) {
	var versions []matrix.Version
	for _, requirement := range requirements {
		client, err := known.Client(requirement.Client)
		switch {
		case err != nil:
			return nil, matrix.Version{}, err
		case requirement.Exact.IsZero():
			return nil, matrix.Version{}, errors.New("--client: render takes one version, not a range")
		case client.Name() == kustomize.Client || artifact.Embeds(client, kustomize.Client):
			versions = append(versions, artifact.EmbeddedVersion(client, kustomize.Client, requirement.Exact))
		case !client.IsServer():
			return nil, matrix.Version{}, fmt.Errorf("--client: %s builds no kustomization", client.Name())
		}
	}
	if len(versions) > 1 {
		return nil, matrix.Version{}, errors.New("--client: render takes one version, not several")
	}
	if len(versions) == 1 {
		return requirements, versions[0], nil
	}
	client, err := known.Client(kustomize.Client)
	if err != nil {
		return nil, matrix.Version{}, err
	}
	newest := client.Newest()
	return append(requirements, engine.Exactly(kustomize.Client, newest)), newest, nil
}
