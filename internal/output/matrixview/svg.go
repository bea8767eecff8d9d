package matrixview

import (
	"encoding/xml"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/compatctl/compatctl/internal/output/report"
)

// Sizes in pixels. The reader's font is unknown, so charWidth is that of a wide one.
const (
	margin     = 20
	rowHeight  = 28
	noteHeight = 19
	charWidth  = 8
	noteWidth  = 7
	gap        = 20
	minCell    = 64
	minWidth   = 520
)

// The picture paints its own background, so it stays readable where the page's theme is not the system's.
// The kinds of cell differ in shape or in lightness, so colour adds nothing that grey would lose.
const style = `<style>
text{font:13px system-ui,-apple-system,"Segoe UI",Helvetica,Arial,sans-serif;fill:#1f2328}
.title{font-size:15px;font-weight:600}.head{font-weight:600}.note{font-size:12px;fill:#4b535d}.mid{text-anchor:middle}
.page{fill:#fff;stroke:#d1d9e0}.rule{stroke:#d1d9e0}
path{fill:none;stroke-width:2;stroke-linecap:round;stroke-linejoin:round}
.yes rect{fill:#b4e8c2}.yes path{stroke:#0f4d22}
.promised rect{fill:#116329}.promised path{stroke:#fff}
.no rect{fill:none}.no path{stroke:#8c959f}
.broken rect{fill:#ffebe9;stroke:#a40e26;stroke-width:1.5}.broken path{stroke:#a40e26}
@media (prefers-color-scheme:dark){
text{fill:#f0f6fc}.note{fill:#b1bac4}.page{fill:#0d1117;stroke:#3d444d}.rule{stroke:#3d444d}
.yes rect{fill:#1b4d2b}.yes path{stroke:#aff5b4}
.promised rect{fill:#6fdd8b}.promised path{stroke:#04260f}
.no path{stroke:#768390}
.broken rect{fill:#3c1618;stroke:#ff9492}.broken path{stroke:#ff9492}
}
</style>
`

// marks are drawn from the centre of a cell. They are paths, since not every font has the signs.
var marks = map[Cell]string{Yes: "m-6 0l4 4l8-8", Promised: "m-6 0l4 4l8-8", No: "m-3 0h6", Broken: "m-4-4l8 8m0-8l-8 8"}

// canvas draws from the top down.
type canvas struct {
	strings.Builder

	y, width int
}

// SVG returns the tables as one picture.
func (o *Overview) SVG() string {
	c := &canvas{y: margin, width: minWidth}
	for _, t := range o.all() {
		for _, page := range t.pages() {
			edges := page.edges()
			c.width = max(c.width, edges[len(edges)-1]+margin)
		}
	}
	for _, t := range o.all() {
		c.table(t)
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img">
<title>Which client versions can take each release</title>
<desc>%[3]s</desc>
%[4]s<rect class="page" x="0.5" y="0.5" width="%[5]d" height="%[6]d" rx="6"/>
%[7]s</svg>
`, c.width, c.y, escapeXML(o.describe()), style, c.width-1, c.y-1, c.String())
}

// describe says the same in words, for those who do not see the picture.
func (o *Overview) describe() string {
	var sentences []string
	for _, t := range o.all() {
		for _, row := range t.Rows {
			if row.Withdrawn != "" {
				sentences = append(sentences, row.label()+": "+withdrawn+".")
			} else {
				sentences = append(sentences, fmt.Sprintf("%s: %s %s.", row.label(), t.Client, row.Compatible))
			}
		}
	}
	return strings.Join(sentences, " ")
}

// edges returns where each column starts, and where the last ends. The columns of a grid are equally wide.
func (t Table) edges() []int {
	edges := []int{margin}
	textColumns := t.textColumns()
	for i := range textColumns[0] {
		widest := 0
		for _, line := range textColumns {
			widest = max(widest, textWidth(line[i], charWidth))
		}
		edges = append(edges, edges[i]+widest+gap)
	}
	cell := minCell
	for _, column := range t.Columns {
		cell = max(cell, textWidth(column.Label, charWidth)+gap/2)
	}
	for range t.Columns {
		edges = append(edges, edges[len(edges)-1]+cell)
	}
	return edges
}

func textWidth(text string, perChar int) int {
	return utf8.RuneCountInString(report.Printable(text)) * perChar
}

func (c *canvas) table(t Table) {
	c.text("title", margin, t.Client)
	c.y += rowHeight
	for i, page := range t.pages() {
		if i > 0 {
			c.y += gap
		}
		c.grid(page)
	}
	c.legend(t)
	for _, change := range t.Changes {
		c.note(change.Release + " " + change.sentence())
	}
	c.y += margin
}

func (c *canvas) grid(t Table) {
	edges := t.edges()
	for i, line := range t.textColumns() {
		class, cells := "", edges[len(line):]
		if i == 0 {
			class = "head"
			for n, column := range t.Columns {
				c.text("head mid", (cells[n]+cells[n+1])/2, column.Label)
			}
		} else {
			c.cells(t.Rows[i-1], cells)
		}
		for n, words := range line {
			c.text(class, edges[n], words)
		}
		c.y += rowHeight
		fmt.Fprintf(c, `<line class="rule" x1="%d" x2="%d" y1="%[3]d.5" y2="%[3]d.5"/>`+"\n", margin, c.width-margin, c.y-1)
	}
}

func (c *canvas) cells(row Row, edges []int) {
	if row.Withdrawn != "" && len(edges) > 1 {
		c.text("note mid", (edges[0]+edges[len(edges)-1])/2, withdrawn)
	}
	for n, cell := range row.Cells {
		c.cell(cell, edges[n], edges[n+1]-edges[n])
	}
}

func (c *canvas) cell(cell Cell, x, width int) {
	fmt.Fprintf(c, `<g class="%s"><rect x="%d" y="%d" width="%d" height="%d" rx="4"/><path d="M%d %d%s"/></g>`+"\n",
		cell, x+2, c.y+3, width-4, rowHeight-7, x+width/2, c.y+rowHeight/2, marks[cell])
}

func (c *canvas) legend(t Table) {
	const swatch = 30
	cells := used(t)
	if len(cells) == 0 {
		return
	}
	x := margin
	c.y += 6
	for _, cell := range cells {
		width := swatch + textWidth(meanings[cell], noteWidth) + gap
		if x+width > c.width {
			x, c.y = margin, c.y+rowHeight
		}
		c.cell(cell, x, swatch)
		c.text("note", x+swatch+4, meanings[cell])
		x += width
	}
	c.y += rowHeight
}

// note writes a sentence on as many lines as it needs. A word that is longer than a line is cut.
func (c *canvas) note(sentence string) {
	const indent = 16
	fits := (c.width - 2*margin - indent) / noteWidth
	x := margin
	for rest := []rune(report.Printable(sentence)); len(rest) > 0; x = margin + indent {
		line := string(rest[:min(fits, len(rest))])
		if space := strings.LastIndexByte(line, ' '); space > 0 && len(rest) > fits {
			line = line[:space+1]
		}
		c.text("note", x, strings.TrimSpace(line))
		rest, c.y = rest[utf8.RuneCountInString(line):], c.y+noteHeight
	}
}

func (c *canvas) text(class string, x int, text string) {
	if class != "" {
		class = ` class="` + class + `"`
	}
	fmt.Fprintf(c, `<text%s x="%d" y="%d">%s</text>`+"\n", class, x, c.y+18, escapeXML(text))
}

func escapeXML(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(report.Printable(text))) // into memory
	return b.String()
}
