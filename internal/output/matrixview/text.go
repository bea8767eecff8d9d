package matrixview

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/compatctl/compatctl/internal/output/markdown"
	"github.com/compatctl/compatctl/internal/output/report"
	"github.com/compatctl/compatctl/matrix"
)

const withdrawn = "withdrawn"

// textColumns returns the text columns of a table, header first: every column of a list,
// and for a grid the columns to the left of the cells.
func (t Table) textColumns() [][]string {
	hasContract := slices.ContainsFunc(t.Rows, func(r Row) bool { return r.Contract != "" })
	isList := len(t.Columns) == 0
	hasPromise := t.hasPromise()
	line := func(release, contract, compatible, promised string) []string {
		words := []string{release}
		if hasContract {
			words = append(words, contract)
		}
		if isList {
			words = append(words, compatible)
		}
		if isList && hasPromise {
			words = append(words, promised)
		}
		return words
	}
	heading := "Works with"
	if t.ofUpgrades {
		heading = "Can replace"
	}
	lines := [][]string{line("Release", "Contract", heading, "Promised")}
	for _, row := range t.Rows {
		compatible, promised := row.Compatible.String(), ""
		if row.Withdrawn != "" {
			compatible = withdrawn
		} else if t.ofUpgrades && row.Compatible.Equal(matrix.All()) {
			compatible = "any release"
		}
		if !row.Promised.IsEmpty() {
			promised = row.Promised.String()
		}
		lines = append(lines, line(row.label(), row.Contract, compatible, promised))
	}
	return lines
}

// lines returns the whole table, with the cells in the given words and the rest through escape.
func (t Table) lines(words map[Cell]string, escape func(string) string) [][]string {
	lines := t.textColumns()
	for _, column := range t.Columns {
		lines[0] = append(lines[0], column.Label)
	}
	for _, line := range lines {
		for i := range line {
			line[i] = escape(line[i])
		}
	}
	for i, row := range t.Rows {
		for n := range t.Columns {
			var word string
			if row.Withdrawn == "" {
				word = words[row.Cells[n]]
			} else if n == 0 {
				word = withdrawn
			}
			lines[i+1] = append(lines[i+1], word)
		}
	}
	return lines
}

var meanings = map[Cell]string{Yes: "works", No: "does not work", Promised: "works, and is promised", Broken: "is promised, and does not work"}

// used returns the kinds of cell that the tables have.
func used(tables ...Table) []Cell {
	return slices.DeleteFunc([]Cell{Promised, Yes, No, Broken}, func(cell Cell) bool {
		return !slices.ContainsFunc(tables, func(t Table) bool {
			return slices.ContainsFunc(t.Rows, func(r Row) bool { return slices.Contains(r.Cells, cell) })
		})
	})
}

// legend is empty for a table of yes and no, which explains itself.
func (t Table) legend(words map[Cell]string) string {
	cells := used(t)
	if !slices.Contains(cells, Promised) && !slices.Contains(cells, Broken) {
		return ""
	}
	var parts []string
	for _, cell := range cells {
		parts = append(parts, words[cell]+": "+meanings[cell])
	}
	return strings.Join(parts, "; ")
}

// Text returns the tables for a terminal.
func (o *Overview) Text() string {
	words := map[Cell]string{Yes: "yes", No: "-", Promised: "promised", Broken: "BROKEN"}
	var b strings.Builder
	for _, t := range o.all() {
		fmt.Fprintf(&b, "%s\n", report.Printable(t.Client))
		for i, page := range t.pages() {
			if i > 0 {
				b.WriteByte('\n')
			}
			for line := range strings.Lines(align(page.lines(words, report.Printable))) {
				fmt.Fprintf(&b, "  %s\n", strings.TrimRight(line, " \n"))
			}
		}
		if legend := t.legend(words); legend != "" {
			fmt.Fprintf(&b, "  (%s)\n", legend)
		}
		if len(t.Changes) > 0 {
			b.WriteByte('\n')
		}
		for _, c := range t.Changes {
			fmt.Fprintf(&b, "  %s\n", report.Printable(c.Release+" "+c.Text))
			if c.Cause != "" {
				fmt.Fprintf(&b, "    %s\n", report.Printable(c.Cause))
			}
		}
		b.WriteByte('\n')
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func align(lines [][]string) string {
	var b strings.Builder
	aligned := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, line := range lines {
		fmt.Fprintln(aligned, strings.Join(line, "\t"))
	}
	_ = aligned.Flush() // into memory
	return b.String()
}

// Markdown returns the tables for a README.
func (o *Overview) Markdown() string {
	words := map[Cell]string{Yes: "✓", No: "–", Promised: "**✓ promised**", Broken: "**✗ broken**"}
	var b strings.Builder
	for _, t := range o.all() {
		fmt.Fprintf(&b, "**%s**\n\n", markdown.Text(t.Client))
		for i, page := range t.pages() {
			if i > 0 {
				b.WriteByte('\n')
			}
			lines := page.lines(words, markdown.Text)
			left := slices.Repeat([]string{"---"}, len(lines[0])-len(page.Columns))
			lines = slices.Insert(lines, 1, slices.Concat(left, slices.Repeat([]string{":-:"}, len(page.Columns))))
			for _, line := range lines {
				fmt.Fprintf(&b, "| %s |\n", strings.Join(line, " | "))
			}
		}
		if legend := t.legend(words); legend != "" {
			fmt.Fprintf(&b, "\n%s.\n", legend)
		}
		if len(t.Changes) > 0 {
			b.WriteByte('\n')
		}
		for _, c := range t.Changes {
			fmt.Fprintf(&b, "- **%s** %s\n", markdown.Text(c.Release), markdown.Text(c.sentence()))
		}
		b.WriteByte('\n')
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func (c Change) sentence() string {
	if c.Cause == "" {
		return c.Text
	}
	return c.Text + ": " + c.Cause
}
