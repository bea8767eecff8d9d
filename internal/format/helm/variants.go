package helm

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm/render"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/matrix"
)

// The labels of the documents that an install with the given values does not send.
const (
	TestLabel    = "helm test"
	StandInLabel = "stand-ins for the values that the chart asks for"
)

// variantBuilder turns the cases of one result into variants.
type variantBuilder struct {
	*session

	rendering   *Rendering
	result      *render.Result
	lacksValues bool

	fresh     []*artifact.Document
	byOutput  map[*render.Output][]*placed
	byText    map[placedKey]*placed
	byPrinted map[printedText][]*artifact.Document
}

// placed is a document of a template, with what decides its place in the order of installation.
type placed struct {
	placedKey

	number int
	stage  stage
	kind   string
	rank   int
}

type placedKey struct {
	document *artifact.Document
	path     string
	doubtful bool // its template called fail
}

func (b *variantBuilder) build(ctx context.Context) error {
	b.byOutput, b.byText = map[*render.Output][]*placed{}, map[placedKey]*placed{}
	b.byPrinted = map[printedText][]*artifact.Document{}
	for _, c := range b.result.Cases {
		for _, o := range c.Outputs {
			if _, met := b.byOutput[o]; !met {
				b.addOutput(o, c)
			}
		}
	}
	b.loading.Lock()
	err := b.loader.ParseDocuments(ctx, b.fresh, artifact.StandInSearch{})
	b.loading.Unlock()
	if err != nil {
		return err
	}
	for _, d := range b.fresh {
		if d.Fault != nil && b.lacksValues && d.Mapped.Origins(0, len(d.Text))&srcmap.StandIn != 0 {
			d.Unreadable = true
			b.leaveUnchecked(d.File, "a document", "it is not YAML without the values that the chart lacks")
		}
	}
	for _, p := range b.byText {
		p.stage, p.kind = stageOf(p.document), p.document.Root.Text("kind")
		p.rank = rankOf(p.kind)
	}
	grid := b.grid()
	r := b.rendering
	use := r.Use
	if b.user.PostRenderer != "" {
		use = artifact.Conditional
	}
	b.addVariants(grid, r.Label, use, func(p *placed) bool {
		return !p.doubtful && (p.stage == withRelease || p.stage == asHook && !b.user.SkipsHooks)
	})
	if r.Label == "" {
		b.addVariants(grid, StandInLabel, artifact.Conditional, func(p *placed) bool { return p.doubtful && p.stage < inTest })
		b.addVariants(grid, TestLabel, artifact.Conditional, func(p *placed) bool { return !p.doubtful && p.stage == inTest })
	}
	return nil
}

func (b *variantBuilder) leaveUnchecked(f *artifact.File, what, why string) {
	if b.rendering.Label != "" {
		what += " with " + b.rendering.Label
	}
	if entry := (artifact.Unread{At: f.At(0, 0), What: what, Why: why}); !slices.Contains(b.rendering.Unchecked, entry) {
		b.rendering.Unchecked = append(b.rendering.Unchecked, entry)
	}
}

func (b *variantBuilder) addOutput(o *render.Output, c *render.Case) {
	b.byOutput[o] = nil
	if o.Unsupported != nil {
		f := b.chart.Metadata.File
		if o.Template != nil {
			f = b.model.files[o.Template.File-1]
		} else if o.Schema != nil {
			f = b.model.charts[o.Schema].Schema
		}
		b.leaveUnchecked(f, "the file", o.Unsupported.Error())
	}
	callsFail := slices.ContainsFunc(o.Demands, func(d render.Demand) bool { return !d.IsRequired })
	for _, d := range b.documentsOf(o) {
		d.ReadsCluster = d.ReadsCluster || o.AsksCluster
		key := placedKey{d, o.Path, callsFail}
		if b.byText[key] == nil {
			b.byText[key] = &placed{placedKey: key, number: len(b.byText)}
		}
		b.byOutput[o] = append(b.byOutput[o], b.byText[key])
	}
	for _, e := range o.Exponents {
		exponent := Exponent{At: b.model.at(e.At), Name: e.Name}
		if !o.IsNotes() && isReadAsText(o.Text, e) && !c.Kube.Intersect(b.accepted).IsEmpty() && !slices.Contains(b.rendering.Exponents, exponent) {
			b.rendering.Exponents = append(b.rendering.Exponents, exponent)
		}
	}
}

