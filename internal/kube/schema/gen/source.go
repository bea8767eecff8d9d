package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// release is what the source of one Kubernetes release says.
type release struct {
	version string
	minor   int
	types   map[string]*goType // by a name such as core.v1.Container
	gates   []gate
}

// goType is a type declaration.
type goType struct {
	pkg        string            // such as core.v1
	apiVersion string            // of its package
	imports    map[string]string // of its file: the local name to a name like pkg
	expr       ast.Expr
	comment    string   // all comments between the declaration before it and itself
	constants  []string // the values of the string constants that have this type
	partial    bool     // it also has constants that are not literals, so it cannot be an enum
	lifecycle  map[string]int
}

// goField is a field as JSON has it.
type goField struct {
	name, word, comment string
	pointer             bool
}

func packageName(folder string) string {
	folder = filepath.ToSlash(folder)
	return path.Base(path.Dir(folder)) + "." + path.Base(folder)
}

func (r *release) readPackage(folder string) error {
	pkg := packageName(folder)
	var files []*ast.File
	for _, pattern := range []string{"*types*.go", "register.go", "zz_generated.prerelease-lifecycle.go"} {
		paths, _ := filepath.Glob(filepath.Join(folder, pattern)) // the patterns are well formed
		for _, each := range paths {
			if strings.HasSuffix(each, "_test.go") || strings.Contains(each, "swagger_doc") {
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), each, nil, parser.ParseComments|parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			files = append(files, file)
		}
	}
	var declared []*goType
	for _, file := range files {
		declared = append(declared, r.readTypes(pkg, file)...)
	}
	group := ""
	for _, file := range files {
		group += r.readConstants(pkg, file)
		r.readLifecycle(pkg, file)
	}
	for _, t := range declared {
		t.apiVersion = path.Join(group, filepath.Base(folder))
	}
	return nil
}

func (r *release) readTypes(pkg string, file *ast.File) (declared []*goType) {
	imports := map[string]string{}
	for _, spec := range file.Imports {
		imported := stringValue(spec.Path)
		local := path.Base(imported)
		if spec.Name != nil {
			local = spec.Name.Name
		}
		imports[local] = packageName(imported)
	}
	previousEnd := file.Package
	for _, declaration := range file.Decls {
		if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.TYPE {
			for _, each := range group.Specs {
				spec := each.(*ast.TypeSpec)
				t := &goType{pkg: pkg, imports: imports, expr: spec.Type, lifecycle: map[string]int{}}
				for _, comment := range file.Comments {
					if previousEnd < comment.Pos() && comment.Pos() < spec.Pos() {
						t.comment += comment.Text()
					}
				}
				r.types[pkg+"."+spec.Name.Name] = t
				declared = append(declared, t)
			}
		}
		previousEnd = declaration.End()
	}
	return declared
}

// readConstants adds string constants to their types, and returns the API group if the file declares it.
func (r *release) readConstants(pkg string, file *ast.File) (group string) {
	for n := range ast.Preorder(file) {
		spec, ok := n.(*ast.ValueSpec)
		if !ok || len(spec.Values) != 1 {
			continue
		}
		typeName, value := spec.Type, spec.Values[0]
		if conversion, ok := value.(*ast.CallExpr); ok && len(conversion.Args) == 1 {
			typeName, value = conversion.Fun, conversion.Args[0]
		}
		text := stringValue(value)
		if spec.Names[0].Name == "GroupName" {
			group = text
		}
		name, isNamed := typeName.(*ast.Ident)
		if !isNamed || r.types[pkg+"."+name.Name] == nil {
			continue
		}
		t := r.types[pkg+"."+name.Name]
		if _, isLiteral := value.(*ast.BasicLit); !isLiteral || strings.ContainsAny(text, " #") {
			t.partial = true
		} else if text != "" {
			t.constants = append(t.constants, text)
		}
	}
	return group
}

func stringValue(e ast.Expr) string {
	literal, ok := e.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return ""
	}
	text, _ := strconv.Unquote(literal.Value) // it was parsed as a string
	return text
}

