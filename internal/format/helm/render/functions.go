package render

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/sprig/v3"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/tmplexec"
)

type (
	value = tmplexec.Value
	table = map[string]*tmplexec.Function
)

var (
	functionTable table
	functionOnce  sync.Once
)

// functions returns those of the newest Helm. Which version has which is in the data.
func functions() table {
	functionOnce.Do(func() {
		t := table{}
		for name, f := range sprig.GenericFuncMap() {
			t[name] = &tmplexec.Function{Go: f}
		}
		delete(t, "env")
		delete(t, "expandenv")
		for _, add := range []func(table){addHelms, addEncodings, addDurations, addStandIns, addCollections, addText, addGuards} {
			add(t)
		}
		functionTable = t
	})
	return functionTable
}

// hosted makes a Function.Call of a method of the run.
func hosted(call func(*run, []value) value) func(*tmplexec.Machine, []value) value {
	return func(m *tmplexec.Machine, args []value) value { return call(m.Host.(*run), args) }
}

// before puts a check in front of a function.
func before(t table, names string, check func(r *run, args []value)) {
	for name := range strings.FieldsSeq(names) {
		f, call := t[name], t[name].Call
		f.Call = func(m *tmplexec.Machine, args []value) value {
			check(m.Host.(*run), args)
			if call != nil {
				return call(m, args)
			}
			return m.Apply(name, f.Go, args)
		}
	}
}

func addHelms(t table) {
	t["include"] = &tmplexec.Function{Go: func(string, any) string { return "" }, Call: hosted((*run).include), Stores: true, Effects: true}
	t["tpl"] = &tmplexec.Function{Go: func(string, any) string { return "" }, Call: hosted((*run).tpl), Stores: true, Effects: true}
	t["required"] = &tmplexec.Function{Go: func(string, any) any { return nil }, Call: hosted((*run).required), Shallow: true, Effects: true}
	t["fail"] = &tmplexec.Function{Go: func(string) string { return "" }, Effects: true, Call: hosted(func(r *run, args []value) value {
		r.demand(args[0], Demand{})
		return standIn("")
	})}
	t["lookup"] = &tmplexec.Function{Go: func(_, _, _, _ string) any { return nil }, Call: hosted(func(r *run, _ []value) value {
		r.output.AsksCluster = true
		return value{Data: map[string]any{}}
	})}
}

func (r *run) include(args []value) value {
	const deepest = 1001 // as in Helm
	name := args[0].Settle().Data.(string)
	shown := fmt.Sprintf("%.80q", name)
	if args[0].Origin&srcmap.Supplied != 0 {
		shown = "as the values say"
	}
	tree := r.Template(name)
	switch {
	case tree == nil:
		r.machine.Fail("no template is named "+shown, args[0])
	case r.included[name] == deepest:
		r.machine.Fail("the template named " + shown + " includes itself without end")
	}
	r.included[name]++
	printed := r.machine.Include(tree, args[1])
	r.included[name]--
	return printed
}

func (r *run) tpl(args []value) value {
	text, context := args[0].Settle(), args[1]
	_, hasName := lookUp(tableOf(context.Data), "Template.Name").(string)
	_, hasBase := lookUp(tableOf(context.Data), "Template.BasePath").(string)
	if !hasName || !hasBase {
		r.require("tpl.any-context", "cannot run tpl with a context that has no .Template")
	}
	source := text.Data.(string)
	if !strings.Contains(source, "{{") {
		return value{Data: strings.ReplaceAll(source, tmplexec.NoValue, ""), Origin: text.Origin, Name: text.Name}
	}
	t := r.parseText(text)
	if len(t.Trees) > 1 {
		defined := map[string]*tmplexec.Tree{}
		addDefines(defined, t, 0)
		r.inline = append(r.inline, defined)
		defer func() { r.inline = r.inline[:len(r.inline)-1] }()
	}
	printed := r.machine.IncludeText(&tmplexec.Tree{Root: t.Root.Root, Template: t}, context, text).Settle()
	return value{Data: strings.ReplaceAll(printed.Data.(string), tmplexec.NoValue, ""), Origin: printed.Origin | text.Origin, Name: text.Name}
}

// parseText parses what tpl is given, and fails where the current version of Helm would.
func (r *run) parseText(text value) *gotmpl.Template {
	source := text.Data.(string)
	t := r.texts[source]
	if t == nil {
		r.machine.Spend(len(source), 32*len(source))
		var err error
		if t, err = gotmpl.Parse(source); err != nil {
			r.machine.Abort(err)
		}
		r.remember(32 * len(source))
		r.texts[source] = t
	}
	isSecret := text.Origin&srcmap.Supplied != 0
	if t.Error != nil && isSecret {
		r.machine.Fail("tpl cannot parse its text", text)
	} else if t.Error != nil {
		r.machine.Fail("tpl cannot parse its text: "+t.Error.Message, text)
	}
	for _, capability := range ParseNeeds(t) {
		if r.has(capability) {
			continue
		}
		what := strings.NewReplacer(FunctionPrefix, "the function ", GrammarPrefix, "", "-", " ").Replace(capability)
		lack := ", which these versions lack"
		if r.Helm.With(capability).IsEmpty() {
			lack = ", which no Helm has"
			if isSecret {
				what, lack = "a function", " that no Helm has"
			}
		}
		r.machine.FailWithout(tmplexec.Behaviour(capability), "the text for tpl uses "+what+lack, text)
	}
	return t
}

