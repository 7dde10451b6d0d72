package replica

import (
	"github.com/propbag/propbag/internal/tree"
)

// outline lists the current objects in document order, for all views to go through.
type outline struct {
	tree     *tree.Tree
	revision int
	entries  []outlineEntry
}

type outlineEntry struct {
	node *tree.Node
	seat
	// end is the index that follows the object's descendants.
	end int
}

func (g *Log) outlineOf(t *tree.Tree) []outlineEntry {
	x := &g.outline
	if x.tree != t || x.revision != t.Revision() {
		clear(x.entries)
		x.tree, x.revision, x.entries = t, t.Revision(), x.entries[:0]
		g.addToOutline(t.Root())
	}
	return x.entries
}

func (g *Log) addToOutline(n *tree.Node) {
	x := &g.outline
	i := len(x.entries)
	x.entries = append(x.entries, outlineEntry{node: n, seat: g.object(n.Rec).seat})
	for child := range tree.Current.Children(n) {
		g.addToOutline(child)
	}
	x.entries[i].end = len(x.entries)
}

// view is which objects are relevant to one client, and since when.
type view struct {
	sights []sight
	// arrivals have become relevant since the version of the last look, and departures are the tops
	// of the subtrees that have ceased to be.
	arrivals, departures []*tree.Node
	// references has the target of each replicated reference that was sent.
	references map[reference]*object
}

// sight is whether the object with a serial is relevant, and when that last changed.
type sight struct {
	serial  int
	at      Version
	isShown bool
}

type reference struct {
	from     *object
	property string
}

// look asks which objects are relevant. It asks nothing about the root, or below one that isn't.
func (v *view) look(g *Log, t *tree.Tree, isRelevant func(*tree.Node) bool, since Version) {
	entries := g.outlineOf(t)
	v.sights = append(v.sights, make([]sight, g.seats-len(v.sights))...)
	v.arrivals, v.departures = v.arrivals[:0], v.departures[:0]
	for i := 0; i < len(entries); {
		e := &entries[i]
		s, isShown := v.sightOf(e), i == 0 || isRelevant(e.node)
		turns := isShown != s.isShown
		if turns {
			s.isShown, s.at = isShown, g.tick()
		}
		if isShown {
			if s.at > since {
				v.arrivals = append(v.arrivals, e.node)
			}
			i++
			continue
		}
		if s.at > since {
			v.departures = append(v.departures, e.node)
		}
		if turns || since == 0 { // a reset or a reload may have put other objects there
			v.hide(g, entries[i+1:e.end])
		}
		i = e.end
	}
}

// sightOf starts from what a client has without any update: the blueprint.
func (v *view) sightOf(e *outlineEntry) *sight {
	s := &v.sights[e.index]
	if s.serial != e.serial {
		*s = sight{serial: e.serial, isShown: !tree.FromPlay(e.node)}
	}
	return s
}

func (v *view) hide(g *Log, entries []outlineEntry) {
	for i := range entries {
		if s := v.sightOf(&entries[i]); s.isShown {
			s.isShown, s.at = false, g.tick()
		}
	}
}

// known returns the zero sight for an object that no look has met.
func (v *view) known(at seat) sight {
	if at.index < len(v.sights) && v.sights[at.index].serial == at.serial {
		return v.sights[at.index]
	}
	return sight{}
}

// shows reports whether an object, which may be nil, is relevant.
func (v *view) shows(o *object) bool { return o != nil && v.known(o.seat).isShown }

// hasShown reports whether an object has been relevant ever since a version.
func (v *view) hasShown(o *object, since Version) bool {
	s := v.known(o.seat)
	return s.isShown && s.at <= since
}

// hadHidden reports whether an object has surely been irrelevant ever since a version.
func (v *view) hadHidden(at seat, since Version) bool {
	s := v.known(at)
	return s.serial != 0 && !s.isShown && s.at <= since
}

// noteReference forgets a reference whose target is nil.
func (v *view) noteReference(g *Log, from *tree.Node, property string, target *tree.Node) {
	key := reference{g.object(from.Rec), property}
	if target == nil {
		delete(v.references, key)
		return
	}
	v.references[key] = g.object(target.Rec)
}
