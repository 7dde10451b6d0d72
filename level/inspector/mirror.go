package inspector

import (
	"hash/maphash"
	"reflect"
	"time"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/drawing"
	"github.com/propbag/propbag/level"
)

// These bound the share of the game's frames that goes into following a large level.
const (
	openingBudget = 50 * time.Millisecond // while the first page loads
	pendingBudget = 8 * time.Millisecond  // for objects that are new, or known to change
	sweepBudget   = time.Millisecond      // for the others, in turn: a bound field changes without notice
	restFactor    = 20                    // while play changes the tree, the pause between walks, in walks
)

// mirror gives objects their ids, and tracks what the tree and the view show of
// them, so that a page is sent only what has changed.
type mirror struct {
	level *level.Level
	stop  func()
	byBag map[*bag.Bag]*entry
	byID  map[int]*entry
	ids   int
	// changes counts what the level has told of.
	changes int
	scenery *scenery

	revision int
	order    []*entry
	tree     *outline
	outdated bool      // the tree has changed since
	rested   time.Time // when it may be walked again
	arranged int       // the revision of tree
	stamped  int       // the latest revision of any row
	opened   bool      // every object has been read once
	pending  []*entry
	cursor   int
	seed     maphash.Seed
}

type entry struct {
	object level.Object
	row    row
	sum    uint64 // of the texts that row was made from
	stamp  int    // the revision of row, or 0 before it is read
	listed int    // the revision of the last tree that had it
	queued bool
}

// row is an object as the tree and the view show it.
type row struct {
	ID       int    `json:"id"`
	Class    string `json:"class"`
	Name     string `json:"name,omitempty"`
	Template string `json:"template,omitempty"`
	// About is the most telling value of an object that has no name.
	About    string `json:"about,omitempty"`
	InPrefab bool   `json:"inPrefab,omitempty"`
	Spawned  bool   `json:"spawned,omitempty"`
	Shape    *shape `json:"shape,omitempty"`
	// Art is how its format draws it.
	Art *drawing.Look `json:"art,omitempty"`
}

// outline is every id in document order, and each one's parent. It never changes.
type outline struct {
	IDs     []int `json:"ids"`
	Parents []int `json:"parents"`
}

type delta struct {
	Revision int      `json:"revision"`
	Tree     *outline `json:"tree,omitempty"`
	Rows     []row    `json:"rows,omitempty"`
	// More is true while some objects have not been read yet.
	More bool `json:"more,omitempty"`
	// Loads changes with each reload, after which tile layers may have other tiles.
	Loads int `json:"loads"`
}

func newMirror(lvl *level.Level) *mirror {
	return &mirror{level: lvl, scenery: newScenery(lvl), byBag: map[*bag.Bag]*entry{}, byID: map[int]*entry{}, seed: maphash.MakeSeed()}
}

func (m *mirror) detach() {
	if m.stop != nil {
		m.stop()
	}
	*m = *newMirror(m.level)
}

func (m *mirror) present(o level.Object) bool {
	return m.level.Parent(o) != nil || o.Properties() == m.level.Root().Properties()
}

func (m *mirror) entryOf(o level.Object) *entry {
	e := m.byBag[o.Properties()]
	if e == nil {
		if m.stop == nil {
			m.stop = m.level.OnChange(m.changed)
		}
		m.ids++
		e = &entry{object: o, row: row{ID: m.ids}}
		m.byBag[o.Properties()], m.byID[m.ids] = e, e
	}
	return e
}

func (m *mirror) idOf(o level.Object) int {
	if o == nil {
		return 0
	}
	return m.entryOf(o).row.ID
}

func (m *mirror) changed(c level.Change) {
	if m.changes++; c.Kind != level.Changed {
		m.outdated = true
	}
	switch e := m.byBag[c.Object.Properties()]; {
	case e == nil:
	case c.Kind == level.Removed && (e.row.Spawned || e.stamp == 0 && m.level.Info(c.Object).Spawned):
		// Objects of the blueprint keep their ids, since undo or reset returns them.
		delete(m.byBag, c.Object.Properties())
		delete(m.byID, e.row.ID)
	case c.Kind != level.Removed:
		m.enqueue(e)
	}
}