// readLifecycle reads methods such as APILifecycleRemoved, which return a major and a minor version.
func (r *release) readLifecycle(pkg string, file *ast.File) {
	for _, declaration := range file.Decls {
		method, ok := declaration.(*ast.FuncDecl)
		if !ok || method.Recv == nil || method.Name.Name != "APILifecycleDeprecated" && method.Name.Name != "APILifecycleRemoved" {
			continue
		}
		receiver := method.Recv.List[0].Type.(*ast.StarExpr).X.(*ast.Ident).Name
		minor := method.Body.List[0].(*ast.ReturnStmt).Results[1].(*ast.BasicLit).Value
		if t := r.types[pkg+"."+receiver]; t != nil {
			t.lifecycle[strings.ToLower(strings.TrimPrefix(method.Name.Name, "APILifecycle"))], _ = strconv.Atoi(minor)
		}
	}
}

// selfDecoding says what the types with a decoder of their own accept, by the last part of their name.
var selfDecoding = map[string]string{
	"IntOrString": "int-or-string", "Quantity": "quantity", "Time": "string", "MicroTime": "string", "Duration": "string",
	"UID": "string", "NodeName": "string", "RawExtension": "any", "FieldsV1": "any", "JSON": "any", "Fields": "any",
}

// word returns the table's word for a type expression in the declaration of t.
func (r *release) word(t *goType, e ast.Expr) string {
	switch e := e.(type) {
	case *ast.StarExpr:
		return r.word(t, e.X)
	case *ast.ArrayType:
		if item, ok := e.Elt.(*ast.Ident); ok && item.Name == "byte" {
			return "bytes"
		}
		return "[]" + r.word(t, e.Elt)
	case *ast.MapType:
		return "{}" + r.word(t, e.Value)
	case *ast.SelectorExpr:
		return r.named(t.imports[e.X.(*ast.Ident).Name], e.Sel.Name)
	case *ast.Ident:
		switch e.Name {
		case "string", "bool", "int32", "int64", "float64":
			return e.Name
		}
		return r.named(t.pkg, e.Name)
	}
	return "any"
}

func (r *release) named(pkg, name string) string {
	t := r.types[pkg+"."+name]
	switch {
	case selfDecoding[name] != "":
		return selfDecoding[name]
	case strings.HasPrefix(name, "JSONSchemaPropsOr"):
		return "?" + pkg + ".JSONSchemaProps"
	case t == nil && pkg != "meta.v1":
		return "any"
	case t == nil || t.isStruct() || len(t.constants) > 0 && !t.partial:
		return pkg + "." + name
	}
	return r.word(t, t.expr)
}

func (t *goType) isStruct() bool {
	_, is := t.expr.(*ast.StructType)
	return is
}

// fields returns the fields of a struct, with those of embedded structs in their place.
func (r *release) fields(t *goType) (fields []goField) {
	if t == nil || !t.isStruct() {
		return nil
	}
	for _, field := range t.expr.(*ast.StructType).Fields.List {
		var tag string
		if field.Tag != nil {
			tag = reflect.StructTag(stringValue(field.Tag)).Get("json")
		}
		name, _, _ := strings.Cut(tag, ",")
		word := r.word(t, field.Type)
		_, pointer := field.Type.(*ast.StarExpr)
		switch {
		case word == "meta.v1.TypeMeta":
			fields = append(fields, goField{name: "apiVersion", word: "string"}, goField{name: "kind", word: "string"})
		case name == "":
			fields = append(fields, r.fields(r.types[word])...)
		case name != "-":
			fields = append(fields, goField{name, word, field.Doc.Text(), pointer})
		}
	}
	return fields
}

// markers returns the values of comment lines such as +listMapKey=name.
func markers(comment, name string) (values []string) {
	if !strings.Contains(comment, "+"+name+"=") {
		return nil
	}
	for _, match := range regexp.MustCompile(`(?m)^\+`+name+`=(\S+)$`).FindAllStringSubmatch(comment, -1) {
		values = append(values, strings.Trim(match[1], `"`))
	}
	return values
}
