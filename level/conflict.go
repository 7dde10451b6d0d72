package level

import (
	"fmt"
	"hash/maphash"
	"strings"
	"sync"
)

// ConflictError is the error of a reload or a save that finds the same thing changed in two
// ways: in a file, and in the level's unsaved edits. Choose a side for each conflict with
// [Blueprint.Settle], and try again.
//
// [errors.Is] finds [ErrUnsaved] in one from a reload, and [ErrChanged] in one from a save.
type ConflictError struct {
	// Conflicts are those that are not settled yet. In each, Ours is the level's side and Theirs
	// the file's.
	Conflicts []Conflict

	refusal error
}

// Error lists the first few conflicts.
func (e *ConflictError) Error() string {
	const most = 5
	var listed []string
	for _, c := range e.Conflicts[:min(len(e.Conflicts), most)] {
		listed = append(listed, c.String())
	}
	if more := len(e.Conflicts) - most; more > 0 {
		listed = append(listed, fmt.Sprintf("and %d more", more))
	}
	return fmt.Sprintf("%v: %s", e.refusal, strings.Join(listed, "; "))
}

// Unwrap returns an error in which [errors.Is] finds [ErrUnsaved] or [ErrChanged].
func (e *ConflictError) Unwrap() error { return e.refusal }

// Settle says which side wins one conflict of a [ConflictError]: [Ours] keeps the level's, [Theirs]
// takes the file's, and [Unsettled] takes a choice back. Nothing changes until a reload or a
// save finds all conflicts settled.
//
// A choice holds only for the conflict as it was reported. It is forgotten if one of the three
// values changes. For a conflict that is not about one value, it is forgotten if anything in the
// file or in its edits changes.
func (b *Blueprint) Settle(c Conflict, side Side) {
	m := &b.merger
	m.mu.Lock()
	defer m.mu.Unlock()
	key := keyOf(c)
	if versions, reported := m.reported[key]; reported {
		m.choices[key] = choice{side, versions}
	}
}

// conflictKey is equal for conflicts that read the same.
type conflictKey struct {
	file, object, property, cause string
	values                        [3]string
	present                       [3]bool
}

func keyOf(c Conflict) conflictKey {
	key := conflictKey{file: c.File, object: c.Object, property: c.Property, cause: c.Cause}
	for i, value := range [...]*string{c.Base, c.Ours, c.Theirs} {
		if value != nil {
			key.values[i], key.present[i] = *value, true
		}
	}
	return key
}

// versions is the three texts of a merge.
type versions struct{ base, disk, edited string }

var versionSeed = maphash.MakeSeed()

func (v versions) digest() uint64 { return maphash.Comparable(versionSeed, v) }

type choice struct {
	side Side
	// versions is the digest of the texts that were in conflict.
	versions uint64
}

// merger remembers the conflicts between a level and its files, and how the user has settled
// them. It has a lock since [Blueprint.Pending] only reads the level.
type merger struct {
	mu sync.Mutex
	// reported has the digest of the versions that each conflict was last reported for.
	reported map[conflictKey]uint64
	choices  map[conflictKey]choice
	// last has each file's last merge, since a watcher tries again and again while a conflict stands.
	last map[string]lastMerge
}

type lastMerge struct {
	versions uint64
	merged   *Merged
}

// forget follows a reload or a save that has left nothing to settle.
func (m *merger) forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.reported, m.choices, m.last = nil, nil, nil
}

// sideOf returns how the user has settled a conflict between some versions, and notes it as reported.
func (m *merger) sideOf(c Conflict, versions uint64) Side {
	if m.reported == nil {
		m.reported, m.choices = map[conflictKey]uint64{}, map[conflictKey]choice{}
	}
	key := keyOf(c)
	chosen := m.choices[key]
	if !c.isOfValue && chosen.versions != versions {
		chosen.side = Unsettled
	}
	if chosen.side == Unsettled {
		m.reported[key] = versions
	}
	return chosen.side
}
