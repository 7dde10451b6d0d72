package drawing

import (
	"math"
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

// Artist draws the objects of one file. A format gives it as the Native of its root element; see package private.
type Artist interface {
	// Look returns how an object is drawn now, or nil to leave that to its properties.
	Look(s Subject) *Look
	// Tiles takes from a [TileLayer] what decode needs, which then runs on any goroutine.
	Tiles(s Subject) (decode func() (*Tiles, error))
	// Images returns those that the file refers to other than by a [Backdrop]'s own properties.
	Images() []Image
}

// Subject is an object that is being drawn.
type Subject struct {
	Level  *level.Level
	Object level.Object
	Values Values
	Images *Images
}

// Values are an object's properties. Reading them adds nothing to the game's log, as a getter might.
type Values []bag.Value

// ValuesOf returns an object's values, in the memory of an earlier list.
func ValuesOf(o level.Object, earlier Values) Values {
	return slices.AppendSeq(earlier[:0], bag.List(o))
}

// Get returns a value, which is zero if there is none. A game that declares it may spell its name in another letter case.
func (v Values) Get(name string) bag.Value {
	for i := range v {
		if len(v[i].Name) == len(name) && (v[i].Name == name || v[i].Property != nil && strings.EqualFold(v[i].Name, name)) {
			return v[i]
		}
	}
	return bag.Value{}
}

// Text returns a value, or "".
func (v Values) Text(name string) string { return v.Get(name).Text }

// Number returns a value, or 0 if it is no number.
func (v Values) Number(name string) float64 { return Number(v.Text(name), 0) }

// Is returns a value, or otherwise if it is no truth value.
func (v Values) Is(name string, otherwise bool) bool {
	text := v.Text(name)
	if text == "" {
		return otherwise
	}
	is, err := classdef.Parse[bool](text)
	if err != nil {
		return otherwise
	}
	return is
}

// IsSane bounds numbers, so that no sum or product of a few is infinite, which JSON can't hold.
func IsSane(x float64) bool { return math.Abs(x) <= 1e12 }

// Number returns a text as a number, or otherwise if it is none or not [IsSane].
func Number(text string, otherwise float64) float64 {
	if text == "" {
		return otherwise
	}
	x, err := classdef.Parse[float64](text)
	if err != nil || !IsSane(x) {
		return otherwise
	}
	return x
}
