package delta

import (
	"fmt"
	"slices"

	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Sketches describes a level's objects for save games, and finds them again. It keeps its
// description of the blueprint until that changes.
type Sketches struct {
	level  func() match.Version
	tree   *tree.Tree
	madeAt int
	whole  *described
}

// NewSketches returns the sketches of a tree. Version gives its blueprint.
func NewSketches(t *tree.Tree, version func() match.Version) *Sketches {
	return &Sketches{tree: t, level: version}
}

// described is the blueprint, or one instance that play has spawned.
type described struct {
	*match.Described
	file *match.File
	// sketched has the objects of earlier save games, which the next mostly has too.
	sketched map[*match.Object]*match.Sketch
}

func (s *Sketches) describe(top *tree.Node) *described {
	d := match.Describe(top, s.level())
	return &described{d, match.NewFile(d.Root), map[*match.Object]*match.Sketch{}}
}

func (s *Sketches) blueprint() *described {
	if s.whole == nil || s.madeAt != s.tree.BlueprintRevision() {
		s.whole, s.madeAt = s.describe(s.tree.Root()), s.tree.BlueprintRevision()
	}
	return s.whole
}

// sketcher gives the deltas of one save game their sketches.
type sketcher struct {
	*Sketches
	spawned map[*tree.Node]*described
}

// sketch describes an object that play has not spawned itself. It returns the node that
// the delta goes below: the object's parent in its own file, or the instance whose prefab
// has it at the top.
func (s *sketcher) sketch(n *tree.Node, d *Delta) (above *tree.Node) {
	in := s.blueprint()
	if tree.FromPlay(n) {
		top := n
		for !top.Is(store.Spawned) {
			top = top.Parent
		}
		if s.spawned[top] == nil {
			s.spawned[top] = s.describe(top)
		}
		in = s.spawned[top]
	}
	o := in.Object(n)
	if in.sketched[o] == nil {
		in.sketched[o] = new(in.file.Holding(o).Sketch(o, match.Full))
	}
	d.sketch, d.Name = in.sketched[o], o.Name
	if above = in.Node(o.Parent); above == nil {
		d.inPrefab = true
		return in.Node(o.Instance())
	}
	return above
}

// finding is what a delta's sketch has found.
type finding struct {
	node *tree.Node
	err  error
}

// finder finds the objects of one save game's deltas.
type finder struct {
	findings map[*Delta]finding
	// claims has the deltas that have found each node, and whether for certain.
	claims map[*tree.Node][]claim
}

type claim struct {
	delta   *Delta
	certain bool
}

// findBelow finds the objects of the deltas below one, in a file. That one's object is nil
// if it is lost. Spawned instances are left for when they have been made.
func (f *finder) findBelow(in *described, file *match.File, parent *match.Object, d *Delta) {
	for _, child := range d.Children {
		if child.sketch == nil {
			continue
		}
		inner, above := file, parent
		if child.inPrefab {
			inner, above = nil, nil
			if parent != nil && parent.Prefab != nil {
				inner, above = file.Prefab(parent), parent.Prefab
			}
		}
		found, err := match.Found{}, match.ErrGone
		if inner != nil {
			found, err = inner.Find(*child.sketch, above)
		}
		if err != nil {
			f.findings[child] = finding{err: fmt.Errorf("%v %w", child.sketch, err)}
		} else {
			n := in.Node(found.Object)
			f.findings[child] = finding{node: n}
			f.claims[n] = append(f.claims[n], claim{child, found.Certain})
		}
		f.findBelow(in, inner, found.Object, child)
	}
}

// settleClaims leaves an object that several deltas have found to the one that is certain,
// or to none.
func (f *finder) settleClaims() {
	for _, claims := range f.claims {
		certain := slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return !c.certain })
		for _, c := range claims {
			if len(claims) > 1 && (!c.certain || len(certain) > 1) {
				f.findings[c.delta] = finding{err: fmt.Errorf("%v %w", c.delta.sketch, match.ErrDoubt)}
			}
		}
	}
	clear(f.claims)
}

func (f *finder) findAll(in *described, top *Delta) {
	f.findBelow(in, in.file, in.Root, top)
	f.settleClaims()
}

// sampleSize is how many objects a save game describes to know its level by.
const sampleSize = 12

// sample sketches objects from all over the level's own file.
func (s *Sketches) sample() []match.Sketch {
	file := s.blueprint().file
	telling := file.Telling()
	var list []match.Sketch
	for i := range min(sampleSize, len(telling)) {
		list = append(list, file.Sample(telling[i*len(telling)/min(sampleSize, len(telling))]))
	}
	return list
}

// sharesLittle reports whether the level has no more than a third of a sample.
func (s *Sketches) sharesLittle(sample []match.Sketch) bool {
	file, found := s.blueprint().file, 0
	for _, sketch := range sample {
		if file.Recognises(sketch) {
			found++
		}
	}
	possible := min(len(sample), max(len(file.Telling()), 1))
	return possible > 0 && 3*found <= possible
}
