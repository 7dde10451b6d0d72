package delta

import (
	"errors"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// SaveGameFormat is the format of save games.
var SaveGameFormat = Format{Tag: "savegame", Name: "save game", Version: 2, Indented: true, sketchedFrom: 2}

// SaveGame returns the text of a save game.
func SaveGame(l Level, pins *refs.Pins) (string, error) {
	defer l.Tree.ShowAsSaved()()
	b, nodes := NewBuilder(l), savedNodes(l.Tree)
	b.sketcher = &sketcher{l.Sketches, map[*tree.Node]*described{}}
	for _, n := range nodes {
		if tree.RemovedInPlay(n) {
			b.Of(n).Removed = true
			continue
		}
		changes := Played(l.Tree, n, IsSaved)
		if len(changes) > 0 || n.Is(store.Spawned) || isListedUnchanged(l.Tree, n) {
			d := b.Of(n)
			d.Changes, d.Spawn, d.streamedOut = changes, n.Is(store.Spawned), l.Tree.IsStreamedOut(n)
			d.noteParameters(n)
		}
	}
	b.link(nodes, pins)
	for _, n := range nodes {
		if d := b.deltas[n]; d != nil && !d.Removed {
			d.NoteOrigin(l.Tree, n)
		}
	}
	if l.HasNamedRoot {
		return b.Encode(SaveGameFormat)
	}
	b.sample = l.Sketches.sample()
	return b.Encode(SaveGameFormat, source.Value{Name: "file", Text: pathMark(l.Path)})
}

// savedNodes returns, in document order, the nodes that a save game may have to list.
func savedNodes(t *tree.Tree) []*tree.Node {
	nodes := t.PlayedWith()
	if t.HasHooks() {
		for n := range tree.Current.Walk(t.Root()) {
			if n.Rec.AsksWhy() {
				nodes = append(nodes, n)
			}
		}
	}
	return t.InOrder(tree.Distinct(nodes))
}

// isListedUnchanged reports whether a save game lists an object though it has no changes.
func isListedUnchanged(t *tree.Tree, n *tree.Node) bool {
	hasFixed := t.Traveller(n) != nil && len(t.Traveller(n).Fixed) > 0
	return hasFixed || t.IsStreamedOut(n) || n.Rec.AsksWhy() && !n.Rec.Awaited()
}

// pathMark stands for a path, which is nothing for a save game to give away.
func pathMark(path string) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(filepath.ToSlash(path)))), 36)
}

// DecodeSaveGame is [Decode] for a save game. Two levels whose roots have no names may have
// the same title, so it also refuses one that shares little with the level.
func DecodeSaveGame(l Level, raw string) (*Document, error) {
	doc, err := Decode(l, SaveGameFormat, raw)
	if err != nil || len(doc.sample) == 0 {
		return doc, err
	}
	// A path without a folder may be the same for two files, but so may a few objects be patched away.
	const few = 3
	isSameFile := doc.Text("file") == pathMark(l.Path) && (filepath.Dir(l.Path) != "." || len(doc.sample) <= few)
	if !isSameFile && l.Sketches.sharesLittle(doc.sample) {
		return nil, doc.refuse("the save game is for another level called %s, which has little in common with this one", report.Quote(l.Title))
	}
	return doc, nil
}

// link records which object each pinned reference gives, since after a patch its
// text may mean another. One to an object that is never saved is emptied.
func (b *Builder) link(nodes []*tree.Node, pins *refs.Pins) {
	for _, n := range nodes {
		for _, aim := range pins.Of(n.Rec) {
			d, property := b.deltas[n], n.Rec.Table().Name(aim.Slot)
			if d == nil {
				continue
			}
			i := slices.IndexFunc(d.Changes, func(c store.Named) bool { return c.Name == property })
			if i >= 0 && b.level.Tree.InTransient(pins.Held(aim.Ref)) {
				d.Changes[i].Text = ""
			}
			if i < 0 || aim.Target == nil {
				continue
			}
			b.Link(d, property, b.Of(aim.Target))
		}
	}
}

// Restore applies a save game to a level that has been rewound. It returns the objects that
// the save game knows, and warnings about what was skipped.
func Restore(l Level, b *tree.Batch, doc *Document, pins *refs.Pins) (known map[*tree.Node]bool, skipped diag.List) {
	r := &restoring{level: l, known: map[*tree.Node]bool{}}
	if doc.isSketched() {
		r.finder = &finder{map[*Delta]finding{}, map[*tree.Node][]claim{}}
		r.finder.findAll(l.Sketches.blueprint(), doc.Root)
	}
	skipped = Apply(l, b, doc.Root, r)
	r.links.Pin(l, b, pins, func(*tree.Node, store.Slot) bool { return true })
	for _, n := range r.streamedOut {
		b.StreamOut(n)
	}
	return r.known, skipped
}

// restoring is the [Rules] of a save game.
type restoring struct {
	level Level
	// finder is nil for a save game of version 1.
	finder *finder
	links  Links
	known  map[*tree.Node]bool
	// streamedOut has what leaves again once the links are made.
	streamedOut []*tree.Node
}

func (r *restoring) Find(parent *tree.Node, d *Delta) (*tree.Node, error) {
	if d.Spawn || d.ID != 0 {
		return nil, nil
	}
	if r.finder != nil {
		return r.finder.findings[d].node, r.finder.findings[d].err
	}
	return r.level.Identities.Find(parent, d.Identity, r.level.Loader.Table(d.Class))
}

func (r *restoring) Enter(n *tree.Node, d *Delta, _ bool) {
	r.known[n] = true
	if d.streamedOut && n.Parent != nil && !d.Removed {
		r.streamedOut = append(r.streamedOut, n)
	}
	if d.Spawn && r.finder != nil && len(d.Children) > 0 {
		r.finder.findAll(r.level.Sketches.describe(n), d)
	}
	r.links.Enter(n, d)
}

func (*restoring) Refuses(t *store.Table, slot store.Slot) error {
	if !t.Saved(slot) {
		return errors.New("it is no longer saved")
	}
	return nil
}

func (*restoring) Takes(*tree.Node, *Delta, store.Slot, bool) bool { return true }
