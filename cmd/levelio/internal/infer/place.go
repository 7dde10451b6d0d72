package infer

import (
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
)

// place is a position with a number for its file, since the census keeps two for each value.
type place struct{ file, line, column int32 }

// uses has every place where something is written.
type uses struct{ places []place }

func (u *uses) count() int      { return len(u.places) }
func (u *uses) add(at place)    { u.places = append(u.places, at) }
func (u *uses) join(other uses) { u.places = append(u.places, other.places...) }

// ledger numbers the files, and knows what has been counted in each.
type ledger struct {
	ids game.Identities
	// names has each file as it is spelled, and counted what has been counted there. Two
	// spellings of one file share that.
	names      []string
	counted    []*counted
	numbers    map[string]int32
	byIdentity map[string]*counted
	// last is the number that was looked up last, which mostly is wanted again.
	last int32
}

// sighting is a class, or one of its properties, at a place in some file.
type sighting struct {
	line, column int32
	*subject
}

// subject is a class's name and a property's, either of which may be empty.
type subject struct{ class, name string }

type sightingKey struct {
	line, column int32
	subject
}

// counted is the sightings of one file.
type counted struct {
	// unindexed are those that were known to be first. They join the index only when
	// the file is met again, as a prefab is.
	unindexed []sighting
	index     map[sightingKey]bool
}

func newLedger() *ledger {
	l := &ledger{ids: game.Identities{}, numbers: map[string]int32{}, byIdentity: map[string]*counted{}}
	l.number("")
	return l
}

func (l *ledger) number(file string) int32 {
	number, known := l.numbers[file]
	if known {
		return number
	}
	identity := l.ids.Of(file)
	if l.byIdentity[identity] == nil {
		l.byIdentity[identity] = &counted{index: map[sightingKey]bool{}}
	}
	l.numbers[file] = int32(len(l.names))
	l.names, l.counted = append(l.names, file), append(l.counted, l.byIdentity[identity])
	return l.numbers[file]
}

func (l *ledger) place(pos diag.Position) place {
	if l.names[l.last] != pos.File {
		l.last = l.number(pos.File)
	}
	return place{l.last, int32(pos.Line), int32(pos.Column)}
}

func (l *ledger) position(at place) diag.Position {
	return diag.Position{File: l.names[at.file], Line: int(at.line), Column: int(at.column)}
}

// isUnseen reports whether nothing has been counted in a file.
func (l *ledger) isUnseen(file string) bool {
	c := l.counted[l.number(file)]
	return len(c.unindexed)+len(c.index) == 0
}

// note counts a sighting that can't have been made before.
func (l *ledger) note(at place, s *subject) {
	c := l.counted[at.file]
	c.unindexed = append(c.unindexed, sighting{at.line, at.column, s})
}

// first counts a sighting, and reports whether it is the first of its kind.
func (l *ledger) first(at place, s subject) bool {
	if at.line == 0 {
		return true
	}
	index, key := l.counted[at.file].indexed(), sightingKey{at.line, at.column, s}
	if index[key] {
		return false
	}
	index[key] = true
	return true
}

func (c *counted) indexed() map[sightingKey]bool {
	for _, s := range c.unindexed {
		c.index[sightingKey{s.line, s.column, *s.subject}] = true
	}
	c.unindexed = nil
	return c.index
}

// countedAt returns where anything has been counted, in the files of some places.
func (l *ledger) countedAt(places []place) map[place]bool {
	found, searched := map[place]bool{}, map[int32]bool{}
	for _, at := range places {
		if searched[at.file] {
			continue
		}
		searched[at.file] = true
		for key := range l.counted[at.file].indexed() {
			found[place{at.file, key.line, key.column}] = true
		}
	}
	return found
}
