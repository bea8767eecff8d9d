// Package install works out what a command line would install, with which client and into which cluster, and judges that.
package install

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Request is a command line to check. The environment is read as the command would read it.
type Request struct {
	Command   []string // the program and its arguments
	Clients   []matrix.Requirement
	Policy    *matrix.Policy      // optional: its clients and waivers apply
	CRDs      []*releases.Release // more CRDs to check field types against
	Opener    *releases.Opener
	NoCluster bool
}

// Outcome is the answer to a request.
type Outcome struct {
	Report *result.Report
	Stdin  []byte // what the check read from standard input, and the command must be given; nil if it read nothing
}

// program is a client whose command lines can be checked.
type program struct {
	forms []string // the subcommands that check understands, for messages
	check func(context.Context, *session) (*result.Report, error)
}

// programs returns the programs by name.
func programs() map[string]program {
	return map[string]program{
		capi.Clusterctl:  {[]string{"init", "upgrade apply", "generate cluster"}, checkClusterctl},
		helm.Client:      {helmActions, checkHelm},
		manifest.Kubectl: {[]string{"apply -f"}, checkKubectl},
	}
}

// Check judges a command line. An error means that it could not tell, and the command must not run.
func Check(ctx context.Context, request Request) (*Outcome, error) {
	p, known := programs()[programName(request.Command[0])]
	if !known {
		return nil, notUnderstood(request.Command[0])
	}
	s := &session{Request: request, matrix: request.Policy.Matrix()}
	report, err := p.check(ctx, s)
	if err != nil {
		return nil, err
	}
	return &Outcome{report, s.stdin}, nil
}

// programName returns the program that a path such as bin/clusterctl-v1.9.4 or kubectl.exe stands for.
// A plugin, such as kubectl-krew, stands for none.
func programName(path string) string {
	name := strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:])
	name = strings.TrimSuffix(name, ".exe")
	for known := range programs() {
		suffix, found := strings.CutPrefix(name, known)
		if found && isBuildSuffix(strings.TrimLeft(suffix, "-_.")) {
			return known
		}
	}
	return name
}

func isBuildSuffix(suffix string) bool {
	version := strings.TrimPrefix(suffix, "v")
	return version != "" && '0' <= version[0] && version[0] <= '9' ||
		slices.ContainsFunc([]string{"linux", "darwin", "windows"}, func(system string) bool { return strings.HasPrefix(suffix, system) })
}

// notUnderstood returns the error for an unsupported command. what is the start of the command line.
func notUnderstood(what string) error {
	var forms []string
	for _, name := range slices.Sorted(maps.Keys(programs())) {
		for _, form := range programs()[name].forms {
			forms = append(forms, name+" "+form)
		}
	}
	return fmt.Errorf("cannot check %q, so it was not run\ncheck understands: %s", what, strings.Join(forms, ", "))
}
