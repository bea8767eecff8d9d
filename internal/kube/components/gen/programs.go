package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/kube/components"
	"github.com/compatctl/compatctl/matrix"
)

var (
	helpFlag     = regexp.MustCompile(`(?m)^ {1,8}(?:-\w, )?--([a-z][a-z0-9_.-]*)`)
	helpGate     = regexp.MustCompile(`(\w+)=true\|false \(`)
	unknownFlag  = regexp.MustCompile(`unknown flag: --([\w.-]+)`)
	invalidValue = regexp.MustCompile(`invalid argument .* for "(?:-\w, )?--([\w.-]+)" flag`)
	refusedGate  = regexp.MustCompile(`unrecognized feature gate: (\w+)|cannot set feature gate (\w+) to \w+, feature is locked to (\w+)`)
)

// build is the programs of one release.
type build struct {
	folder  string
	release matrix.Version
	listed  column // what --help shows
}

// ask runs a program with --help after the arguments, so that it only parses them.
func (b build) ask(ctx context.Context, program string, args ...string) (string, error) {
	output, err := exec.CommandContext(ctx, filepath.Join(b.folder, program), append(args, "--help")...).CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		err = nil
	}
	return string(output), err
}

func openBuild(ctx context.Context, folder string) (build, error) {
	b := build{folder: folder, listed: column{}}
	output, err := exec.CommandContext(ctx, filepath.Join(folder, components.Scheduler), "--version").Output()
	if err != nil {
		return b, err
	}
	if b.release, err = matrix.ParseVersion(strings.TrimSpace(strings.TrimPrefix(string(output), "Kubernetes "))); err != nil {
		return b, fmt.Errorf("%s: %w", folder, err)
	}
	for _, program := range programs {
		help, err := b.ask(ctx, program)
		if err != nil {
			return b, err
		}
		b.listed[program] = matches(helpFlag, help)
		if program == components.APIServer {
			b.listed[components.FeatureGates] = matches(helpGate, help)
		}
	}
	return b, nil
}

func matches(pattern *regexp.Regexp, text string) map[string]components.State {
	found := map[string]components.State{}
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found[strings.ReplaceAll(match[1], "_", "-")] = components.Present // the programs take either
	}
	return found
}

// fromPrograms builds a table from real programs. --help leaves out deprecated flags and stable gates,
// so each program is also offered every name that another release or the source has.
func fromPrograms(ctx context.Context, s sources, folders []string) (*components.Table, error) {
	var builds []build
	candidates := column{}
	for _, folder := range folders {
		b, err := openBuild(ctx, folder)
		if err != nil {
			return nil, err
		}
		builds = append(builds, b)
		candidates.add(b.listed)
	}
	slices.SortFunc(builds, func(a, b build) int { return a.release.Compare(b.release) })
	newest, err := s.flags(ctx, builds[len(builds)-1].release)
	if err != nil {
		return nil, err
	}
	candidates.add(newest.defined)
	table := &components.Table{Rows: map[string]map[string][]components.State{}}
	for _, b := range builds {
		c := column{}
		for _, program := range programs {
			if c[program], err = b.flags(ctx, program, candidates); err != nil {
				return nil, err
			}
		}
		if c[components.FeatureGates], err = b.gates(ctx, s, table, candidates); err != nil {
			return nil, err
		}
		addColumn(table, b.release, c)
	}
	return table, nil
}

func (c column) add(other column) {
	for program, states := range other {
		if c[program] == nil {
			c[program] = map[string]components.State{}
		}
		maps.Copy(c[program], states)
	}
}

// hidden returns the candidates that --help does not show, and whose names are somewhere in the program's file.
func (b build) hidden(program, row string, candidates column) ([]string, error) {
	file, err := os.ReadFile(filepath.Join(b.folder, program))
	names := slices.Sorted(maps.Keys(candidates[row]))
	return slices.DeleteFunc(names, func(name string) bool { return b.listed[row][name] != 0 || !bytes.Contains(file, []byte(name)) }), err
}

// flags offers the hidden candidates all at once. The program stops at the first that it does not take.
func (b build) flags(ctx context.Context, program string, candidates column) (map[string]components.State, error) {
	states := maps.Clone(b.listed[program])
	names, err := b.hidden(program, program, candidates)
	for err == nil && len(names) > 0 {
		var args []string
		for _, name := range names {
			args = append(args, "--"+name+"=0")
		}
		var output string
		output, err = b.ask(ctx, program, args...)
		accepted, rest := names, []string(nil)
		if match := unknownFlag.FindStringSubmatch(output); match != nil {
			at := slices.Index(names, match[1])
			accepted, rest = names[:at], names[at+1:]
		} else if match := invalidValue.FindStringSubmatch(output); match != nil {
			at := slices.Index(names, match[1])
			accepted, rest = names[:at+1], names[at+1:]
		}
		for _, name := range accepted {
			states[name] = components.Present
		}
		names = rest
	}
	return states, err
}

func (b build) gates(ctx context.Context, s sources, table *components.Table, candidates column) (map[string]components.State, error) {
	states := maps.Clone(b.listed[components.FeatureGates])
	canary, err := b.ask(ctx, components.APIServer, "--feature-gates=NoSuchGate=false")
	if err != nil {
		return nil, err
	}
	if !refusedGate.MatchString(canary) { // newer servers check their gates only when they start
		fromSource, err := s.gatesAfter(ctx, table, b.release)
		maps.Copy(states, fromSource)
		return states, err
	}
	names, err := b.hidden(components.APIServer, components.FeatureGates, candidates)
	if err != nil {
		return nil, err
	}
	for _, value := range []string{"false", "true"} {
		left := slices.Clone(names)
		for len(left) > 0 {
			output, err := b.ask(ctx, components.APIServer, "--feature-gates="+strings.Join(left, "="+value+",")+"="+value)
			if err != nil {
				return nil, err
			}
			match := refusedGate.FindStringSubmatch(output)
			if match == nil {
				break
			}
			isRefused := func(name string) bool { return name == match[1] || name == match[2] }
			left = slices.DeleteFunc(left, isRefused)
			names = slices.DeleteFunc(names, isRefused)
			if match[2] != "" {
				states[match[2]] = lockedTo(match[3] == "true")
			}
		}
	}
	for _, name := range names {
		states[name] = components.Present
	}
	return states, nil
}

func lockedTo(value bool) components.State {
	if value {
		return components.LockedOn
	}
	return components.LockedOff
}
