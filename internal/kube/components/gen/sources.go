package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/kube/components"
	"github.com/compatctl/compatctl/internal/upstream"
	"github.com/compatctl/compatctl/matrix"
)

const kubernetes = "k8s.io/kubernetes"

// flagFolders says where flags are defined, and for which programs. Giving a program too many only misses a fault.
var flagFolders = []struct {
	module, folder string
	programs       []string
}{
	{kubernetes, "cmd/kube-apiserver", []string{components.APIServer}},
	{kubernetes, "pkg/controlplane/apiserver", []string{components.APIServer}},
	{kubernetes, "pkg/kubeapiserver", []string{components.APIServer}},
	{kubernetes, "cmd/kube-controller-manager", []string{components.ControllerManager}},
	{kubernetes, "cmd/kube-scheduler", []string{components.Scheduler}},
	{kubernetes, "cmd/kubelet", []string{components.Kubelet}},
	{kubernetes, "pkg/kubelet/config", []string{components.Kubelet}},
	{"k8s.io/apiserver", "pkg/server/options", []string{components.APIServer, components.ControllerManager, components.Scheduler}},
	{"k8s.io/component-base", ".", programs},
}

// sources reads the modules of Kubernetes releases.
type sources struct{ modules upstream.Modules }

// folder returns the source of a module's newest release in the series of a Kubernetes version.
func (s sources) folder(ctx context.Context, module string, v matrix.Version) (string, error) {
	releases, err := s.modules.Releases(ctx, module)
	if err != nil {
		return "", err
	}
	for _, release := range slices.Backward(releases) {
		if release.Minor() == v.Minor() {
			return s.modules.Source(ctx, module, release)
		}
	}
	return "", fmt.Errorf("%s has no release for Kubernetes %s", module, v)
}

// extend adds the minor versions that the table lacks. The source does not show every flag, since some names are
// computed. So a column is the one before it, with the differences between the two sources.
func (s sources) extend(ctx context.Context, table *components.Table) error {
	releases, err := s.modules.Releases(ctx, kubernetes)
	if err != nil || len(table.Releases) == 0 {
		return cmp.Or(err, errors.New("the table is empty; name folders with programs"))
	}
	for _, release := range upstream.NewestOfEachSeries(releases) {
		last := table.Releases[len(table.Releases)-1]
		if release.Compare(last) <= 0 || release.SameSeries(last) {
			continue
		}
		before, err := s.flags(ctx, last)
		if err != nil {
			return err
		}
		after, err := s.flags(ctx, release)
		if err != nil {
			return err
		}
		c := lastColumn(table)
		applyDifferences(c, before, after)
		if c[components.FeatureGates], err = s.gatesAfter(ctx, table, release); err != nil {
			return err
		}
		addColumn(table, release, c)
	}
	return nil
}

func applyDifferences(c column, before, after flagSource) {
	for _, program := range programs {
		for name := range before.defined[program] {
			if after.mentioned[program][name] == 0 {
				delete(c[program], name)
			}
		}
		for name := range after.defined[program] {
			if before.defined[program][name] == 0 {
				c[program][name] = components.Present
			}
		}
	}
}

// flagSource holds the flags that a release's source defines, and all its strings that could be the name of one.
type flagSource struct{ defined, mentioned column }

var (
	flagName   = regexp.MustCompile(`^[a-z][a-z0-9]*([-.][a-z0-9]+)*$`)
	flagMethod = regexp.MustCompile(`^(\w*VarP?F?|register\w*)$`)
)

func (s sources) flags(ctx context.Context, v matrix.Version) (flagSource, error) {
	all := flagSource{column{}, column{}}
	for _, place := range flagFolders {
		root, err := s.folder(ctx, place.module, v)
		if err != nil {
			return all, err
		}
		defined, mentioned := map[string]components.State{}, map[string]components.State{}
		err = inspect(filepath.Join(root, place.folder), func(n ast.Node) {
			if name := dashed(stringOf(n)); flagName.MatchString(name) {
				mentioned[name] = components.Present
			}
			if call, isCall := n.(*ast.CallExpr); isCall && len(call.Args) >= 3 && flagMethod.MatchString(nameOf(call.Fun)) {
				if name := definedName(call); flagName.MatchString(name) {
					defined[name] = components.Present
					mentioned[name] = components.Present
				}
			}
		})
		if err != nil {
			return all, err
		}
		for _, program := range place.programs {
			all.defined.add(column{program: defined})
			all.mentioned.add(column{program: mentioned})
		}
	}
	return all, nil
}

