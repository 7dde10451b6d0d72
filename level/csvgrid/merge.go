package csvgrid

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/level"
)

// Outline makes the whole grid one value, which joins its cells, or failing that its lines.
func (format) Outline(text string, c merge.Context) (*merge.Outline, error) {
	if _, err := readSheet(c.Name, text); err != nil {
		return nil, err
	}
	file := &merge.Node{Marks: merge.Prose, Text: text, Value: text, Rules: &merge.Rules{Join: joinCells}}
	return &merge.Outline{File: file, Syntax: merge.Verbatim{}}, nil
}

// sheet is a grid's cells for a merge.
type sheet struct {
	table *table
	// values has what each cell means, and spellings its bytes.
	values    [][]cellValue
	spellings [][]string
	// lineEnd is what follows the last row.
	lineEnd string
}

// cellValue is zero for an empty cell.
type cellValue string

func readSheet(name, text string) (*sheet, error) {
	s := &sheet{table: newTable(&level.Source{Name: name, Text: text})}
	for c := range s.table.cells() {
		if c.col == 0 {
			s.values, s.spellings = append(s.values, nil), append(s.spellings, nil)
		}
		value := c.text
		if digits, isNumber := number(c.text); isNumber {
			value = digits
		}
		s.values[c.row] = append(s.values[c.row], cellValue(value))
		s.spellings[c.row] = append(s.spellings[c.row], text[c.start:c.end])
		s.lineEnd = text[c.end:]
	}
	return s, cmp.Or(s.table.unmerged(), s.table.err)
}

func (s *sheet) isRectangle() bool {
	return !slices.ContainsFunc(s.values, func(row []cellValue) bool { return len(row) != len(s.values[0]) })
}

func joinCells(j merge.Joining) (string, bool) {
	var (
		sheets [3]*sheet
		grids  [3][][]cellValue
	)
	for side, n := range j.Nodes {
		if n == nil {
			sheets[side] = new(sheet)
			continue
		}
		sheets[side], _ = readSheet("", n.Text) // Outline has read it
		grids[side] = sheets[side].values
	}
	cells, ok := merge.Grids(grids, func(col, row int, values [3]cellValue) merge.Side {
		c := merge.Conflict{Property: fmt.Sprintf("col %d, row %d", col, row), Cause: merge.ChangedTwoWays}
		for side, value := range values {
			c.Values[side] = new(string(value))
		}
		return j.Settle(c)
	})
	if !ok {
		return "", false
	}
	model := sheets[merge.Ours]
	if base := sheets[merge.Base].table; base != nil && model.table.separator == base.separator && sheets[merge.Theirs].table.separator != base.separator {
		model = sheets[merge.Theirs]
	}
	rows := make([]string, len(cells))
	for i, row := range cells {
		rows[i] = strings.Join(spellRow(row, sheets, model.table), model.table.separator)
	}
	return model.table.src.Text[:model.table.start] + strings.Join(rows, "\n") + model.lineEnd, true
}

// spellRow gives each cell the bytes of its side. A row of a ragged grid ends at its last
// cell that has any.
func spellRow(row []merge.Cell, sheets [3]*sheet, t *table) []string {
	texts, length := make([]string, len(row)), 0
	for i, c := range row {
		from := sheets[c.Side]
		if c.Row < 0 || c.Col < 0 || c.Col >= len(from.spellings[c.Row]) {
			continue
		}
		texts[i], length = from.spellings[c.Row][c.Col], i+1
		if from.table.separator != t.separator {
			texts[i] = t.quote(string(from.values[c.Row][c.Col]), false)
		}
	}
	if sheets[merge.Ours].isRectangle() && sheets[merge.Theirs].isRectangle() {
		return texts
	}
	return texts[:length]
}
