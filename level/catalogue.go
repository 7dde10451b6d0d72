package level

import (
	"errors"
	"fmt"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/tree"
)

// Catalogue returns one of the level's catalogues. A catalogue is a level file of objects that
// other levels refer to, such as a game's items. Give its name as a property's declaration does:
// "items.xml" for in="items.xml".
//
// A catalogue is loaded with this level, under the same options but without sinks, and
// [Level.Reload] reloads it. Reset, save games and updates leave it alone.
func (l *Level) Catalogue(in string) (*Level, error) {
	var known []string
	for _, c := range l.loader.Catalogues() {
		switch {
		case c.In != in:
			known = append(known, c.In)
		case c.IsOwn():
			return l, nil
		default:
			return levelOf(c), c.Absent
		}
	}
	return nil, fmt.Errorf("no class names a catalogue %s%s", report.Quote(in), diag.DidYouMean(in, slices.Values(known)))
}

// levelOf returns nil for a catalogue that is missing, or is the level itself.
func levelOf(c *load.Catalogue) *Level {
	if h, ok := c.Level.(catalogueLevel); ok {
		return h.level
	}
	return nil
}

// catalogueLevel is a level as others see it, whichever scene it has.
type catalogueLevel struct{ level *Level }

func (h catalogueLevel) Loader() *load.Loader { return h.level.loader }

// catalogues returns the levels that this one refers to, directly or through others.
func (l *Level) catalogues() []*Level {
	all := []*Level{l}
	for i := 0; i < len(all); i++ {
		for _, c := range all[i].loader.Catalogues() {
			if other := levelOf(c); other != nil && !slices.Contains(all, other) {
				all = append(all, other)
			}
		}
	}
	return all[1:]
}

// opening is the catalogues that one load brings. They may refer to each other, and so all are
// read before the first hook runs.
type opening struct{ levels []*Level }

// openCatalogue is [load.Config.OpenCatalogue].
func (l *Level) openCatalogue(path string) (load.Level, fileset.Sought, error) {
	if l.opening != nil {
		return l.opening.open(l, path)
	}
	shared := l.options.Shared
	shared.mu.Lock()
	defer shared.mu.Unlock()
	var o opening
	opened, sought, err := o.open(l, path)
	if err != nil {
		return nil, sought, err
	}
	for _, c := range o.levels {
		c.opening = nil
		tree.PushFields(c.tree.Root())
	}
	for _, c := range o.levels {
		c.begin()
	}
	shared.catalogues = append(shared.catalogues, o.levels...)
	return opened, sought, nil
}

// open returns a catalogue of a level, and after an error the files that may need mending.
func (o *opening) open(user *Level, path string) (load.Level, fileset.Sought, error) {
	for _, c := range slices.Concat(user.options.Shared.catalogues, o.levels) {
		if c.path == path && c.loadsLike(user) {
			return catalogueLevel{c}, fileset.Sought{}, nil
		}
	}
	options := user.options
	options.Sinks, options.Format = nil, nil
	c := levelAt(user.fs, path, options)
	c.opening, o.levels = o, append(o.levels, c)
	c.scene = c.newScene(nil, false)
	if err := c.load(); err != nil {
		return nil, c.loader.Files().Sought(), err
	}
	return catalogueLevel{c}, fileset.Sought{}, nil
}

// withCatalogues reloads the level's catalogues, and then calls reload for the level itself. One
// that fails stays as it was, and doesn't hold up the others.
func (l *Level) withCatalogues(reload func() (bool, error)) (bool, error) {
	if l.blueprint.editing {
		return false, errEditing
	}
	var failures []error
	for _, c := range l.catalogues() {
		if _, err := c.reloadOwn(); err != nil {
			failures = append(failures, err)
		}
	}
	for _, c := range l.catalogues() {
		c.followCatalogues()
	}
	followed := l.followCatalogues()
	changed, err := reload()
	l.followCatalogues() // a new class file may have brought others
	if changed {
		l.warnOfAllLinks()
	}
	if err == nil && len(failures) == 1 {
		err = failures[0]
	} else if err == nil {
		err = errors.Join(failures...)
	}
	return changed || followed, err
}

// followCatalogues reports whether a catalogue has been reloaded or edited since the last call,
// perhaps by another level that shares it, and then brings bound fields up to date.
func (l *Level) followCatalogues() bool {
	revisions := l.catalogueRevisions()
	if revisions == l.followedRevisions {
		return false
	}
	l.followedRevisions = revisions
	l.holders.DoubtAll()
	l.relink()
	l.warnOfAllLinks()
	l.warnings.FollowReload()
	return true
}

func (l *Level) catalogueRevisions() int {
	revisions := 0
	for _, c := range l.catalogues() {
		revisions += c.revisions
	}
	return revisions
}

// sought returns what a watcher of the level must follow.
func (l *Level) sought() fileset.Sought {
	var all fileset.Sought
	for _, one := range append(l.catalogues(), l) {
		all = all.With(one.loader.Files().Sought()).With(one.failedReload)
	}
	return all
}
