package render

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/tmplexec"
)

// execute runs one template in the current state.
func (r *run) execute(f *file) (*Output, error) {
	o := &Output{Template: f.Template, Path: f.path}
	r.output = o
	r.helm.Alike, r.kube.Alike = r.Helm.All, r.Kube.All
	r.changes, r.inline, r.included = false, nil, map[string]int{}
	refill := min(stepsPerTemplate-r.budget.Steps, r.spareSteps)
	r.spareSteps -= refill
	r.budget = tmplexec.Budget{Steps: r.budget.Steps + refill, Bytes: bytesPerTemplate}
	r.machine.Stored = 0
	if r.state.moved {
		r.machine.Stored = srcmap.Supplied
	}
	context := r.state.contexts[f.instance]
	context["Template"] = Values{"Name": f.path, "BasePath": f.basePath}
	text, err := r.executeSafely(f.tree, context, o.IsNotes())
	o.helm, o.kube = r.helm.Alike, r.kube.Alike
	if r.changes {
		err = errors.Join(err, tmplexec.Catch(func() { r.state.digest = r.digestOf(r.state) }))
	}
	o.after = r.state.digest
	if limit, reached := errors.AsType[limits.Error](err); reached {
		return nil, fmt.Errorf("%s: %w", f.path, limit)
	}
	if failure, failed := errors.AsType[*tmplexec.Failure](err); failed {
		o.Failure = failure
	} else {
		o.Text, o.Unsupported = withoutNoValue(text), err
	}
	return o, nil
}

// executeSafely turns a panic into an error, since a fault of the renderer must not end the run or blame the chart.
func (r *run) executeSafely(tree *tmplexec.Tree, context map[string]any, discard bool) (text srcmap.Text, err error) {
	defer func() {
		if recover() != nil { // its text may hold a value
			err = errors.New("compatctl's renderer failed on it")
		}
	}()
	return r.machine.Execute(tree, tmplexec.Value{Data: context}, discard)
}

// withoutNoValue removes what Go prints for nil, as Helm does wherever it stands.
func withoutNoValue(text srcmap.Text) srcmap.Text {
	if !strings.Contains(text.String, tmplexec.NoValue) {
		return text
	}
	var b srcmap.Builder
	b.Grow(len(text.String))
	for _, s := range text.Spans {
		part := text.String[s.Start:s.End]
		if s.Origin == srcmap.Literal && strings.Contains(part, tmplexec.NoValue) {
			s.Origin = srcmap.Default
		}
		b.Write(strings.ReplaceAll(part, tmplexec.NoValue, ""), s)
	}
	return b.Text()
}

// has reports whether the current version of Helm has a capability.
func (r *run) has(capability string) bool { return r.helm.Ask(r.Helm.With(capability)) }

// require fails unless the current version of Helm has a capability.
func (r *run) require(capability, message string) {
	if !r.has(capability) {
		r.machine.FailWithout(tmplexec.Behaviour(capability), "it "+message)
	}
}

// Has implements tmplexec.Host.
func (r *run) Has(b tmplexec.Behaviour) bool { return r.has(string(b)) }

// Function implements tmplexec.Host.
func (r *run) Function(name string) *tmplexec.Function { return functions()[name] }

// Template implements tmplexec.Host.
func (r *run) Template(name string) *tmplexec.Tree {
	for _, defined := range slices.Backward(r.inline) {
		if tree := defined[name]; tree != nil {
			return tree
		}
	}
	return r.setup.defined[name]
}

// Field implements tmplexec.Host.
func (r *run) Field(receiver tmplexec.Value, name string) (tmplexec.Value, bool) {
	switch data := receiver.Data.(type) {
	case map[string]any:
		return r.entry(receiver, data, name), true
	case Values:
		if slices.Contains([]string{"AsMap", "Table", "PathValue", "YAML"}, name) {
			break
		}
		return r.entry(receiver, data, name), true
	case *chartObject:
		return data.field(name)
	case *capabilities:
		return data.field(name)
	case KubeVersion:
		return r.kubeVersionField(name)
	case BuildInfo:
		return r.buildInfoField(name)
	case *apiVersions:
		return tmplexec.Value{Data: &tmplexec.Function{Go: data.has, Call: settled("Has", data.has)}}, name == "Has"
	case time.Time:
		return receiver, name == "Local" // it would read the machine's time zone
	case Files:
		lines := func(name string) []string { return r.lines(data, name) }
		return tmplexec.Value{Data: &tmplexec.Function{Go: lines, Call: settled("Lines", lines)}}, name == "Lines"
	}
	return tmplexec.Value{}, false
}

// settled returns the call of a function that asks about versions itself.
func settled(name string, function any) func(*tmplexec.Machine, []tmplexec.Value) tmplexec.Value {
	return func(m *tmplexec.Machine, args []tmplexec.Value) tmplexec.Value {
		settle(args)
		return m.Apply(name, function, args)
	}
}

func settle(args []tmplexec.Value) {
	for i := range args {
		args[i] = args[i].Settle()
	}
}

// entry returns the value under a key. Only in a map whose path is known can it be sure that the user did not give it.
func (r *run) entry(receiver tmplexec.Value, table map[string]any, key string) tmplexec.Value {
	v := receiver.Element(table[key])
	known, isKnown := r.state.maps[addressOf(table)]
	switch {
	case known.path != nil:
		at := known.path.below(key)
		at.noteRead(v.Data)
		v.Origin, v.Name = r.originAt(at), at.Name()
		return v
	case isKnown && !r.state.moved:
		v.Origin, v.Name = 0, ""
		return v
	}
	v.Name = ""
	switch v.Data.(type) {
	case Files, *chartObject, *capabilities:
		v.Origin = 0
	default:
		if r.paths.given {
			v.Origin |= srcmap.Supplied
		}
		if inner := tableOf(v.Data); inner != nil && r.state.maps[addressOf(inner)].path != nil {
			v.Name = r.state.maps[addressOf(inner)].path.Name()
		}
	}
	return v
}

// Printing implements tmplexec.Host.
func (r *run) Printing(v *tmplexec.Value, text string, at tmplexec.Place) {
	r.noteExponent(*v, at)
	if v.Spans != nil {
		return
	}
	if strings.Contains(text, subst.StandIn) {
		v.Origin |= srcmap.StandIn
	}
}

// noteExponent notes a whole number from the values that is about to become text with an exponent.
func (r *run) noteExponent(v tmplexec.Value, at tmplexec.Place) {
	const smallest, largest = 1e6, 1e21 // Go prints an exponent from the first on, and JSON too from the second
	n, isFloat := v.Data.(float64)
	if isFloat && v.Name != "" && math.Abs(n) >= smallest && math.Abs(n) < largest && n == math.Trunc(n) && len(r.output.Exponents) < mostPerOutput {
		r.output.Exponents = append(r.output.Exponents, Exponent{at, v.Name})
	}
}

func describe(value any) string { return fmt.Sprintf("%T %v", value, value) }
