package kustomize

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// The library knows nothing of stand-ins, and of values that must not be shown. So those that go into a build are
// found again in its output, by their text.

// guarded holds the origins that a build must not lose.
const guarded = srcmap.StandIn | srcmap.Supplied

// noteGuarded remembers the scalars of a rendered document that are stand-ins or come from given values.
func (b *Build) noteGuarded(d *artifact.Document) {
	if d.Mapped.Origins(0, len(d.Text))&guarded == 0 {
		return
	}
	for n := range scalars(d.Root) {
		if origin := d.Origins(n) & guarded; origin != 0 && n.Value != "" {
			b.guarded[n.Value] |= origin
		}
	}
}

// scalars yields the values below a node in the order of the text, without the keys.
func scalars(n *yamldoc.Node) iter.Seq[*yamldoc.Node] {
	return func(yield func(*yamldoc.Node) bool) { yieldScalars(n, yield) }
}

func yieldScalars(n *yamldoc.Node, yield func(*yamldoc.Node) bool) bool {
	if n != nil && n.Kind == yamldoc.Scalar {
		return yield(n)
	}
	for _, value := range n.Entries() {
		if !yieldScalars(value, yield) {
			return false
		}
	}
	return !slices.ContainsFunc(n.Items(), func(item *yamldoc.Node) bool { return !yieldScalars(item, yield) })
}

// Text returns the text of the build's output, with its stand-ins and given values marked.
func (b *Build) Text(output *artifact.File) srcmap.Text {
	whole := srcmap.Verbatim(output.Source)
	if len(b.guarded) == 0 {
		return MarkStandIns(whole)
	}
	var text srcmap.Builder
	copied := 0
	for _, chunk := range yamldoc.Split(output.Source) {
		d, err := yamldoc.Parse(output.Source[chunk.Start:chunk.End])
		if err != nil {
			continue // parsing the output meets the same limit
		}
		for n := range scalars(d.Root) {
			start, end := chunk.Start+n.Offset, chunk.Start+d.End(n)
			if origin := b.guarded[n.Value]; origin != 0 && start >= copied && n != d.Root.Get("kind") && n != d.Root.Get("apiVersion") {
				text.Copy(whole, copied, start)
				text.Write(output.Source[start:end], srcmap.Span{SourceStart: start, SourceEnd: end, Origin: origin, Name: "a value of the chart"})
				copied = end
			}
		}
	}
	text.Copy(whole, copied, len(output.Source))
	return MarkStandIns(text.Text())
}

var standInWord = regexp.MustCompile(`\b` + subst.StandIn + `\b`)

// MarkStandIns marks the stand-ins that a patch has carried into a text as plain words.
func MarkStandIns(text srcmap.Text) srcmap.Text {
	if !strings.Contains(text.String, subst.StandIn) {
		return text
	}
	var b srcmap.Builder
	copied := 0
	for _, match := range standInWord.FindAllStringIndex(text.String, -1) {
		if text.Origins(match[0], match[1])&srcmap.StandIn != 0 {
			continue
		}
		b.Copy(text, copied, match[0])
		copied = match[1]
		span := text.Slice(match[0], match[1]).Spans[0]
		span.Origin = srcmap.StandIn
		span.Name = cmp.Or(span.Name, "a value that is not known")
		b.Write(subst.StandIn, span)
	}
	b.Copy(text, copied, len(text.String))
	return b.Text()
}
