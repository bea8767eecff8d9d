package helm

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Interface is the values that a top chart reads, as dotted paths. It errs on the side of reading.
type Interface struct {
	chart    *Chart
	paths    map[string]bool // read in a rendering, or written out in a template or a dependency's condition
	parents  map[string]bool // those with a path below them
	words    map[string]bool // all that its templates hold
	quoted   map[string]bool // the words among those that stand in quotes, as in index .Values "a"
	handedOn map[string]bool // the paths that are handed on as a whole; "" for all values
}

var (
	wordPattern = regexp.MustCompile(`"?[\w-]+"?`)
	// A path that is printed, ranged over, merged, kept in a variable or given to a named template.
	handedOnPattern = regexp.MustCompile(`(?:\b(?:toYaml|to\w*Json|toToml|deepCopy|merge\w*|mustMerge\w*|range|with|tpl|pick|omit|include|template|dict|list|default|index|get|dig)\b[^{}]*?|:?=\s*\(?)\.Values((?:\.\w+)*)(?:[^.\w]|$)|\.Values((?:\.\w+)*)\s*\|`)
	valuesPattern   = regexp.MustCompile(`\.Values\.([\w.]*\w)`)
)

// Interface returns the values that a top chart reads.
func (c *Chart) Interface() *Interface {
	in := &Interface{
		chart: c, paths: map[string]bool{}, parents: map[string]bool{}, words: map[string]bool{}, quoted: map[string]bool{}, handedOn: map[string]bool{},
	}
	for _, path := range c.Reads() {
		in.add(path)
	}
	for _, d := range c.Dependencies() {
		in.handedOn[d.Key] = true
		for condition := range strings.SplitSeq(ChartField(d.Node, "condition").Text(), ",") {
			in.add(strings.TrimSpace(condition))
		}
		for _, tag := range ChartField(d.Node, "tags").Items() {
			in.add("tags." + tag.Value)
		}
	}
	in.handedOn["global"] = len(c.Dependencies()) > 0
	for chart := range c.All() {
		if chart != c {
			in.handedOn[chart.Name()] = true
		}
		// A library's templates run with the values of the chart that includes them.
		if chart == c || chart.Field("type").Text() == "library" {
			in.addTemplates(chart)
		}
	}
	for _, d := range c.Values {
		in.addText(d.Text) // a default may be a template
	}
	return in
}

func (in *Interface) addTemplates(chart *Chart) {
	for _, t := range chart.Templates {
		for _, path := range t.Mentions {
			in.add(path)
		}
		for _, word := range wordPattern.FindAllString(t.File.Source, -1) {
			bare := strings.Trim(word, `"`)
			in.words[bare] = true
			in.quoted[bare] = in.quoted[bare] || len(word) == len(bare)+2
		}
		in.addText(t.File.Source)
	}
}

func (in *Interface) addText(text string) {
	for line := range strings.Lines(text) {
		if !strings.Contains(line, ".Values") || strings.HasPrefix(strings.TrimSpace(line), "#") && !strings.Contains(line, "{{") {
			continue
		}
		for _, match := range valuesPattern.FindAllStringSubmatch(line, -1) {
			in.add(match[1])
		}
		for _, match := range handedOnPattern.FindAllStringSubmatch(line, -1) {
			in.handedOn[strings.TrimPrefix(match[1]+match[2], ".")] = true
		}
	}
}

// add leaves out what lies in a list, which users replace as a whole.
func (in *Interface) add(path string) {
	path, _, _ = strings.Cut(path, "[]")
	if path == "" || strings.HasPrefix(path, ".") {
		return
	}
	in.paths[path] = true
	for parent := ParentPath(path); parent != ""; parent = ParentPath(parent) {
		in.parents[parent] = true
	}
}

// ParentPath returns a dotted path without its last key, which is "" for a single key.
func ParentPath(path string) string { return path[:max(0, strings.LastIndex(path, "."))] }

// LastKey returns the last key of a dotted path.
func LastKey(path string) string { return path[strings.LastIndex(path, ".")+1:] }

// Paths returns, sorted, the paths that are read, and with parents also those that lead to them.
func (in *Interface) Paths(parents bool) []string {
	var paths []string
	for path := range in.paths {
		if !in.parents[path] {
			paths = append(paths, path)
		}
	}
	if parents {
		paths = slices.AppendSeq(paths, maps.Keys(in.parents))
	}
	slices.Sort(paths)
	return paths
}

// Names reports whether the chart reads a path itself, or something below it.
func (in *Interface) Names(path string) bool { return in.paths[path] || in.parents[path] }

// Default returns the chart's default at a path, or nil.
func (in *Interface) Default(path string) *yamldoc.Node {
	return in.chart.DefaultValue(strings.Split(path, ".")...)
}

// Documents reports whether values.yaml has a path, or its last key in a comment.
func (in *Interface) Documents(path string) bool {
	return in.Default(path) != nil || len(in.chart.Values) > 0 && strings.Contains(in.chart.Values[0].Text, " "+LastKey(path)+":")
}

// MayRead reports whether a value at a path may have an effect.
func (in *Interface) MayRead(path string) bool {
	key := LastKey(path)
	if in.Names(path) || in.words[key] && in.Default(path) != nil {
		return true
	}
	for parent := ParentPath(path); parent != ""; parent = ParentPath(parent) {
		isSubchart := !strings.Contains(parent, ".") && in.handedOn[parent] && (parent == "global" || in.isDependency(parent))
		// A mapping whose keys the templates also name one by one is not simply printed.
		isPrinted := in.handedOn[parent] && (!in.parents[parent] || in.Default(parent).Len() == 0)
		if isSubchart || isPrinted || in.handedOn[parent] && (in.words[key] || in.Default(path) != nil) {
			return true
		}
	}
	top, _, _ := strings.Cut(path, ".")
	return in.handedOn[""] && (in.quoted[key] || in.Default(path) != nil || top == key && in.words[key] || in.quoted[top] && in.words[key])
}

func (in *Interface) isDependency(key string) bool {
	return slices.ContainsFunc(in.chart.Dependencies(), func(d Dependency) bool { return d.Key == key }) ||
		slices.ContainsFunc(in.chart.Subcharts, func(subchart *Chart) bool { return subchart.Name() == key })
}
