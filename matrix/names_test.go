package matrix

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/kube/schema"
	"github.com/compatctl/compatctl/internal/text/suggest"
)

// At run time an unknown name means "no version", so the names in the source are checked against the data.
func TestSourceNamesOnlyKnownFacts(t *testing.T) {
	src := newSource()
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		return src.add(path, nil)
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, fault := range src.unknownNames(builtinNames(t)) {
		t.Error(fault)
	}
}

func TestMisspeltNamesAreFound(t *testing.T) {
	src := newSource()
	err := src.add("p/p.go", `package p
const prefix = "fucn."
var table = []string{"subst.defualts", "subst.defaults"}
func has(name string) bool { return client.Has(v, name) }
func f() {
	has("no.such-thing")
	has("subst.variables")
	client.With(prefix + name)
	client.With("func." + name)
	client.Fact(v, "kubernetes.least")
}`)
	if err != nil {
		t.Fatal(err)
	}
	if got := src.unknownNames(builtinNames(t)); len(got) != 4 {
		t.Errorf("want 4 faults, got:\n%s", strings.Join(got, "\n"))
	}
}

func builtinNames(t *testing.T) (names []string) {
	for _, name := range Builtin().Names() {
		names = slices.Concat(names, client(t, name).Capabilities(""), client(t, name).FactNames(""))
	}
	for _, gate := range schema.GateNames() {
		names = append(names, "gate."+gate)
	}
	return append(names, "field.Pod.spec.os", "gated.Pod.spec.os")
}

// source is parsed Go code. Without type information, functions and constants are told apart by name and package.
type source struct {
	positions *token.FileSet
	files     []*ast.File
	constants map[string]ast.Expr // by PACKAGE.NAME
	lookups   map[string]int      // the functions that take the name of a fact, and which argument that is
}

func newSource() *source {
	return &source{
		positions: token.NewFileSet(), constants: map[string]ast.Expr{},
		lookups: map[string]int{"Capability": 0, "Capabilities": 0, "With": 0, "Has": 1, "Fact": 1, "Facts": 0, "FactNames": 0},
	}
}

func (s *source) add(path string, text any) error {
	file, err := parser.ParseFile(s.positions, path, text, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	s.files = append(s.files, file)
	for _, declaration := range file.Decls {
		if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.CONST {
			for _, spec := range group.Specs {
				for i, value := range spec.(*ast.ValueSpec).Values {
					s.constants[file.Name.Name+"."+spec.(*ast.ValueSpec).Names[i].Name] = value
				}
			}
		}
	}
	return nil
}

func functionKey(file *ast.File, name string) string {
	if ast.IsExported(name) {
		return name
	}
	return file.Name.Name + "." + name
}

// nameArgument returns the argument that names a fact, if n calls a function that looks one up.
func (s *source) nameArgument(file *ast.File, n ast.Node) ast.Expr {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return nil
	}
	function, _ := call.Fun.(*ast.Ident)
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		function = method.Sel
	}
	if function == nil {
		return nil
	}
	if i, found := s.lookups[functionKey(file, function.Name)]; found && i < len(call.Args) {
		return call.Args[i]
	}
	return nil
}

// addWrappers adds to lookups each function that passes a parameter on to one of them.
func (s *source) addWrappers() {
	for _, file := range s.files {
		for _, declaration := range file.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if !ok {
				continue
			}
			var parameters []string
			for _, field := range function.Type.Params.List {
				for _, name := range field.Names {
					parameters = append(parameters, name.Name)
				}
			}
			key := functionKey(file, function.Name.Name)
			for n := range ast.Preorder(function) {
				_, known := s.lookups[key]
				if name, ok := s.nameArgument(file, n).(*ast.Ident); ok && !known && slices.Contains(parameters, name.Name) {
					s.lookups[key] = slices.Index(parameters, name.Name)
				}
			}
		}
	}
}

// constantPrefix returns the text that an expression is known to begin with, and whether that is all of it.
func (s *source) constantPrefix(pkg string, e ast.Expr) (text string, whole bool) {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, _ = strconv.Unquote(e.Value)
		return text, true
	case *ast.Ident:
		return s.constantPrefix(pkg, s.constants[pkg+"."+e.Name])
	case *ast.SelectorExpr:
		if other, ok := e.X.(*ast.Ident); ok {
			return s.constantPrefix(other.Name, e.Sel)
		}
	case *ast.BinaryExpr:
		left, whole := s.constantPrefix(pkg, e.X)
		if !whole {
			return left, false
		}
		right, whole := s.constantPrefix(pkg, e.Y)
		return left + right, whole
	case *ast.CallExpr:
		if function, ok := e.Fun.(*ast.SelectorExpr); ok && function.Sel.Name == "Sprintf" {
			format, _ := s.constantPrefix(pkg, e.Args[0])
			text, _, _ = strings.Cut(format, "%")
		}
	}
	return text, false
}

var nameShape = regexp.MustCompile(`^[a-z-]+\.[a-z.-]{6,}[a-z]$`)

// unknownNames reports each look-up of a name that the data lacks, and each other literal that looks like a typo of a name.
func (s *source) unknownNames(names []string) (faults []string) {
	for count := 0; count < len(s.lookups); {
		count = len(s.lookups)
		s.addWrappers()
	}
	begins := func(prefix string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, prefix) })
	}
	for _, file := range s.files {
		for n := range ast.Preorder(file) {
			text, whole := s.constantPrefix(file.Name.Name, s.nameArgument(file, n))
			whole = whole && !strings.HasSuffix(text, ".")
			if strings.Contains(text, ".") && (whole && !slices.Contains(names, text) || !begins(text)) {
				faults = append(faults, fmt.Sprintf("%s: no client's data has %q", s.positions.Position(n.Pos()), text))
			}
			literal, ok := n.(*ast.BasicLit)
			if !ok {
				continue
			}
			if text, _ := strconv.Unquote(literal.Value); nameShape.MatchString(text) && !begins(text) {
				if i := slices.IndexFunc(names, func(name string) bool { return suggest.Distance(text, name) <= 2 }); i >= 0 {
					faults = append(faults, fmt.Sprintf("%s: %q looks like a typo of %q", s.positions.Position(n.Pos()), text, names[i]))
				}
			}
		}
	}
	return faults
}
