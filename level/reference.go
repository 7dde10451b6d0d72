package level

import (
	"fmt"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Ref returns the object that a property of o names, by name or by address. Of
// several with that name it is the nearest, and one in the same instance first.
// A property that is declared with a catalogue names an object of that.
// An empty property, or a nil o, gives nil; so does a dangling one, with a warning.
//
// A property that was Set to an object stays on it whatever play spawns, removes
// or renames, and gives nil once it is removed.
func Ref(o Object, property string) Object {
	l := Of(o)
	if l == nil {
		return nil
	}
	r := recordOf(o)
	target, err := l.followLive(r, property, o.Properties().String(property))
	if err != nil {
		l.warnDangling(r, property, err)
	}
	return target
}

// ReadRef is the quiet form of [Ref]: it returns the error instead of warning.
func ReadRef(o Object, property string) (Object, error) {
	l := Of(o)
	if l == nil {
		return nil, fmt.Errorf("%w: the object that refers is in no level", ErrNotFound)
	}
	r := recordOf(o)
	text, err := r.TextOf(property)
	if err != nil {
		return nil, err
	}
	return l.followLive(r, property, text)
}

// followLive is follow, unless the game has put an object into the property's bound field.
func (l *Level) followLive(r *store.Record, property, text string) (Object, error) {
	if target, assigned := r.AssignedObject(property); assigned && target != nil && target.Node() != nil && text != "" {
		return objectOf(target.Node()), nil
	}
	return l.follow(r, property, text)
}

// catalogueOf returns the other file whose objects a property names, or nil.
func (l *Level) catalogueOf(r *store.Record, property string) *load.Catalogue {
	if len(l.loader.Catalogues()) == 0 {
		return nil
	}
	return l.loader.CatalogueFor(r, property)
}

func findEntry(c *load.Catalogue, text string) (Object, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	n, err := c.Find(text)
	if err != nil {
		return nil, err
	}
	return objectOf(n), nil
}

// follow returns the object that a property with that text gives, if it gives one.
func (l *Level) follow(r *store.Record, property, text string) (Object, error) {
	if c := l.catalogueOf(r, property); c != nil {
		return findEntry(c, text)
	}
	aim, pinned := l.pins.Get(r, property)
	if pinned && r.Own(aim.Slot).Text != text {
		aim, pinned = refs.Aim{}, false
	}
	if aim.Target != nil {
		return objectOf(aim.Target), nil
	}
	if pinned || strings.TrimSpace(text) == "" {
		return nil, nil
	}
	found := l.loader.Refs().Find(refs.RefOf(r.Node(), property, tree.Current), text)
	if len(found) == 1 {
		return objectOf(found[0]), nil
	}
	return nil, l.tree.Single(text, found)
}

func (l *Level) warnDangling(r *store.Record, property string, err error) {
	blamed := func(err error) error { return store.Later(func() string { return r.Blame(property, err).Error() }) }
	r.Warn(store.Warning{
		Property: property, Cause: "dangling", Severity: diag.Warning, Code: diag.UnknownObject, Err: blamed(err),
		Recheck: func() error {
			text, _ := r.TextOf(property)
			if _, err := l.follow(r, property, text); err != nil {
				return blamed(err)
			}
			return nil
		},
	})
}
