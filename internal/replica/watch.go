package replica

import (
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
	"github.com/propbag/propbag/internal/wire"
)

// Nothing tells of an assignment to a bound variable. So the log remembers what each replicated one
// held, and looks at them all before an update.

// watch has the variables whose changes this copy may have to send.
type watch struct {
	// isComplete is false until the first look, and after objects have been given other records or tables.
	isComplete bool
	// words has the numbers of the variables that can be packed, side by side for speed.
	words []word
	// others has the rest.
	others []*variable
	// doubted has those that may have changed, and that have not been examined since.
	doubted []*variable
	// dropped counts the variables that are gone, but may still be in those lists.
	dropped int
	types   map[binding]*variableType
}

type word struct {
	wire.Word
	last     uint64
	variable *variable
}

// followVariables keeps the watch up to date with a change to the tree.
func (g *Log) followVariables(e tree.Event) {
	w := &g.watch
	if e.Kind == tree.Released {
		w.drop(g.byRecord[e.Node.Rec])
	}
	if !w.isComplete {
		return
	}
	switch e.Kind {
	case tree.Linked, tree.Rebound:
		g.attach(e.Node)
	case tree.Stored, tree.Rebased:
		w.doubtAll(g.byRecord[e.Node.Rec])
	case tree.RemovedOrReturned:
		g.followRemoval(e.Node)
	case tree.Restructured, tree.Reshaped, tree.Rewound:
		w.isComplete = false
	case tree.Replaced:
		w.drop(g.byRecord[e.Former]) // its stand-in is about to be removed
	default:
	}
}

// followRemoval is for a subtree that has left the current state, or has returned with its variables rewritten.
func (g *Log) followRemoval(top *tree.Node) {
	for n := range tree.Current.Walk(top) {
		if o := g.byRecord[n.Rec]; o != nil && len(o.variables) > 0 {
			o.isCurrent = tree.Current.Has(n)
			g.watch.doubtAll(o)
		}
	}
}

// completeWatch finds all variables afresh, if that is needed.
func (g *Log) completeWatch(l *Level) {
	w := &g.watch
	if w.isComplete {
		return
	}
	w.isComplete, w.types = true, map[binding]*variableType{}
	for n := range l.Tree.Root().Walk(0) {
		g.attach(n)
	}
	w.compact()
}

// attach finds an object's replicated variables, in place of those that it had.
func (g *Log) attach(n *tree.Node) {
	w, t := &g.watch, n.Rec.Table()
	if o := g.byRecord[n.Rec]; o != nil {
		for i := range o.variables {
			g.unpack(&o.variables[i])
		}
		w.drop(o)
	}
	var room [8]variable
	found := room[:0]
	for slot, value := range n.Rec.Variables() {
		if authority := prefab.Authority(n, slot) | authorityOfMembers(t.Property(slot)); authority != 0 {
			found = append(found, variable{
				variableType: w.typeOf(binding{value.Type(), t.Property(slot)}), slot: slot, address: value.Addr().UnsafePointer(),
				needsNoText: authority == classdef.ServerAuthority && !n.Is(store.Instance),
				isWatched:   g.serving || authority&classdef.ClientAuthority != 0,
			})
		}
	}
	if len(found) == 0 {
		return
	}
	o := g.object(n.Rec)
	o.variables, o.isCurrent = slices.Clone(found), tree.Current.Has(n)
	for i := range o.variables {
		v := &o.variables[i]
		v.object = o
		o.keepStampIn(&v.stamp, t.Name(v.slot))
		if v.isWatched {
			w.add(v)
		}
	}
}

// authorityOfMembers returns the authority of any member of the records that a property holds.
func authorityOfMembers(p *classdef.Property) (authority classdef.Flags) {
	if p == nil || p.Of() == nil {
		return 0
	}
	for member := range p.Of().Members() {
		authority |= member.Flags()&replicated | authorityOfMembers(member)
	}
	return authority
}

func (w *watch) add(v *variable) {
	v.firstWord = len(w.words)
	for each := range v.layout.Words(v.address) {
		w.words = append(w.words, word{Word: each, variable: v})
	}
	if !v.isPackable() {
		w.others = append(w.others, v)
	}
	w.doubt(v)
}

// drop forgets the variables of an object, which may be nil.
func (w *watch) drop(o *object) {
	if o == nil {
		return
	}
	for i := range o.variables {
		if v := &o.variables[i]; v.isWatched {
			v.isWatched = false
			w.dropped++
		}
	}
	o.variables, o.isCurrent = nil, false
	if w.dropped > (len(w.words)+len(w.others))/8 {
		w.compact()
	}
}

func (w *watch) compact() {
	isDropped := func(v *variable) bool { return !v.isWatched }
	w.words = slices.DeleteFunc(w.words, func(each word) bool { return isDropped(each.variable) })
	w.others, w.doubted = slices.DeleteFunc(w.others, isDropped), slices.DeleteFunc(w.doubted, isDropped)
	for i, each := range slices.Backward(w.words) {
		each.variable.firstWord = i
	}
	w.dropped = 0
}

// doubtAll follows a change to what is stored for an object, which may be nil.
func (w *watch) doubtAll(o *object) {
	if o == nil {
		return
	}
	for i := range o.variables {
		o.variables[i].stored = wire.Value{}
		w.doubt(&o.variables[i])
	}
}

func (w *watch) doubt(v *variable) {
	if v.isWatched && !v.isDoubted {
		v.isDoubted = true
		w.doubted = append(w.doubted, v)
	}
}

// scan doubts each variable that is not as it was when it was last examined.
func (w *watch) scan() {
	for i := range w.words {
		if each := &w.words[i]; each.Load() != each.last {
			w.doubt(each.variable)
		}
	}
	for _, v := range w.others {
		if v.isWatched && (v.fingerprint == nil || v.fingerprint(v.address) != v.lastFingerprint) {
			w.doubt(v)
		}
	}
}

// remember notes what a variable holds, for the next scan.
func (w *watch) remember(v *variable) {
	for i := v.firstWord; v.isPackable() && i < len(w.words) && w.words[i].variable == v; i++ {
		w.words[i].last = w.words[i].Load()
	}
	if v.fingerprint != nil {
		v.lastFingerprint = v.fingerprint(v.address)
	}
}

// poll stamps what the game has assigned to replicated variables. Listeners hear of it.
func (g *Log) poll(l *Level) {
	g.completeWatch(l)
	g.watch.scan()
	g.examineDoubted(l)
}

// examineDoubted takes the variables from the end of their list, since a listener may change that.
func (g *Log) examineDoubted(l *Level) {
	g.completeWatch(l)
	w := &g.watch
	slices.Reverse(w.doubted)
	for len(w.doubted) > 0 {
		last := len(w.doubted) - 1
		v := w.doubted[last]
		w.doubted[last], w.doubted = nil, w.doubted[:last]
		if v.isWatched {
			w.remember(v)
			g.examine(l, v)
		}
		v.isDoubted = false
	}
}
