package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/format/helm/render"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rules"
	helmrules "github.com/compatctl/compatctl/internal/rules/helm"
	"github.com/compatctl/compatctl/matrix"
)

// renderChart prints what helm template prints, or fails where that would.
func renderChart(cmd *cobra.Command, request engine.Request, clients clientFlag, chart *chartFlags, set setFlag) error {
	user, err := chart.setting(set)
	if err != nil {
		return err
	}
	requirements, err := clients.resolved(cmd.Context(), request.Policy.Matrix())
	if err != nil {
		return err
	}
	helmVersion, server, err := chartVersions(request.Policy.Matrix(), requirements, &user)
	if err != nil {
		return err
	}
	user.Helm = matrix.Exactly(helmVersion)
	user.Complete, user.SkipsCRDs, user.NotStored = true, true, true
	request.Settings = []any{user}
	request.Clients = []matrix.Requirement{
		engine.Exactly(helm.Client, helmVersion),
		engine.Exactly(kube.Client, server),
	}
	run, err := engine.Load(cmd.Context(), request)
	if err != nil {
		return err
	}
	charts := helm.Charts(run.Set)
	if len(charts) != 1 {
		return fmt.Errorf("%s: render takes one chart, and this holds %d", run.Set.Source, len(charts))
	}
	if missing := charts[0].MissingDependencies(); len(missing) > 0 {
		return fmt.Errorf("%s: the dependency %s is not in charts/; run helm dependency build first", run.Set.Source, missing[0].Name)
	}
	report, err := run.Judge()
	if err != nil {
		return err
	}
	var refusals []error
	for _, f := range report.Findings {
		if f.Severity == result.Error && slices.Contains(helmrules.Rules, rules.ByID(f.Rule)) {
			refusals = append(refusals, fmt.Errorf("%s:%d:%d: %s", f.File, f.Line, f.Column, f.Message))
		}
	}
	if len(refusals) > 0 {
		return exitError{exitIncompatible, errors.Join(refusals...)}
	}
	text, err := charts[0].Print(cmd.Context(), helmVersion, server)
	if _, refused := errors.AsType[helm.RefusalError](err); refused {
		return exitError{exitIncompatible, err}
	}
	if err == nil {
		_, err = io.WriteString(cmd.OutOrStdout(), text)
	}
	return err
}

// chartVersions returns the versions to render for. Without a server, the chart sees what helm template makes up.
func chartVersions(known *matrix.Matrix, requirements []matrix.Requirement, user *helm.UserValues) (helmVersion, server matrix.Version, err error) {
	named := map[string]matrix.Version{}
	for _, requirement := range requirements {
		switch {
		case requirement.Client != helm.Client && requirement.Client != kube.Client:
			return helmVersion, server, fmt.Errorf("--client: %s renders no chart", requirement.Client)
		case requirement.Exact.IsZero() || !named[requirement.Client].IsZero():
			return helmVersion, server, errors.New("--client: render takes one version of helm and one of kubernetes, not several or a range")
		}
		named[requirement.Client] = requirement.Exact
	}
	client, err := known.Client(helm.Client)
	if err != nil {
		return helmVersion, server, err
	}
	helmVersion, server = named[helm.Client], named[kube.Client]
	if helmVersion.IsZero() {
		helmVersion = client.Newest()
	}
	if !server.IsZero() {
		return helmVersion, server, nil
	}
	assumed, _ := client.Fact(helmVersion, "template.kube-version")
	if server, err = matrix.ParseVersion(assumed); err != nil {
		return helmVersion, server, fmt.Errorf("--client: helm %s is older than the data", helmVersion)
	}
	kubernetes, err := known.Client(kube.Client)
	if err == nil {
		user.APIVersions, user.OnlyAPIVersions = render.ClientAPIs(kubernetes, server), true
	}
	return helmVersion, server, err
}