// isReadAsText reports whether a number with an exponent is in the output, other than as a whole YAML value.
func isReadAsText(text srcmap.Text, e render.Exponent) bool {
	for _, s := range text.Spans {
		if s.Origin == srcmap.Literal || s.Name != e.Name || !strings.Contains(text.String[s.Start:s.End], "e+") {
			continue
		}
		start, end := srcmap.LineAround(text.String, s.Start, 1024)
		before, after := text.String[start:s.Start], strings.TrimSpace(text.String[min(s.End, end):end])
		_, err := strconv.ParseFloat(text.String[s.Start:s.End], 64)
		if err != nil || !strings.HasSuffix(before, ": ") || after != "" && after[0] != '#' {
			return true
		}
	}
	return false
}

// grid returns, by the points of Kubernetes and of Helm, the number of the case whose documents stand for that pair.
// A Helm that stops where others do not gets the documents of the next that goes on. Its failure is reported by
// itself, and what is wrong with an object should not seem to depend on Helm because of it.
func (b *variantBuilder) grid() [][]int {
	stops := make([]int, len(b.result.Cases))
	grid := make([][]int, len(b.kube.Points))
	for server := range grid {
		grid[server] = slices.Repeat([]int{-1}, len(b.helm.Points))
	}
	for number, c := range b.result.Cases {
		for _, o := range c.Outputs {
			stops[number] += len(o.Demands)
			if o.Failure != nil {
				stops[number] += 1 << 16
			}
		}
		for server := range c.Kube.All() {
			for helm := range c.Helm.All() {
				grid[server][helm] = number
			}
		}
	}
	for _, row := range grid {
		best := -1
		for _, number := range row {
			if number >= 0 && (best < 0 || stops[number] <= stops[best]) {
				best = number
			}
		}
		for helm := len(row) - 1; helm >= 0 && best >= 0; helm-- {
			if row[helm] >= 0 && stops[row[helm]] == stops[best] {
				best = row[helm]
			}
			row[helm] = best
		}
	}
	return grid
}

// distinctLists returns the distinct lists of documents that the cases give, and the index of each case's list.
func (b *variantBuilder) distinctLists(takes func(*placed) bool) (lists [][]*placed, listOf []int) {
	listOf = make([]int, len(b.result.Cases))
	numbers := map[string]int{}
	for i, c := range b.result.Cases {
		var list []*placed
		var key []byte
		for _, o := range c.Outputs {
			for _, p := range b.byOutput[o] {
				if takes(p) {
					list = append(list, p)
					key = binary.AppendUvarint(key, uint64(p.number))
				}
			}
		}
		if _, known := numbers[string(key)]; !known {
			numbers[string(key)] = len(lists)
			lists = append(lists, list)
		}
		listOf[i] = numbers[string(key)]
	}
	return lists, listOf
}

// addVariants adds one variant for each list of documents and each block of pairs of versions that give it.
func (b *variantBuilder) addVariants(grid [][]int, label string, use artifact.Use, takes func(*placed) bool) {
	lists, listOf := b.distinctLists(takes)
	type block struct {
		list int
		helm render.Mask
	}
	var blocks []block
	servers := map[block]render.Mask{}
	for server, row := range slices.Backward(grid) {
		helmOf := make([]render.Mask, len(lists))
		for helm, number := range row {
			if number >= 0 {
				helmOf[listOf[number]] = helmOf[listOf[number]].With(helm)
			}
		}
		for list, helm := range helmOf {
			if key := (block{list, helm}); !helm.IsEmpty() && (len(lists[list]) > 0 || label == b.rendering.Label) {
				if servers[key].IsEmpty() {
					blocks = append(blocks, key)
				}
				servers[key] = servers[key].With(server)
			}
		}
	}
	for _, key := range blocks {
		v := &artifact.Variant{Label: label, Use: use, Documents: inInstallOrder(lists[key.list]), Namespace: cmp.Or(b.user.Namespace, "default")}
		v.Versions = map[string]matrix.Set{}
		if key.helm != b.helm.All {
			v.Versions[Client] = b.helm.Set(key.helm)
		}
		if servers[key] != b.kube.All {
			v.Versions[kube.Client] = b.kube.Set(servers[key])
		}
		b.rendering.Variants = append(b.rendering.Variants, v)
	}
}

func sortForInstall(list []*placed) {
	slices.SortStableFunc(list, func(a, b *placed) int {
		return cmp.Or(cmp.Compare(a.stage.group(), b.stage.group()), a.rank-b.rank, cmp.Compare(a.kind, b.kind), cmp.Compare(a.path, b.path))
	})
}

func inInstallOrder(list []*placed) []*artifact.Document {
	sortForInstall(list)
	documents := make([]*artifact.Document, len(list))
	for i, p := range list {
		documents[i] = p.document
	}
	return documents
}
