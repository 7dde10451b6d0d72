package csvgrid

import (
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/level"
)

// gridWriter writes the wanted cells over a table, which may be empty.
type gridWriter struct {
	*encoder
	table *table
	out   strings.Builder
	// blank is how an empty cell is written, and width how many a new row has.
	blank string
	width int
	// widths has the number of cells that each row needs.
	widths map[int]int
}

func (e *encoder) write(t *table) (string, error) {
	w := gridWriter{encoder: e, table: t, widths: map[int]int{}}
	for at := range e.wanted {
		w.widths[at.row] = max(w.widths[at.row], at.col+1)
	}
	w.learn()
	text, copied, last := t.src.Text, 0, cell{row: -1, start: t.start, end: t.start}
	copyTo := func(offset int) {
		w.out.WriteString(text[copied:offset])
		copied = offset
	}
	for c := range t.cells() {
		if c.col == 0 && c.row > 0 {
			copyTo(last.end)
			w.extend(last.row, last.col+1, 0)
		}
		if s := e.wanted[place{c.row, c.col}]; s != e.meaning(c.text) {
			old := text[c.start:c.end]
			core := strings.TrimSpace(old)
			copyTo(c.start + strings.Index(old, core))
			w.out.WriteString(w.cell(s, strings.HasPrefix(core, `"`)))
			copied += len(core)
		}
		last = c
	}
	copyTo(last.end)
	w.extend(last.row, last.col+1, 0)
	newline := datatree.Newline(text)
	for row := last.row + 1; row < e.size.row; row++ {
		if row > 0 || t.start > 0 && !strings.ContainsAny(text, "\r\n") {
			w.out.WriteString(newline)
		}
		w.extend(row, 0, w.width)
	}
	if copyTo(len(text)); last.row < 0 && e.size.row > 0 {
		w.out.WriteString(newline)
	}
	return w.keepSeparator(w.out.String()), t.err
}

// learn takes the commonest empty cell and the width from the old table. A grid of
// numbers that has no empty cell gets -1.
func (w *gridWriter) learn() {
	counts := map[string]int{}
	for c := range w.table.cells() {
		if w.width = max(w.width, c.col+1); w.meaning(c.text) == (spawn{}) && (c.text != "" || c.col > 0) {
			counts[c.text]++
		}
	}
	if w.width == 0 || int64(w.width)*int64(w.size.row) > mostCells {
		w.width = w.size.col
	}
	for _, text := range slices.Sorted(maps.Keys(counts)) {
		if counts[text] > counts[w.blank] {
			w.blank = text
		}
	}
	if len(counts) > 0 {
		return
	}
	for _, s := range w.wanted {
		if _, numeric := number(w.spell(s)); !numeric {
			return
		}
	}
	if w.blank = w.keys[spawn{}]; w.blank == "" && w.meaning(emptyTile) == (spawn{}) {
		w.blank = emptyTile
	}
}

func (w *gridWriter) cell(s spawn, quoted bool) string {
	if s == (spawn{}) {
		return w.table.quote(w.blank, quoted)
	}
	return w.table.quote(w.spell(s), quoted)
}

// extend writes a row's cells from a column on.
func (w *gridWriter) extend(row, from, width int) {
	for col := from; col < max(width, w.widths[row]); col++ {
		if col > 0 {
			w.out.WriteString(w.table.separator)
		}
		w.out.WriteString(w.cell(w.wanted[place{row, col}], false))
	}
}

// keepSeparator names the separator where the new text would be split another way.
func (w *gridWriter) keepSeparator(text string) string {
	if again := newTable(&level.Source{Text: text}); again.separator == w.table.separator && (again.start > 0) == (w.table.start > 0) {
		return text
	}
	return "sep=" + w.table.separator + datatree.Newline(text) + text
}
