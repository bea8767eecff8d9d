package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/install"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
)

// clientFlag is --client.
type clientFlag []string

func (f *clientFlag) register(cmd *cobra.Command, usage string) {
	cmd.Flags().StringArrayVar((*[]string)(f), "client", nil, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("client", completeClient))
}

const mustWorkUsage = "versions that must work, as `NAME@VERSION` or NAME@RANGE; repeats"

func (f *clientFlag) requirements() ([]matrix.Requirement, error) {
	var requirements []matrix.Requirement
	for _, text := range *f {
		requirement, err := matrix.ParseRequirement(text)
		if err != nil {
			return nil, fmt.Errorf("--client: %w", err)
		}
		requirements = append(requirements, requirement)
	}
	return requirements, nil
}

func completeClient(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var words []string
	var flags policyFlags
	flags.policyPath, _ = cmd.Flags().GetString("policy")
	policy, _ := flags.load(cmd) // with a fault in the file, the built-in clients are still worth offering
	if name, _, found := strings.Cut(typed, "@"); found {
		if client, err := policy.Matrix().Client(name); err == nil {
			for _, v := range client.Releases() {
				words = append(words, name+"@"+v.String())
			}
		}
		return words, cobra.ShellCompDirectiveNoFileComp
	}
	for _, name := range policy.Matrix().Names() {
		words = append(words, name+"@")
	}
	return words, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// setFlag is --set.
type setFlag []string

func (f *setFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar((*[]string)(f), "set", nil, "a template variable or a chart's value, as `NAME=VALUE`; repeats; the environment is not read")
}

func (f *setFlag) values() (map[string]string, error) {
	values := map[string]string{}
	for _, text := range *f {
		name, value, found := strings.Cut(text, "=")
		if !found || name == "" {
			// The text may be a value, so it is not repeated.
			return nil, errors.New("--set takes NAME=VALUE")
		}
		values[name] = value
	}
	return values, nil
}

// versionFlag returns the version in a string flag, or the zero Version if the flag was not given.
func versionFlag(cmd *cobra.Command, name string) (matrix.Version, error) {
	flag := cmd.Flags().Lookup(name)
	if !flag.Changed {
		return matrix.Version{}, nil
	}
	v, err := matrix.ParseVersion(flag.Value.String())
	if err != nil {
		return v, fmt.Errorf("--%s: %w", name, err)
	}
	return v, nil
}

// judgeFlags are the flags of every command that judges release files.
type judgeFlags struct {
	sourceFlags

	policy  policyFlags
	clients clientFlag
	set     setFlag
	chart   chartFlags
	crds    []string
	exclude []string
}

func (f *judgeFlags) register(cmd *cobra.Command) {
	f.sourceFlags.register(cmd)
	f.policy.register(cmd)
	f.clients.register(cmd, mustWorkUsage)
	f.set.register(cmd)
	f.chart.register(cmd)
	f.chart.registerExplore(cmd)
	cmd.Flags().StringArrayVar(&f.crds, "crds", nil, "a `PATH` with more CRDs to check custom resources against; repeats")
	cmd.Flags().StringArrayVar(&f.exclude, "exclude", nil, "leave files out of a folder, by a `PATTERN` as in .gitignore; repeats")
	cmd.Flags().String("release", "", "the `VERSION` of these files (default: the chart's version, the tag, or the folder's name)")
}

// request returns all of a request but its sources.
func (f *judgeFlags) request(cmd *cobra.Command, policy *matrix.Policy) (request engine.Request, err error) {
	request.Opener = f.opener(cmd)
	request.Policy = policy
	request.Follow = install.OperatorProviders
	if request.Clients, err = f.clients.resolved(cmd.Context(), request.Policy.Matrix()); err != nil {
		return request, err
	}
	values, err := f.set.values()
	if err != nil {
		return request, err
	}
	request.Values = subst.Values(values)
	chartValues, err := f.chart.setting(f.set)
	if err != nil {
		return request, err
	}
	request.Settings = append(request.Settings, chartValues)
	if request.CRDs, err = f.openAll(cmd, f.crds); err != nil {
		return request, fmt.Errorf("--crds: %w", err)
	}
	request.Version, err = versionFlag(cmd, "release")
	return request, err
}
