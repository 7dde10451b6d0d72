package rename

import (
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// heldReference is a value that leads to objects, or is declared to.
type heldReference struct {
	refs.Ref
	text  string
	found []*tree.Node
	// isGuess is true of an untyped value that is a name, perhaps only by chance.
	isGuess bool
}

// referencesOf returns a level's declared references. The game may read an untyped value as
// one too, and it is taken for one if it is a path that finds an object.
func (r Request) referencesOf(v *version) []heldReference {
	var list []heldReference
	for n := range tree.Current.Walk(v.Tree().Root()) {
		t := n.Rec.Table()
		for slot := range n.Rec.Slots() {
			text, _ := n.Rec.Stored(slot)
			kind := classdef.Untyped
			if p := t.Property(slot); p != nil {
				kind = p.Kind()
			}
			if text == "" || t.InCatalogue(slot) || kind != classdef.Ref && (kind != classdef.Untyped || hasOwnMeaning(n, slot) || isArgument(n, slot)) {
				continue
			}
			held := heldReference{Ref: refs.Ref{From: n, Slot: slot, State: tree.Current}, text: text}
			held.isGuess = kind == classdef.Untyped && !strings.ContainsAny(text, "/[")
			if held.isGuess && (r.Of != Object || !names.Alike(text, r.Old)) {
				continue
			}
			held.found = v.Refs().Find(held.Ref, text)
			if kind == classdef.Ref || len(held.found) == 1 {
				list = append(list, held)
			}
		}
	}
	return list
}

func (c *comparison) keepReferences(references []heldReference) {
	for _, was := range references {
		if now, exists := c.laterReference(was.Ref); exists {
			c.keepReference(was, now)
		}
	}
}

func (c *comparison) laterReference(was refs.Ref) (refs.Ref, bool) {
	from, name := c.later[was.From], was.From.Rec.Table().Name(was.Slot)
	if from == nil || !tree.Current.Has(from) {
		return refs.Ref{}, false
	}
	candidates := []string{name}
	if c.Of == Property && c.ageOf(name, true) == isOld {
		candidates = append(candidates, c.New)
	}
	var best refs.Ref
	for _, name := range candidates {
		slot, known := from.Rec.Table().Lookup(name)
		if text, _ := from.Rec.Stored(slot); !known || text == "" {
			continue
		}
		if best.From == nil || from.Rec.Source(best.Slot) != was.From.Rec.Source(was.Slot) { // a template may keep the old key
			best = refs.Ref{From: from, Slot: slot, State: tree.Current}
		}
	}
	return best, best.From != nil
}

func (c *comparison) keepReference(was heldReference, ref refs.Ref) {
	resolver := c.after.Refs()
	text, found := resolver.Follow(ref)
	want, now := c.later[only(was.found)], only(found)
	property := was.From.Rec.Table().Name(was.Slot)
	isOwn := c.isOwn(ref)
	switch {
	case want != nil && !tree.Current.Has(want): // by a removal that an interrupted rename had left without its object
	case want == nil && now == nil && isOwn:
		c.catchUpReference(ref, text)
	case want == now && (!isOwn || !hasTrail(text)):
	case want == nil:
		if !hasTrail(text) || c.Of == Object {
			c.judgeNewMeaning(was.From.Rec.Where(property), was.text, len(was.found), now)
		}
	case want == now:
		if fresh := resolver.Spell(ref, want); c.isOutdated(text, c.before.Refs().Spell(was.Ref, was.found[0]), fresh) {
			c.setReference(ref, fresh)
		}
	case now != nil && hasTrail(text) && was.text == resolver.Spell(ref, now) && was.text != c.before.Refs().Spell(was.Ref, was.found[0]):
		// An interrupted rename has written it for the later version.
	case was.isGuess:
		c.problems.Addf(was.From.Rec.Where(property), diag.Warning, diag.FormerName,
			"%s.%s has the old name, and keeps it since it is not declared as a ref", was.From.Class(), property)
	case !hasTrail(text) && c.mayBeDone(was.From.Rec.Where(property), was.text, now):
	case !isOwn:
		c.problems.Addf(was.From.Rec.Where(property), diag.Error, diag.UnknownObject,
			"%s would no longer mean %s in %s, and other levels may share this value; set %s.%s in that level first",
			report.Quote(was.text), c.before.Tree().Path(was.found[0]), c.before.Main().Name, c.before.Tree().Path(was.From), property)
	default:
		respelled, ok := c.respelled(text, func(text string) bool { return !hasTrail(text) && only(resolver.Find(ref, text)) == want })
		if !ok {
			respelled = resolver.Spell(ref, want)
		}
		c.setReference(ref, respelled)
	}
}

// catchUpReference is [comparison.catchUpDirective] for a description in braces.
func (c *comparison) catchUpReference(ref refs.Ref, text string) {
	a, err := address.Parse(text)
	if err != nil || a.Trail == c.withNewClass(a.Trail) {
		return
	}
	resolver := c.after.Refs()
	a.Trail = c.withNewClass(a.Trail)
	described := only(resolver.Find(ref, a.String()))
	a.Trail = ""
	if described != nil && described == only(resolver.Find(ref, a.String())) {
		c.setReference(ref, resolver.Spell(ref, described))
	}
}

// isOwn reports whether the level's own file has a reference's text.
func (c *comparison) isOwn(ref refs.Ref) bool {
	n, slot := prefab.Holder(c.after.Tree(), ref.From, ref.Slot, ref.State)
	return n.Rec.Own(slot).State == store.Present
}

func (c *comparison) setReference(ref refs.Ref, text string) {
	n, slot := prefab.Holder(c.after.Tree(), ref.From, ref.Slot, ref.State)
	push := c.after.PlaceOf(n).PushOf(n.Rec.Table(), slot, text)
	c.set(push.Tag, push.Name, push.Text)
}

func hasTrail(text string) bool {
	a, err := address.Parse(text)
	return err == nil && a.Trail != ""
}

// hasOwnMeaning is true of the properties that level files themselves define.
func hasOwnMeaning(n *tree.Node, slot store.Slot) bool {
	return slot == store.NameSlot || slot == store.TemplateSlot || store.IsIdentity(n.Rec.Table().Name(slot)) || prefab.NamesPrefab(n, slot)
}
