package wire

import (
	"encoding/binary"
	"math"
)

// element is the sort of number that a packed value is made of.
type element uint8

const (
	boolean element = iota + 1
	signed
	unsigned
	float32s
	float64s
)

// mostElements is the size of the longest vector.
const mostElements = 4

// Packing says how a value is written: its element in the low four bits, and in the high four how
// many of them it has. Zero is none.
type Packing uint8

func packingOf(e element, count int) Packing { return Packing(count<<4) | Packing(e) }

func (p Packing) element() element { return element(p & 0xF) }
func (p Packing) count() int       { return int(p >> 4) }

func (p Packing) isValid() bool {
	return p.element() >= boolean && p.element() <= float64s && p.count() >= 1 && p.count() <= mostElements
}

// Value is a boolean, a number or a vector. Two are equal if their bits are. The zero value is none.
type Value struct {
	Packing Packing
	// bits has each signed element extended to 64 bits, and each other one as it is in memory.
	bits [mostElements]uint64
}

func (v *Value) float(i int) float64 {
	switch v.Packing.element() {
	case signed:
		return float64(int64(v.bits[i]))
	case float32s:
		return float64(math.Float32frombits(uint32(v.bits[i])))
	case float64s:
		return math.Float64frombits(v.bits[i])
	default:
		return float64(v.bits[i])
	}
}

// Within reports whether each element is in a range. NaN is in none.
func (v *Value) Within(low, high float64) bool {
	for i := range v.Packing.count() {
		if n := v.float(i); !(n >= low && n <= high) {
			return false
		}
	}
	return true
}

// HasNaN reports whether the value is one that has no text.
func (v *Value) HasNaN() bool { return !v.Within(math.Inf(-1), math.Inf(1)) }

// Interface returns a Go value that has the same text as the variable that was packed.
func (v *Value) Interface() any {
	elements := make([]any, v.Packing.count())
	for i := range elements {
		switch v.Packing.element() {
		case boolean:
			elements[i] = v.bits[i] != 0
		case signed:
			elements[i] = int64(v.bits[i])
		case unsigned:
			elements[i] = v.bits[i]
		case float32s:
			elements[i] = float32(v.float(i))
		case float64s:
			elements[i] = v.float(i)
		}
	}
	if len(elements) == 1 {
		return elements[0]
	}
	return elements
}

func (w *Writer) value(v *Value) {
	for _, bits := range v.bits[:v.Packing.count()] {
		switch v.Packing.element() {
		case boolean, unsigned:
			w.Number(bits)
		case signed:
			w.Number(zigzag(int64(bits)))
		case float32s:
			w.Bytes = binary.LittleEndian.AppendUint32(w.Bytes, uint32(bits))
		case float64s:
			w.Digest(bits)
		}
	}
}

// value reads into a value that has its packing already.
func (r *Reader) value(v *Value) {
	for i := range v.Packing.count() {
		switch v.Packing.element() {
		case boolean:
			v.bits[i] = uint64(r.atMost(1))
		case unsigned:
			v.bits[i] = r.Number()
		case signed:
			v.bits[i] = uint64(unzigzag(r.Number()))
		case float32s:
			v.bits[i] = r.fixed(4)
		case float64s:
			v.bits[i] = r.fixed(8)
		}
	}
	if v.HasNaN() {
		r.Failf("NaN is not a value")
	}
}

// zigzag numbers 0, -1, 1, -2 and so on from zero, so that a small number is short whatever its sign.
func zigzag(n int64) uint64   { return uint64(n<<1) ^ uint64(n>>63) }
func unzigzag(n uint64) int64 { return int64(n>>1) ^ -int64(n&1) }
