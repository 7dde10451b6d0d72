package level

import (
	"errors"
	"slices"
	"weak"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/delta"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/save"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
	"github.com/propbag/propbag/templates"
)

type node = tree.Node

// scene is the parts of a level that one load makes, and that a reload replaces.
type scene struct {
	loader     *load.Loader
	tree       *tree.Tree
	references *refs.Index
	identities *match.Identities
	sketches   *delta.Sketches
	// copies has what duplicates took from their originals' elements.
	copies map[*node]save.Copied
	// absent has the hidden objects whose elements only an earlier text has.
	absent map[*node]*earlierTexts
	// unsavedAdditions has the objects that were read from memory, and that no file on disk has yet.
	unsavedAdditions map[*node]bool
	// rewired is true once an edit has given an instance another file than it brought in, or
	// has changed what an object inherits in its format.
	rewired bool
}

// newScene returns a scene that has read nothing yet. Given has bytes to take in place
// of a file's. With dataOnly, its objects get no Go types.
func (l *Level) newScene(given map[string]string, dataOnly bool) *scene {
	o, s := &l.options, new(scene)
	formats := &sceneFormats{level: l}
	config := load.Config{
		Path: l.path, Limits: load.Limits(o.Limits), Strict: o.Strict,
		Files:     fileset.Config{FS: l.fs, Mounts: o.Mounts, Limit: o.Limits.Bytes, Given: given, IsPatch: isPatch},
		Factories: o.Registry.sorted(), ClassFile: o.ClassFile, Classes: o.Classes,
		TemplateFiles: o.TemplateFiles, Templates: o.Templates,
		Formats: formats, Host: &host{l, s}, Log: l.log, DataOnly: dataOnly,
		OpenCatalogue: l.openCatalogue, Parsed: &o.Shared.parsed,
	}
	if l.inMemory {
		config.Files.InMemory = l.path
	}
	for _, sink := range o.Sinks {
		if sink.class != "" {
			config.SinkClasses = append(config.SinkClasses, sink.class)
		}
	}
	s.loader = load.New(config)
	formats.loader = s.loader
	s.tree = s.loader.Tree()
	s.sketches = delta.NewSketches(s.tree, func() match.Version { return match.BeforePlay(s.tree, s.loader.Main()) })
	s.identities = match.NewIdentities(s.tree)
	tree.Track(s.tree, &s.copies)
	tree.Track(s.tree, &s.absent)
	tree.Track(s.tree, &s.unsavedAdditions)
	return s
}

// load reads the scene's files.
func (s *scene) load() error {
	if err := s.loader.Run(); err != nil {
		return err
	}
	s.references = refs.NewIndex(s.loader.Refs())
	return nil
}

// observer returns the function that passes each change of a scene's tree on to the
// parts that follow it.
func (l *Level) observer(s *scene) func(tree.Event) {
	return func(e tree.Event) {
		l.replication.Observe(e)
		l.pins.Observe(e)
		l.holders.Observe(e)
		if e.ChangesBlueprint() {
			l.revisions++
		}
		l.nonces.observe(e)
		s.references.Observe(e)
		if e.Kind == tree.Stored {
			l.warnOfChildText(e.Node, e.Slot)
		}
		if e.Kind == tree.Edited && (prefab.NamesPrefab(e.Node, e.Slot) || s.rereads(e.Node, e.Slot)) {
			s.rewired = true
		}
	}
}

// rereads reports whether a slot is one of the [documentHooks.Rereads] of the level's file.
func (s *scene) rereads(n *node, slot store.Slot) bool {
	decoded := adapterOf(s.loader.Main())
	return decoded != nil && slices.Contains(decoded.hooks.Rereads, n.Rec.Table().Name(slot))
}

// details returns the slots of a slot's [documentHooks.Details].
func (s *scene) details(r *store.Record, slot store.Slot) []store.Slot {
	decoded := adapterOf(s.loader.Main())
	if decoded == nil {
		return nil
	}
	var slots []store.Slot
	for _, name := range decoded.hooks.Details[r.Table().Name(slot)] {
		if detail, known := r.Table().Find(name); known {
			slots = append(slots, detail)
		}
	}
	return slots
}

