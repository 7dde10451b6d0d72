package wire

import (
	"iter"
	"math"
)

// A row has packed values of one object. Their names and packings are its shape, which is spelled
// out only for the first row that has it.

// Cell is one value of a row.
type Cell struct {
	Name  string
	Value Value
}

// Rows writes rows. The zero value has none.
type Rows struct {
	out Writer
	// shapes has the number of each shape, by its bytes.
	shapes map[string]int
	// number and shape are those of the last row.
	number int
	shape  []column
	// spelling is room for a shape's bytes.
	spelling Writer
}

type column struct {
	name    string
	packing Packing
}

// Bytes returns what has been written.
func (w *Rows) Bytes() []byte { return w.out.Bytes }

// Reset forgets all rows, and keeps their memory for the next.
func (w *Rows) Reset() {
	w.out.Bytes, w.shape, w.number = w.out.Bytes[:0], w.shape[:0], 0
	clear(w.shapes)
}

// Add writes an object's row. It has at least one cell, and no name longer than [LongestName].
func (w *Rows) Add(number int, cells []Cell) {
	step := zigzag(int64(number-w.number)) << 1
	w.number = number
	if w.hasShapeOf(cells) {
		w.out.Number(step)
	} else {
		w.out.Number(step | 1)
		w.changeShape(cells)
	}
	for i := range cells {
		w.out.value(&cells[i].Value)
	}
}

func (w *Rows) hasShapeOf(cells []Cell) bool {
	if len(cells) != len(w.shape) {
		return false
	}
	for i, c := range w.shape {
		if c.packing != cells[i].Value.Packing || c.name != cells[i].Name {
			return false
		}
	}
	return true
}

func (w *Rows) changeShape(cells []Cell) {
	w.shape, w.spelling.Bytes = w.shape[:0], w.spelling.Bytes[:0]
	w.spelling.Count(len(cells))
	for i := range cells {
		c := column{cells[i].Name, cells[i].Value.Packing}
		w.shape = append(w.shape, c)
		w.spelling.Text(c.name)
		w.spelling.Byte(byte(c.packing))
	}
	earlier := w.shapes[string(w.spelling.Bytes)]
	w.out.Count(earlier)
	if earlier != 0 {
		return
	}
	w.out.Bytes = append(w.out.Bytes, w.spelling.Bytes...)
	if w.shapes == nil {
		w.shapes = map[string]int{}
	}
	w.shapes[string(w.spelling.Bytes)] = len(w.shapes) + 1
}

// Rows yields each row that is left, as its object's number and cells that a later row may overwrite.
func (r *Reader) Rows() iter.Seq2[int, []Cell] {
	return func(yield func(int, []Cell) bool) {
		var (
			shapes [][]Cell
			cells  []Cell
			number int64
		)
		for r.More() {
			step := r.Number()
			number += unzigzag(step >> 1)
			if step&1 != 0 {
				cells, shapes = r.shape(shapes)
			}
			if number < 1 || number > math.MaxInt32 || len(cells) == 0 {
				r.Failf("a row has no object or no values")
			}
			for i := range cells {
				r.value(&cells[i].Value)
			}
			if r.err != nil || !yield(int(number), cells) {
				return
			}
		}
	}
}

// shape reads a shape or the number of a known one, and returns it with all that are known then.
func (r *Reader) shape(known [][]Cell) (cells []Cell, all [][]Cell) {
	if earlier := r.atMost(len(known)); earlier > 0 {
		return known[earlier-1], known
	}
	for range r.Length() {
		c := Cell{Name: r.Text(), Value: Value{Packing: Packing(r.Byte())}}
		if !c.Value.Packing.isValid() || len(c.Name) > LongestName {
			r.Failf("a column has no known packing, or too long a name")
			return nil, known
		}
		cells = append(cells, c)
	}
	return cells, append(known, cells)
}
