package diff

import (
	"slices"
	"strings"
	"unicode"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/subst"
)

// variable is how one file uses a variable that users set.
type variable struct {
	key      string // in upper case: the client ignores case when it looks a value up
	file     *artifact.File
	uses     []*subst.Placeholder // the one that decides comes first
	required bool
}

// usage is the variables of one file.
type usage struct {
	ordered []*variable
	byKey   map[string]*variable
}

// usageOf includes the variables that occur only inside a default, and leaves out what the client supplies.
func (r *release) usageOf(f *artifact.File) usage {
	u := usage{byKey: map[string]*variable{}}
	if f == nil || f.Template == nil {
		return u
	}
	supplied := r.supplied(f)
	note := func(p *subst.Placeholder, required bool) {
		key := strings.ToUpper(p.Name)
		v := u.byKey[key]
		switch {
		case supplied[key]:
		case v == nil:
			v = &variable{key, f, []*subst.Placeholder{p}, required}
			u.ordered = append(u.ordered, v)
			u.byKey[key] = v
		case required && !v.required:
			v.uses = slices.Insert(v.uses, 0, p)
			v.required = true
		default:
			v.uses = append(v.uses, p)
		}
	}
	for _, p := range f.Template.Placeholders {
		note(p, f.Template.Variable(p.Name).Required)
	}
	for _, p := range f.Template.Placeholders {
		eachNested(p, func(nested *subst.Placeholder) { note(nested, false) })
	}
	return u
}

func eachNested(p *subst.Placeholder, visit func(*subst.Placeholder)) {
	for _, arg := range p.Args {
		if arg.Nested != nil {
			visit(arg.Nested)
			eachNested(arg.Nested, visit)
		}
	}
}

// supplied returns the variables that the client sets by itself when it expands a file.
func (r *release) supplied(f *artifact.File) map[string]bool {
	const prefix = "template.supplies."
	if f.Role == capi.Components {
		return nil
	}
	names := map[string]bool{}
	for _, client := range r.Expanders() {
		for _, capability := range client.Capabilities(prefix) {
			names[strings.TrimPrefix(capability, prefix)] = true
		}
	}
	return names
}

// isSetting reports whether a value has an effect at one of the uses, and is not meant for a shell.
func isSetting(f *artifact.File, uses []*subst.Placeholder) bool {
	return slices.ContainsFunc(uses, func(p *subst.Placeholder) bool {
		place := f.PlaceOf(p.Start)
		return !place.IsInert() && !place.ShellOwns(p.Name)
	})
}

func (v *variable) name() string { return v.uses[0].Name }

func (v *variable) at() artifact.Location { return v.file.At(v.uses[0].Start, v.uses[0].End) }

func (v *variable) hasDefault() bool { return !v.required && v.uses[0].GivesDefault() }

// fallback returns the default as the author wrote it, or "" if there is none.
func (v *variable) fallback() string {
	if !v.hasDefault() {
		return ""
	}
	p := v.uses[0]
	_, text, _ := strings.Cut(v.file.Source[p.Start:p.End-1], p.Operator)
	return text
}

// shownFallback is fallback without what must not be printed, such as a default for a Secret's value.
func (v *variable) shownFallback() string {
	end := v.uses[0].End - len("}")
	return v.at().Quote(end-len(v.fallback()), end)
}

// slot identifies the position of a placeholder: its field and the word before it, or for a list item or an
// env value the line above. A new variable in the slot of a removed one is treated as a rename.
func slot(f *artifact.File, p *subst.Placeholder) string {
	const reach = 200
	start, _ := srcmap.LineAround(f.Source, p.Start, reach)
	word := lastWord(f.Source[start:p.Start])
	if (word == "" || word == "value") && start > 1 {
		above, _ := srcmap.LineAround(f.Source, start-1, reach)
		word = strings.TrimSpace(f.Source[above:start]) + word
	}
	place := f.PlaceOf(p.Start)
	return place.Document.Root.Text("kind") + "\n" + strings.Join(place.Path, ".") + "\n" + word
}

func lastWord(text string) string {
	separates := func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	if words := strings.FieldsFunc(text, separates); len(words) > 0 {
		return words[len(words)-1]
	}
	return ""
}

// bySlot returns the variable in each slot; nil where several share one.
func bySlot(variables []*variable) map[string]*variable {
	slots := map[string]*variable{}
	for _, v := range variables {
		for _, use := range v.uses {
			name := slot(v.file, use)
			if other, taken := slots[name]; taken && other != v {
				slots[name] = nil
			} else {
				slots[name] = v
			}
		}
	}
	return slots
}

// renames maps each new variable to the removed variable whose slot it took.
func renames(gone, fresh []*variable) map[*variable]*variable {
	if len(gone) == 0 || len(fresh) == 0 {
		return nil
	}
	before, after := bySlot(gone), bySlot(fresh)
	replaced := map[*variable]*variable{}
	for _, v := range fresh {
		for _, use := range v.uses {
			if name := slot(v.file, use); before[name] != nil && after[name] == v {
				replaced[v] = before[name]
				break
			}
		}
	}
	return replaced
}
