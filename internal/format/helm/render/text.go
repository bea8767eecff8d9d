package render

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/Masterminds/semver/v3"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/tmplexec"
)

// forget empties the renderer's caches.
func (r *Renderer) forget() {
	r.texts, r.yamlOfJSON, r.fromYAML = emptied(r.texts), emptied(r.yamlOfJSON), emptied(r.fromYAML)
	r.patterns, r.constraints, r.versions = emptied(r.patterns), emptied(r.constraints), emptied(r.versions)
	r.cachedBytes = 0
}

func emptied[V any](map[string]V) map[string]V { return map[string]V{} }

// remember makes room for a cache entry of about some size.
func (r *Renderer) remember(bytes int) {
	r.cachedBytes += bytes
	if r.cachedBytes > limits.FileBytes {
		r.forget()
	}
}

// addText adds the functions through which the lines of a named template keep their places, and those that are
// called for many versions, and so should not parse their first argument each time.
func addText(t table) {
	for name, first := range map[string]string{"indent": "", "nindent": "\n"} {
		t[name].Call = func(m *tmplexec.Machine, args []value) value {
			width, text := count(args[0].Settle()), args[1].Data.(string)
			m.Spend(0, min(max(width, 0), limits.FileBytes*16)*(1+strings.Count(text, "\n")))
			result := m.Apply(name, t[name].Go, args)
			if args[1].Spans != nil {
				result.Spans = indented(srcmap.Text{String: text, Spans: args[1].Spans}, first, width)
			}
			return result
		}
	}
	t["trim"].Call = func(m *tmplexec.Machine, args []value) value {
		result := m.Apply("trim", strings.TrimSpace, args)
		if text := args[0].Data.(string); args[0].Spans != nil {
			start := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
			result.Spans = srcmap.Text{String: text, Spans: args[0].Spans}.Slice(start, start+len(result.Data.(string))).Spans
		}
		return result
	}
	t["semverCompare"].Call = hosted(func(r *run, args []value) value { return r.machine.Apply("semverCompare", r.semverCompare, args) })
	for name, use := range map[string]func(*regexp.Regexp, string, string) any{
		"regexFind":       func(p *regexp.Regexp, text, _ string) any { return p.FindString(text) },
		"regexReplaceAll": func(p *regexp.Regexp, text, with string) any { return p.ReplaceAllString(text, with) },
	} {
		t[name].Call = hosted(func(r *run, args []value) value {
			return r.machine.Apply(name, func(pattern, text string, with ...string) (any, error) {
				p, err := r.compile(pattern)
				if err != nil {
					return nil, err
				}
				return use(p, text, strings.Join(with, "")), nil
			}, args)
		})
	}
	before(t, "quote squote toString cat", func(r *run, args []value) {
		for _, arg := range args {
			r.noteExponent(arg, r.machine.Place())
		}
	})
}

// indented returns the spans of a text after indent or nindent. The new white space belongs to the line that follows it.
func indented(text srcmap.Text, first string, width int) []srcmap.Span {
	var spans []srcmap.Span
	at := 0
	add := func(s srcmap.Span, length int) {
		s.Start, s.End = at, at+length
		spans = append(spans, s)
		at += length
	}
	pad := len(first) + width
	for _, s := range text.Spans {
		if s.Origin != srcmap.Literal {
			add(s, pad+s.End-s.Start+width*strings.Count(text.String[s.Start:s.End], "\n"))
			pad = 0
			continue
		}
		for line := range strings.Lines(text.String[s.Start:s.End]) {
			if pad > 0 {
				add(srcmap.Span{SourceStart: s.SourceStart, SourceEnd: s.SourceStart, File: s.File, Origin: srcmap.Default}, pad)
			}
			s.SourceEnd = s.SourceStart + len(line)
			add(s, len(line))
			s.SourceStart = s.SourceEnd
			pad = 0
			if strings.HasSuffix(line, "\n") {
				pad = width
			}
		}
	}
	if pad > 0 {
		add(srcmap.Span{Origin: srcmap.Default}, pad)
	}
	return spans
}

func (r *run) compile(pattern string) (*regexp.Regexp, error) {
	if p := r.patterns[pattern]; p != nil {
		return p, nil
	}
	p, err := regexp.Compile(pattern)
	r.remember(1000 * len(pattern))
	r.patterns[pattern] = p
	return p, err
}

func (r *run) semverCompare(constraint, version string) (bool, error) {
	r.remember(0)
	c, v := r.constraints[constraint], r.versions[version]
	var err error
	if c == nil {
		if c, err = semver.NewConstraint(constraint); err != nil {
			return false, errors.New("the range cannot be read")
		}
		r.remember(100 * len(constraint))
		r.constraints[constraint] = c
	}
	if v == nil {
		if v, err = semver.NewVersion(version); err != nil {
			return false, errors.New("the version is not a semantic one")
		}
		r.remember(100 + len(version))
		r.versions[version] = v
	}
	accepted := c.Check(v)
	if v.Prerelease() != "" && accepted != AcceptsTermByTerm(constraint, v) && !r.has("semver.shared-suffix") {
		return !accepted, nil
	}
	return accepted, nil
}

var (
	hyphenRange = regexp.MustCompile(`(\S+)\s+-\s+(\S+)`)
	term        = regexp.MustCompile(`[<>=!~^]*\s*[^\s,<>=!~^]+`)
)

// AcceptsTermByTerm judges as an older Helm does: a version with a suffix passes only if every bound has a suffix.
func AcceptsTermByTerm(constraint string, version *semver.Version) bool {
	refuses := func(text string) bool {
		single, err := semver.NewConstraint(text)
		if err != nil {
			return true
		}
		single.IncludePrerelease = strings.Contains(text, "!=")
		return !single.Check(version)
	}
	for alternative := range strings.SplitSeq(hyphenRange.ReplaceAllString(constraint, ">=$1 <=$2"), "||") {
		if !slices.ContainsFunc(term.FindAllString(alternative, -1), refuses) {
			return true
		}
	}
	return false
}