// forDeltas returns the level as save games and updates see it. They know it by the root's
// name, or else by the file's without its extensions.
func (l *Level) forDeltas() delta.Level {
	stem, _ := gamefs.Split(l.path)
	d := delta.Level{
		Title: diag.Printable(stem), FormerTitle: diag.Printable(stem), Path: l.path,
		Tree: l.tree, Loader: l.loader, Identities: l.identities, Sketches: l.sketches, Limits: load.Limits(l.options.Limits),
	}
	root := l.tree.Root()
	if name, _ := l.tree.Record(root, tree.Blueprint).Stored(store.NameSlot); name != "" {
		d.Title, d.HasNamedRoot = name, true
		if a, ok := l.loader.PlaceOf(root).Find(root.Rec.Table(), store.NameSlot); !ok || a.Name == "name" {
			d.FormerTitle = name
		}
	}
	return d
}

// host is a scene as its objects' bags see it: the [store.Host].
type host struct {
	level *Level
	scene *scene
}

var _ load.Host = (*host)(nil)

func (h *host) Loader() *load.Loader { return h.scene.loader }

func (h *host) LoadWith(given map[string]string) (*load.Loader, error) {
	s := h.level.newScene(given, true)
	return s.loader, s.load()
}

func (h *host) Templates() *templates.Set { return h.scene.loader.Templates() }
func (h *host) Warn(w store.Warning)      { h.level.warnings.Add(w) }
func (h *host) NoteHooks()                { h.scene.tree.NoteHooks() }
func (h *host) Rebound(r *store.Record)   { h.scene.tree.Rebound(r.Node()) }
func (h *host) Storing(r *store.Record)   { h.scene.tree.Storing(r.Node()) }

func (h *host) Stored(r *store.Record, slot store.Slot) { h.scene.tree.Stored(r.Node(), slot) }

func (h *host) Changed(r *store.Record, properties []string) {
	if slices.Contains(properties, "name") {
		h.level.relink()
	}
	h.level.warnOfLinks(r)
	h.level.audience.changed(r.Node(), properties)
	if r.Node() != nil && r.Node().Is(store.Instance) {
		h.passParameters(r.Node())
	}
}

// passParameters follows a change that the game has made to an instance, outside any batch.
func (h *host) passParameters(instance *node) {
	if b := h.scene.tree.Batch(); b.Derive(instance) {
		h.level.publish(b, store.ByChange)
	}
	if !h.level.blueprint.editing {
		h.scene.loader.SweepParameters()
	}
}

func (h *host) Details(r *store.Record, slot store.Slot) []store.Slot {
	return h.scene.details(r, slot)
}

func (h *host) Locate(r *store.Record, slot store.Slot) (value, object diag.Position) {
	loader := h.scene.loader
	place := loader.PlaceOf(r.Node())
	if pos, patched := loader.PatchOf(r, slot); patched {
		value = pos
	} else if a, ok := place.Find(r.Table(), slot); ok && r.Own(slot) == store.Given(a.Text) {
		value = place.File.Locate(a.At)
	} else if r.Own(slot).State == store.Masked {
		value = place.Start()
	}
	return value, loader.ElementOf(r.Node()).Start()
}

// Vet refuses a value that doesn't fit what a parameter sets, and a prefab that would keep the
// level from loading. It warns of a missing one.
func (h *host) Vet(r *store.Record, slot store.Slot, text string) error {
	if !prefab.NamesPrefab(r.Node(), slot) {
		return h.scene.loader.VetArgument(r.Node(), r.Table().Name(slot), text)
	}
	err := h.scene.loader.VetPrefab(r.Node(), nil, text)
	missing, isMissing := errors.AsType[load.MissingPrefab](err)
	if !isMissing {
		return err
	}
	l, warnedIn := h.level, weak.Make(h.scene) // the warning may outlast the scene
	r.Warn(store.Warning{
		Property: r.Table().Name(slot), Cause: text, Severity: diag.Warning, Code: diag.MissingFile, Err: missing,
		Recheck: func() error {
			if l.scene != warnedIn.Value() || r.Own(slot) != store.Given(text) { // a reload has its own warning
				return nil
			}
			return missing
		},
	})
	return nil
}