func dashed(name string) string { return strings.ReplaceAll(name, "_", "-") }

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

// definedName returns the flag that a call defines. The kubelet registers cAdvisor's flags by constants of the same name.
func definedName(call *ast.CallExpr) string {
	if !strings.HasPrefix(nameOf(call.Fun), "register") {
		return dashed(stringOf(call.Args[1]))
	}
	if constant, is := call.Args[2].(*ast.SelectorExpr); is {
		return strings.ToLower(wordStart.ReplaceAllString(constant.Sel.Name, "$1-$2"))
	}
	return dashed(stringOf(call.Args[2]))
}

// gatesAfter returns the gates of the release that follows the table's last. A gate that the source of the last one
// does not show comes from a library that is not read here, and is taken to stay.
func (s sources) gatesAfter(ctx context.Context, table *components.Table, release matrix.Version) (map[string]components.State, error) {
	before, err := s.gates(ctx, table.Releases[len(table.Releases)-1])
	if err != nil {
		return nil, err
	}
	after, err := s.gates(ctx, release)
	if err != nil {
		return nil, err
	}
	states := lastColumn(table)[components.FeatureGates]
	maps.DeleteFunc(states, func(name string, _ components.State) bool { return before[name] != 0 })
	maps.Copy(states, after)
	return states, nil
}

func (s sources) gates(ctx context.Context, v matrix.Version) (map[string]components.State, error) {
	names := map[string]string{} // of the gates, by the constants that hold them
	specs := map[string]components.State{}
	for _, module := range []string{"k8s.io/apiserver", kubernetes} {
		root, err := s.folder(ctx, module, v)
		if err != nil {
			return nil, err
		}
		err = inspect(filepath.Join(root, "pkg", "features"), func(n ast.Node) {
			if constant, is := n.(*ast.ValueSpec); is && len(constant.Values) == 1 {
				names[constant.Names[0].Name] = stringOf(constant.Values[0])
			}
			if entry, is := n.(*ast.KeyValueExpr); is && stateOf(entry.Value, v) != 0 {
				specs[nameOf(entry.Key)] = stateOf(entry.Value, v)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	states := map[string]components.State{}
	for constant, state := range specs {
		states[cmp.Or(names[constant], constant)] = state
	}
	if len(states) == 0 {
		return nil, fmt.Errorf("the source of Kubernetes %s has no feature gates where they used to be", v)
	}
	return states, nil
}

// stateOf reads a FeatureSpec, or the last of a list of them that applies to a version. It returns 0 for anything else.
func stateOf(e ast.Expr, v matrix.Version) (state components.State) {
	literal, is := e.(*ast.CompositeLit)
	if !is {
		return 0
	}
	fields := map[string]ast.Expr{}
	for _, element := range literal.Elts {
		if field, is := element.(*ast.KeyValueExpr); is {
			fields[nameOf(field.Key)] = field.Value
		} else {
			state = cmp.Or(stateOf(element, v), state)
		}
	}
	if call, is := fields["Version"].(*ast.CallExpr); is && len(call.Args) == 1 {
		if since, err := matrix.ParseVersion(stringOf(call.Args[0])); err == nil && since.Compare(v) > 0 {
			return 0
		}
	}
	switch {
	case fields["Default"] == nil:
		return state
	case nameOf(fields["LockToDefault"]) == "true":
		return lockedTo(nameOf(fields["Default"]) == "true")
	}
	return components.Present
}

// inspect visits every node of the Go files below a folder, tests excepted.
func inspect(folder string, visit func(ast.Node)) error {
	return filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{"example", "testing"}, entry.Name()):
			return filepath.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for n := range ast.Preorder(file) {
			visit(n)
		}
		return nil
	})
}

// nameOf returns the last name in x or in pkg.x.
func nameOf(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return ""
}

func stringOf(n ast.Node) string {
	literal, is := n.(*ast.BasicLit)
	if !is {
		return ""
	}
	text, _ := strconv.Unquote(literal.Value) // "" for a number
	return text
}
