package level

import (
	"errors"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/templates"
)

// The marks that keep a node out of each state.
const (
	notCurrent   = store.Removed | store.Deleted
	notBlueprint = store.Spawned | store.Deleted
)

// scene is all that one load has read and built. A reload makes a new one.
type scene struct {
	level *Level
	root  *node
	count int // of nodes, in either state
	// lively is true once any object has a hook, bound fields or temporary properties.
	lively bool

	main          *file
	files         map[string]*file
	missing       map[string]func() bool // each says whether the file has arrived
	overlay       map[string]string      // bytes to read instead of a file's
	classPath     string
	templatePaths []string
	templateFiles []*file
	templates     *templates.Set
	schema        schema
	kinds
	prefabs

	collector report.Collector // of the load, or the spawn, that is under way
	cause     error
	problems  diag.List

	names       nameIndex
	ranks       rankIndex
	common      namesakeCache
	suggestions nameList
	// identities is a cache by parent, which any change to the blueprint empties.
	identities map[*node]*siblings
	play
	edits
}

// play is how the current state differs from the blueprint.
type play struct {
	// journal has the blueprint of each object whose overrides play has changed.
	journal map[*node]*store.Record
	// spawned and removed have the nodes with those marks, and the order in which they got them.
	spawned, removed map[*node]int
	serial           int
	trash            []*node // removed after being spawned, and yet to be unlinked
}

// edits says where the blueprint, or for reshaped either state, may differ from
// the file. A save looks nowhere else.
type edits struct {
	edited, reshaped, moved map[*node]bool
	// rewired is true once an instance names another prefab than it has brought in.
	rewired bool
	// copies has what duplicates took over that is no property.
	copies map[*node]copied
}

func (l *Level) loadScene(overlay map[string]string, embody bool) (*scene, error) {
	s := &scene{
		level: l, overlay: overlay, files: map[string]*file{}, missing: map[string]func() bool{},
		collector: report.Collector{Strict: l.options.Strict},
		kinds:     kinds{byClass: map[string]*kind{}, foldedClasses: map[string]bool{}},
		prefabs:   prefabs{byPath: map[string]*prefab{}, byReference: map[reference]*prefab{}},
		play:      play{journal: map[*node]*store.Record{}, spawned: map[*node]int{}, removed: map[*node]int{}},
		edits:     edits{edited: map[*node]bool{}, reshaped: map[*node]bool{}, moved: map[*node]bool{}, copies: map[*node]copied{}},
	}
	s.loadClasses()
	s.readTemplateFiles()
	s.templates = s.resolveTemplates(&s.collector)
	// With a broken class or templates file, every object would seem to be at fault.
	sound := !hasFatal(s.collector.List())
	var err error
	if s.main, err = s.readXML(l.path, l.options.Format); err == nil && sound {
		ld := loader{scene: s, file: s.main, embodied: embody}
		s.root, err = ld.run()
		s.names.build(ld.named)
		s.checkSinks()
	} else if err == nil {
		_, err = xmlsrc.Parse(s.main.File, l.options.Limits.Depth, nil)
	}
	if err != nil {
		s.fail(err)
	} else if sound && l.options.Strict {
		s.check(&s.collector)
	}
	s.overlay = nil
	s.keep()
	s.problems, err = s.conclude()
	return s, err
}

// hasFatal reports whether a list has an error that is more than a strict warning.
func hasFatal(list diag.List) bool {
	for _, d := range list {
		switch d.Code {
		case diag.Syntax, diag.Encoding, diag.Unreadable, diag.Limit, diag.Cycle, diag.BadDeclaration, diag.UnknownClass:
			if d.Severity == diag.Error {
				return true
			}
		default:
		}
	}
	return false
}

func (s *scene) fail(err error) {
	if e, ok := errors.AsType[readError](err); ok {
		s.cause = e.cause
	}
	s.collector.AddError(s.level.storage.display(s.level.path), err)
}

// conclude empties the collector. If it had an error, that is the whole list.
func (s *scene) conclude() (diag.List, error) {
	list, cause := s.collector.List(), s.cause
	s.collector, s.cause = report.Collector{Strict: s.collector.Strict}, nil
	if cause != nil {
		return nil, readError{list, cause}
	}
	return list, list.Err()
}

// in reports whether neither n nor an ancestor has any of the marks.
func in(n *node, not store.Mark) bool {
	for ; n != nil; n = n.Parent {
		if n.Is(not) {
			return false
		}
	}
	return true
}

func current(n *node) bool { return !n.Released() && in(n, notCurrent) }

// blueprintOf returns the record that holds a node's blueprint.
func (s *scene) blueprintOf(n *node) *store.Record {
	if saved := s.journal[n]; saved != nil {
		return saved
	}
	return n.Rec
}

// sync turns what the game has assigned to bound fields into overrides, and
// brings pinned references up to date.
func (s *scene) sync() error {
	if s.repin(); !s.lively {
		return nil
	}
	var failed error
	for n := range s.root.Walk(notCurrent) {
		if err := n.Rec.Sync(); err != nil && failed == nil {
			failed = s.blame(n, err)
		}
	}
	return failed
}
