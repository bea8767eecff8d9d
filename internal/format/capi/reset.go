package capi

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Reset is an unset variable whose default would replace a different value in a live object. It holds neither value.
type Reset struct {
	Variable      string
	Object        *artifact.Object
	At            artifact.Location
	EmptiesSecret bool
}

// UsesDefaults reports whether a variable's default has a part in a document.
func UsesDefaults(d *artifact.Document) bool {
	return slices.ContainsFunc(d.Mapped.Spans, func(s srcmap.Span) bool { return s.Origin&srcmap.Default != 0 })
}

// Resets compares the defaults in a components file with the cluster's objects. It returns one for each variable and object.
func Resets(set *artifact.Set, f *artifact.File) []Reset {
	var resets []Reset
	for _, d := range f.Documents {
		for _, o := range d.Objects {
			if live := set.Install.Live[o]; live != nil && UsesDefaults(d) {
				w := resetWalk{set: set, object: o}
				w.walkObject(live.Node)
				resets = append(resets, w.resets...)
			}
		}
	}
	return resets
}

// resetWalk goes through an object and its live counterpart side by side.
type resetWalk struct {
	set    *artifact.Set
	object *artifact.Object
	resets []Reset
}

func (w *resetWalk) walkObject(live *yamldoc.Node) {
	for key, value := range w.object.Node.Entries() {
		if w.object.Kind != "Secret" || key.Value != "data" && key.Value != "stringData" {
			w.walk(value, live.Get(key.Value))
			continue
		}
		for name, n := range value.Entries() {
			stored := live.Text("data", name.Value)
			plain, next := decoded(stored), n.Text()
			if key.Value == "data" {
				next = decoded(next)
			} else {
				stored = plain
			}
			if live.Get("data", name.Value) != nil && strings.TrimSpace(plain) != strings.TrimSpace(next) {
				w.compare(n, []string{stored}, &next)
			}
		}
	}
}

func decoded(text string) string {
	if data, err := base64.StdEncoding.DecodeString(text); err == nil {
		return string(data)
	}
	return text
}

func (w *resetWalk) walk(n, live *yamldoc.Node) {
	if live.Type() == yamldoc.Null {
		return
	}
	switch {
	case n.Kind == yamldoc.Scalar && live.Kind == yamldoc.Scalar:
		w.compare(n, []string{live.Value}, nil)
	case n.Len() == 0 && live.Len() > 0: // a default such as [] or {}
		for _, span := range w.defaultsIn(n) {
			w.add(span, false)
		}
	case n.Kind == yamldoc.Mapping:
		for key, value := range n.Entries() {
			w.walk(value, live.Get(key.Value))
		}
	case n.Kind == yamldoc.Sequence:
		w.walkItems(n.Items(), live.Items())
	}
}

// walkItems pairs items by their name if they have one. A flag may have moved, so it is looked for in the whole list.
func (w *resetWalk) walkItems(items, live []*yamldoc.Node) {
	for i, item := range items {
		name := item.Text("name")
		flag, _, hasValue := strings.Cut(item.Value, "=")
		switch {
		case name != "":
			if at := slices.IndexFunc(live, func(other *yamldoc.Node) bool { return other.Text("name") == name }); at >= 0 {
				w.walk(item, live[at])
			}
		case hasValue:
			var same []string
			for _, other := range live {
				if strings.HasPrefix(other.Value, flag+"=") {
					same = append(same, other.Value)
				}
			}
			w.compare(item, same, nil)
		case len(items) == len(live):
			w.walk(item, live[i])
		}
	}
}

// defaultsIn returns the spans of a node that are the defaults of unset variables.
func (w *resetWalk) defaultsIn(n *yamldoc.Node) []srcmap.Span {
	d := w.object.Document
	start, end := n.Offset, d.End(n)
	if start == end {
		_, end = srcmap.LineAround(d.Text, start, 256)
	}
	return slices.DeleteFunc(slices.Clone(d.Mapped.Touching(start, end)), func(s srcmap.Span) bool {
		_, isSet := w.set.Values(s.Name)
		return s.Origin != srcmap.Default || isSet
	})
}

// compare looks for the value of each default of a scalar in the live texts that may be the same field.
// secret is set for a Secret's value, and is what that will be, decoded.
func (w *resetWalk) compare(n *yamldoc.Node, live []string, secret *string) {
	if slices.ContainsFunc(live, func(text string) bool { return isSameSetting(text, n.Text()) }) {
		return
	}
	text := w.object.Document.Text
	for _, span := range w.defaultsIn(n) {
		fallback := unquote(text[span.Start:span.End])
		if fallback == n.Text() || n.Type() == yamldoc.Null {
			if len(live) > 0 {
				w.add(span, secret != nil && unquote(*secret) == "")
			}
			continue
		}
		lineStart, _ := srcmap.LineAround(text, span.Start, 256)
		label := labelBefore(text[max(lineStart, min(n.Offset, span.Start)):span.Start])
		_, lineEnd := srcmap.LineAround(text, span.End, 256)
		values := valuesAfter(live, label, strings.TrimLeft(text[span.End:lineEnd], `"'`))
		if len(values) > 0 && !slices.ContainsFunc(values, func(value string) bool { return isSameSetting(value, fallback) }) {
			w.add(span, secret != nil && fallback == "")
		}
	}
}

func (w *resetWalk) add(span srcmap.Span, emptiesSecret bool) {
	i := slices.IndexFunc(w.resets, func(r Reset) bool { return r.Variable == span.Name })
	reset := Reset{span.Name, w.object, w.object.Document.AtSpan(span), emptiesSecret}
	if i < 0 {
		w.resets = append(w.resets, reset)
	} else if emptiesSecret {
		w.resets[i] = reset
	}
}

func unquote(text string) string { return strings.Trim(strings.TrimSpace(text), `"'`) }

// isSameSetting allows for the ways to write a boolean.
func isSameSetting(a, b string) bool {
	return a == b || strings.EqualFold(a, b) && (strings.EqualFold(a, "true") || strings.EqualFold(a, "false"))
}

// labelBefore returns what names the value that follows a text: "B=" in "--gates=A=true,B=", or "user: " in a file.
func labelBefore(text string) string {
	text = strings.TrimLeft(text, `"'`)
	name := strings.TrimRight(text, `=:"' `)
	if name == text {
		return text[strings.LastIndexAny(text, ", \t")+1:]
	}
	return strings.TrimRight(text[strings.LastIndexAny(name, "=, \t{")+1:], `"'`)
}

// valuesAfter returns what follows each occurrence of a label in some texts, up to the character that the
// default is followed by. Without a label it returns the start of each text.
func valuesAfter(texts []string, label, following string) []string {
	ends := "\n"
	if following != "" {
		ends += following[:1]
	}
	var values []string
	for _, text := range texts {
		for offset := 0; offset <= len(text); {
			i := strings.Index(text[offset:], label)
			if i < 0 {
				break
			}
			start := offset + i
			offset = start + len(label)
			if start == 0 || strings.ContainsRune("=, \t\n{", rune(text[start-1])) {
				value := text[offset:] + "\n"
				value = value[:strings.IndexAny(value, ends)]
				values = append(values, unquote(value))
				if before, _, isList := strings.Cut(value, ","); isList { // the last of a list may have become the last only now
					values = append(values, unquote(before))
				}
			}
			if label == "" {
				break
			}
		}
	}
	return values
}
