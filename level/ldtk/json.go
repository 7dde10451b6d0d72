package ldtk

import (
	"errors"
	"iter"
	"strconv"
	"sync"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// file is a project's file or a level's.
type file struct {
	*level.Source
	layout layout
	// rescan returns the text's index, which a level that is only played doesn't keep.
	rescan func() *datatree.JSON
}

// value is one that is being read, which reports what is amiss with it. An absent
// value and null both read as zero.
type value struct {
	datatree.Value
	// at is the offset to blame: the value's, or for an absent one its object's.
	at int
	*origin
}

// origin is what all values of one file share.
type origin struct {
	file     *file
	problems *report.Collector
}

// bulkKeys have the lists that make up most of a file.
var bulkKeys = []string{"layerInstances", "entityInstances", "intGridCsv", "intGrid", "gridTiles", "autoLayerTiles", "autoRuleGroups"}

func jsonLimits(limits level.Limits) datatree.Limits {
	const ownDepth = 16 // of the deepest value in a sound project
	return datatree.Limits{
		Depth: limits.Depth + ownDepth, Unfolded: 1 << 12, Deferred: bulkKeys, Dense: true,
		Objects: limits.Objects, ObjectKeys: []string{"worlds", "levels", "layerInstances", "entityInstances"},
	}
}

// parse returns a file's root, which is absent after an error.
func (r *reader) parse(src *level.Source) value {
	f := &file{Source: src, layout: layoutOf(src.Text)}
	r.files = append(r.files, f)
	root := value{origin: &origin{f, &r.problems}}
	limits := r.limits
	if r.format.alone || r.partial { // a game's lower limit is not meant for the levels that are left out
		limits.Objects = max(limits.Objects, new(level.Source).Limits().Objects)
	}
	f.rescan = sync.OnceValue(func() *datatree.JSON {
		again, _ := datatree.ScanJSON(src.Text, jsonLimits(limits)) // only a sound file is saved
		return again
	})
	parsed, err := datatree.ScanJSON(src.Text, jsonLimits(limits))
	switch fault, placed := errors.AsType[*datatree.Error](err); {
	case placed:
		r.problems.Addf(src.Position(fault.Offset), diag.Error, fault.Code, "%s", fault.Message)
	case err != nil:
		r.problems.AddError(src.Name, err)
	case parsed.Root().Kind() != datatree.Map:
		root.child(parsed.Root()).fail("an LDtk file holds an object, not %v", parsed.Root().Kind())
	default:
		return root.child(parsed.Root())
	}
	return root
}

func (v value) child(inner datatree.Value) value {
	v.Value = inner
	if inner.Exists() {
		v.at = inner.Start
	}
	return v
}

// nothing returns an absent value in the place of this one.
func (v value) nothing() value { return v.child(datatree.Value{}) }

func (v value) absent() bool { return v.Kind() == datatree.Null }

func (v value) pos() diag.Position { return v.file.Position(v.at) }

func (v value) spelling() string { return report.Quote(v.Spelling()) }

func (v value) report(severity diag.Severity, code diag.Code, format string, args ...any) {
	v.problems.Addf(v.pos(), severity, code, format, args...)
}

func (v value) fail(format string, args ...any) { v.report(diag.Error, diag.Syntax, format, args...) }

func (v value) warn(code diag.Code, format string, args ...any) {
	v.report(diag.Warning, code, format, args...)
}

// expect reports whether the value is of a kind. Any other but null is an error.
func (v value) expect(kind datatree.Kind, wanted string) bool {
	found := v.Kind()
	if found != kind && found != datatree.Null {
		v.fail("LDtk has %s here, not %s", wanted, v.spelling())
	}
	return found == kind
}

// get returns the value of a key. As in LDtk, the last of a repeated key wins.
func (v value) get(key string) value { return v.child(v.Get(key)) }

// need is get for a key that every version of LDtk writes.
func (v value) need(key string) value {
	found := v.get(key)
	if found.absent() && v.Kind() == datatree.Map {
		found.fail("this object has no value for %q, which LDtk requires", key)
	}
	return found
}

func (v value) text() string {
	v.expect(datatree.Scalar, "a single value")
	return v.Text()
}

func (v value) isTrue() bool { return scalarAs[bool](v, "true or false") }

func (v value) integer() int {
	if n, isPlain := plainInteger(v.Spelling()); isPlain {
		return n
	}
	if n, err := strconv.ParseInt(v.Text(), 10, 32); err == nil {
		return int(n)
	}
	return int(scalarAs[int32](v, "a whole number"))
}

// plainInteger reads up to nine digits, which most of a project is, several times as fast as cast.
func plainInteger(text string) (n int, isPlain bool) {
	for i := range len(text) {
		digit := text[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = 10*n + int(digit)
	}
	return n, text != "" && len(text) <= 9
}

// integerText returns a whole number as this package spells it, mostly without a copy.
func (v value) integerText() string {
	text := v.Spelling()
	if _, isPlain := plainInteger(text); isPlain && (text[0] != '0' || text == "0") {
		return text
	}
	return strconv.Itoa(v.integer())
}

func (v value) number() float64 {
	if n, isPlain := plainInteger(v.Spelling()); isPlain {
		return float64(n)
	}
	return scalarAs[float64](v, "a number")
}

func scalarAs[T any](v value, wanted string) T {
	if !v.expect(datatree.Scalar, wanted) {
		var zero T
		return zero
	}
	parsed, err := classdef.Parse[T](v.Text())
	if err != nil {
		v.fail("LDtk has %s here, not %s", wanted, v.spelling())
	}
	return parsed
}

func (v value) items() iter.Seq[value] {
	return func(yield func(value) bool) {
		if !v.expect(datatree.List, "a list") {
			return
		}
		for item := range v.Items() {
			if !yield(v.child(item)) {
				return
			}
		}
	}
}

// objects yields the items of a list that must hold only objects.
func (v value) objects() iter.Seq[value] {
	return func(yield func(value) bool) {
		for item := range v.items() {
			if item.Kind() != datatree.Map {
				item.fail("LDtk has an object here, not %s", item.spelling())
			} else if !yield(item) {
				return
			}
		}
	}
}

func (v value) texts() []string {
	var list []string
	for item := range v.items() {
		list = append(list, item.text())
	}
	return list
}

// pair returns the items of a list of two, and else two absent values.
func (v value) pair() (x, y value) {
	var items [2]datatree.Value
	count := 0
	for item := range v.Items() {
		items[count%2] = item
		count++
	}
	if count == len(items) {
		return v.child(items[0]), v.child(items[1])
	}
	if !v.absent() {
		v.fail("LDtk has a list of two numbers here, not %s", v.spelling())
	}
	return v.nothing(), v.nothing()
}

// property returns a property whose place is the value's.
func (v value) property(name, text string) level.Property {
	return level.Property{Name: name, Text: text, Pos: v.pos()}
}
