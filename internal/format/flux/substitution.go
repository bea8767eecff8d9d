package flux

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/gitops"
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Dialect is how today's Flux expands ${…}. Its rules report where other versions differ.
var Dialect = subst.Dialect{Operators: true, LiteralValues: true, KeepsBackslashes: true, ClampsSubstrings: true, RejectsPadding: true}

// optOut is the label or annotation that, set to "disabled", keeps an object from substitution.
const optOut = "kustomize.toolkit.fluxcd.io/substitute"

// Substitution is what Flux does to a Kustomization's objects after the build. It works on each object as kustomize
// prints it, so the author's comments and quotes are gone by then.
type Substitution struct {
	Output  *artifact.File
	Objects []Substituted
	// InvalidNames are the places of variables with a name that Flux refuses.
	InvalidNames []artifact.Location
	// MayHaveMore says that variables come from an object which is not in the repository.
	MayHaveMore bool
	// IsCertain says that there is a variable. Without any, Flux skips the substitution.
	IsCertain bool
	// MayBePatched says that a Kustomization outside the sources may add variables.
	MayBePatched bool

	variables map[string]variable
}

// Substituted is one object in which variables are substituted.
type Substituted struct {
	*subst.Template

	Start, End int // of its text in the output; the template's offsets count from Start
	Panics     []subst.Panic
}

type variable struct {
	value  string
	origin srcmap.Origin
}

// Has reports whether a variable is known to be set.
func (s *Substitution) Has(name string) bool {
	_, isSet := s.variables[name]
	return isSet
}

// Names returns the sorted names of the variables that are known to be set.
func (s *Substitution) Names() []string { return slices.Sorted(maps.Keys(s.variables)) }

// Substitutions returns the substitutions of a set's Kustomizations.
func Substitutions(set *artifact.Set) []*Substitution {
	var all []*Substitution
	for _, model := range gitops.Models(set) {
		if s, is := model.Detail.(*Substitution); is && len(s.Objects) > 0 {
			all = append(all, s)
		}
	}
	return all
}

var validName = regexp.MustCompile(`^[_[:alpha:]][_[:alnum:]]*$`)

// gather collects a Kustomization's variables, and reports whether Flux may substitute at all.
func (c *cluster) gather(o *artifact.Object, s *Substitution) bool {
	postBuild := o.Node.Get("spec", "postBuild")
	for _, reference := range postBuild.Get("substituteFrom").Items() {
		holder := c.find(o, reference)
		if holder == nil {
			s.MayHaveMore = true
			s.IsCertain = s.IsCertain || !reference.Get("optional").IsTrue()
			continue
		}
		s.add(holder.Document, holder.Node.Get("data"), holder.Kind == "Secret")
		s.add(holder.Document, holder.Node.Get("stringData"), true)
		// Whoever creates it empty, or encrypts its file as a whole, has the keys elsewhere.
		s.MayHaveMore = s.MayHaveMore || holder.Node.Get("data").Len()+holder.Node.Get("stringData").Len() == 0
	}
	s.add(o.Document, postBuild.Get("substitute"), false)
	s.IsCertain = s.IsCertain || len(s.variables) > 0 || postBuild.Text("substituteStrategy") == "Always"
	return s.IsCertain || s.MayHaveMore
}

func (s *Substitution) add(d *artifact.Document, values *yamldoc.Node, isSecret bool) {
	for key, value := range values.Entries() {
		if !validName.MatchString(key.Value) && !d.HasDummyValue(key) {
			s.InvalidNames = append(s.InvalidNames, d.At(key))
		}
		s.variables[key.Value] = variable{strings.ReplaceAll(value.Text(), "\n", ""), srcmap.Supplied}
		if isSecret || d.HasDummyValue(value) || strings.HasPrefix(value.Text(), "ENC[") {
			s.variables[key.Value] = variable{subst.StandIn, srcmap.StandIn}
		}
	}
}

func (s *Substitution) valueOf(name string) (string, srcmap.Origin) {
	if v, isSet := s.variables[name]; isSet {
		return v.value, v.origin
	}
	if s.MayHaveMore || s.MayBePatched {
		return subst.StandIn, srcmap.StandIn
	}
	// Flux gives it no text, or fails. One rule says so, and no other should report what follows from it.
	return "", srcmap.StandIn
}

// substitute gives a build's output its documents, as Flux applies them.
func (c *cluster) substitute(o *artifact.Object, output *artifact.File) *Substitution {
	s := &Substitution{Output: output, MayBePatched: c.isPart, variables: map[string]variable{}}
	substitutes := c.gather(o, s)
	whole := srcmap.Verbatim(output.Source)
	var text srcmap.Builder
	copied := 0
	for _, chunk := range yamldoc.Split(output.Source) {
		object := output.Source[chunk.Start:chunk.End]
		if !substitutes || !strings.ContainsAny(object, `$\`) || isOptedOut(object) {
			continue
		}
		template, err := subst.Parse(object, Dialect)
		if err != nil {
			c.Fail(fmt.Errorf("%s: ${…} is %w", output.Path, err))
			break
		}
		expanded, panics, err := template.ExpandWith(s.valueOf)
		c.expanded += max(0, len(expanded.String)-len(object))
		if err != nil || c.expanded > limits.FileBytes {
			c.Fail(fmt.Errorf("%s: %w", output.Path, limits.ErrExpansion))
			break
		}
		s.Objects = append(s.Objects, Substituted{template, chunk.Start, chunk.End, panics})
		text.Copy(whole, copied, chunk.Start)
		for _, span := range expanded.Spans {
			span.SourceStart += chunk.Start
			span.SourceEnd += chunk.Start
			text.Write(expanded.String[span.Start:span.End], span)
		}
		copied = chunk.End
	}
	text.Copy(whole, copied, len(output.Source))
	c.Parse(output, kustomize.MarkStandIns(text.Text()))
	return s
}

func isOptedOut(object string) bool {
	if !strings.Contains(object, optOut) {
		return false
	}
	parsed, err := yamldoc.Parse(object)
	if err != nil {
		return false // parsing the output meets the same limit
	}
	metadata := parsed.Root.Get("metadata")
	return metadata.Text("labels", optOut) == "disabled" || metadata.Text("annotations", optOut) == "disabled"
}