func (r *run) required(args []value) value {
	if v := args[1].Settle(); v.Data != nil && v.Data != "" {
		return v
	}
	r.demand(args[0], Demand{IsRequired: true, Name: args[1].Name})
	return standIn(subst.StandIn)
}

// mostPerOutput bounds the demands and exponents that are noted for one template.
const mostPerOutput = 100

func (r *run) demand(message value, d Demand) {
	d.At, d.IsEager = r.machine.Place(), r.machine.IsEager()
	if message.Origin&srcmap.Supplied == 0 {
		d.Message = strings.Clone(fmt.Sprintf("%.400s", message.Data))
	}
	if len(r.output.Demands) < mostPerOutput && !slices.ContainsFunc(r.output.Demands, d.IsSame) {
		r.output.Demands = append(r.output.Demands, d)
	}
}

func addCollections(t table) {
	for name := range strings.FieldsSeq("list tuple dict set append mustAppend push mustPush prepend mustPrepend") {
		t[name].Stores = true
	}
	for name := range strings.FieldsSeq("get unset hasKey pluck keys values pick omit dig default empty coalesce ternary all any " +
		"kindIs kindOf typeIs typeIsLike typeOf first mustFirst last mustLast rest mustRest initial mustInitial concat compact " +
		"mustCompact reverse mustReverse slice mustSlice merge mustMerge mergeOverwrite mustMergeOverwrite deepCopy mustDeepCopy") {
		t[name].Shallow = true
	}
	t["keys"].Go = func(tables ...map[string]any) []string { // Sprig's order is random
		keys := []string{}
		for _, table := range tables {
			keys = append(keys, sortedKeys(table)...)
		}
		return keys
	}
	t["values"].Go = func(table map[string]any) []any {
		return mapped(sortedKeys(table), func(key string) any { return table[key] })
	}
	t["get"].Call = hosted(func(r *run, args []value) value {
		settle(args)
		table, _ := args[0].Data.(map[string]any)
		key := args[1].Data.(string)
		if _, present := table[key]; present && args[1].Origin == 0 {
			return r.entry(args[0], table, key)
		}
		return r.machine.Apply("get", t["get"].Go, args)
	})
	for _, name := range []string{"deepCopy", "mustDeepCopy"} {
		t[name].Call = hosted(func(r *run, args []value) value {
			if args[0].Settle().Data == nil {
				r.machine.Fail(name+" is given a value that is not set", args[0])
			}
			return args[0].Element(r.deepCopy(args[0].Data, 0))
		})
	}
	before(t, "dict", func(r *run, args []value) {
		for i := 0; i < len(args); i += 2 {
			if _, isContext := tableOf(args[i].Data)["Files"].(Files); isContext {
				args[i] = value{Data: "map[]"} // a mistake that is common, and would print every byte of every file
			}
			r.machine.Weigh(args[i].Data) // a key is printed
		}
	})
	before(t, "dict set", func(_ *run, args []value) { settle(args) })
	before(t, "merge mustMerge mergeOverwrite mustMergeOverwrite", func(r *run, args []value) {
		for i, source := range args {
			for _, earlier := range args[:i] {
				r.weighMerge(tableOf(earlier.Data), tableOf(source.Data), 0)
			}
		}
	})
	const changers = "set unset merge mustMerge mergeOverwrite mustMergeOverwrite"
	before(t, changers, (*run).noteChange)
	for name := range strings.FieldsSeq(changers) {
		t[name].Effects = true
	}
}

// noteChange is called before a map is changed. What is stored in it may then be read under any name.
func (r *run) noteChange(args []value) {
	r.changes = r.changes || r.state.holds(tableOf(args[0].Data))
	for _, arg := range args[1:] {
		r.machine.Stored |= arg.Origin & srcmap.Supplied
	}
	r.changes = r.changes || r.state.moved != (r.machine.Stored != 0)
	r.state.moved = r.machine.Stored != 0
	r.machine.Spend(0, 64)
}

// weighMerge pays for a merge, which goes down wherever both sides have a map.
func (r *run) weighMerge(into, from map[string]any, depth int) {
	if depth > limits.Nesting {
		r.machine.Abort(limits.ErrNesting)
	}
	r.machine.Spend(4*len(from), 32*len(from))
	r.changes = r.changes || depth > 0 && r.state.holds(into)
	for key, item := range from {
		if inner := tableOf(into[key]); inner != nil && tableOf(item) != nil {
			r.weighMerge(inner, tableOf(item), depth+1)
		}
	}
}

// deepCopy shares Helm's own objects, which no template can change. A copy of values keeps their path.
func (r *run) deepCopy(data any, depth int) any {
	if depth > limits.Nesting {
		r.machine.Abort(limits.ErrNesting)
	}
	switch d := data.(type) {
	case Values:
		return Values(r.deepCopy(map[string]any(d), depth).(map[string]any))
	case map[string]any:
		r.machine.Spend(len(d), 128+48*len(d))
		clone := maps.Clone(d)
		for key, item := range d {
			clone[key] = r.deepCopy(item, depth+1)
		}
		if known, isKnown := r.state.maps[addressOf(d)]; isKnown && clone != nil {
			r.state.maps[addressOf(clone)] = knownMap{clone, known.path}
		}
		return clone
	case []any:
		r.machine.Spend(len(d), 16*len(d))
		return mapped(d, func(item any) any { return r.deepCopy(item, depth+1) })
	}
	return data
}

// count returns an argument that the type check has shown to be an integer.
func count(v value) int { return int(reflect.ValueOf(v.Data).Int()) }