func (m *mirror) enqueue(e *entry) {
	if !e.queued {
		e.queued, m.pending = true, append(m.pending, e)
	}
}

func (m *mirror) refresh(watched []int) {
	m.revision++
	m.rearrange()
	if m.scenery.follow() {
		for _, e := range m.order {
			m.enqueue(e)
		}
	}
	for _, id := range watched {
		if e := m.byID[id]; e != nil {
			m.read(e)
		}
	}
	budget := openingBudget
	if m.opened {
		budget = pendingBudget
	}
	within(budget, len(m.pending), func() {
		e := m.pending[0]
		m.pending, e.queued = m.pending[1:], false
		m.read(e)
	})
	m.opened = m.opened || len(m.pending) == 0 || m.pending[0].stamp != 0
	within(sweepBudget, len(m.order), func() {
		m.cursor = (m.cursor + 1) % len(m.order)
		m.read(m.order[m.cursor])
	})
}

// within repeats a step count times, or until the time is up after a batch of them.
func within(budget time.Duration, count int, step func()) {
	const batch = 128
	for i, start := 1, time.Now(); i <= count; i++ {
		if step(); i%batch == 0 && time.Since(start) > budget {
			return
		}
	}
}

// rearrange walks the tree if that has changed, unless it is resting from the last walk.
func (m *mirror) rearrange() {
	if start := time.Now(); m.tree == nil || m.outdated && !start.Before(m.rested) {
		m.arrange()
		m.rested = start.Add(restFactor * time.Since(start))
	}
}

func (m *mirror) arrange() {
	previous := m.arranged
	m.tree, m.arranged = &outline{make([]int, 0, len(m.order)), make([]int, 0, len(m.order))}, m.revision
	clear(m.order)
	m.order, m.outdated = m.order[:0], false
	var visit func(o level.Object, parent int)
	visit = func(o level.Object, parent int) {
		e := m.entryOf(o)
		if e.listed == 0 || e.listed != previous { // pages forget what leaves the tree
			e.stamp = 0
			m.enqueue(e)
		}
		e.listed = m.revision
		m.order, m.tree.IDs, m.tree.Parents = append(m.order, e), append(m.tree.IDs, e.row.ID), append(m.tree.Parents, parent)
		for child := range m.level.Children(o) {
			visit(child, e.row.ID)
		}
	}
	visit(m.level.Root(), 0)
}

// read brings an entry up to date.
func (m *mirror) read(e *entry) {
	if !m.present(e.object) {
		return
	}
	var teller teller
	l := lookOf(teller.watching(bag.List(e.object)))
	class := e.object.Properties().Class().Name()
	sum := l.sum(m.seed) + teller.sum(m.seed)
	art := m.scenery.artOf(e.object)
	isSame := e.stamp != 0 && sum == e.sum && class == e.row.Class && reflect.DeepEqual(art, e.row.Art)
	if isSame && !e.row.Spawned {
		return
	}
	next := row{e.row.ID, class, l[nameRole].text, l[templateRole].text, teller.about(), e.row.InPrefab, e.row.Spawned, shapeOf(m.level, e.object, &l, art), art}
	if e.stamp == 0 || e.row.Spawned { // a commit takes a spawned object into the blueprint
		info := m.level.Info(e.object)
		next.InPrefab, next.Spawned = info.InPrefab, info.Spawned
	}
	if !isSame || next.Spawned != e.row.Spawned {
		if e.stamp != 0 {
			m.enqueue(e) // what has moved will likely move again
		}
		e.row, e.sum, e.stamp, m.stamped = next, sum, m.revision, m.revision
	}
}

func (m *mirror) since(revision int) delta {
	d := delta{Revision: m.revision, Loads: m.scenery.loads}
	if m.arranged > revision {
		d.Tree = m.tree
	} else if m.stamped <= revision && len(m.pending) == 0 {
		return d
	}
	for _, e := range m.order {
		if e.stamp == 0 {
			d.More = true
		} else if e.stamp > revision {
			d.Rows = append(d.Rows, e.row)
		}
	}
	return d
}
