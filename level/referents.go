package level

import (
	"slices"
	"sync"

	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/store"
)

// inPrefab reports whether a property's text stands in a prefab's file.
func inPrefab(r *store.Record, property string) bool {
	if r.Shape().Base == nil {
		return false
	}
	slot, ok := r.Table().Lookup(property)
	return ok && r.Source(slot) == store.FromPrefab
}

// referents returns what a reference from a node fits best; don't modify it. In
// a prefab's text, a path from the root starts at the instance.
func (v lens) referents(from *node, text string, inPrefab bool) []*node {
	if found := v.nearest(from, text); len(found) > 0 {
		return found
	}
	a, err := address.Parse(text)
	if err != nil || a.Property != "" || !a.Absolute && len(a.Steps) == 1 && a.Steps[0] == (address.Step{Text: text}) {
		return nil
	}
	// An address starts at the nearest instance, so that it means the same in each.
	for scope := home(from); ; scope = home(scope) {
		var found []*node
		if a.Absolute && inPrefab && scope.Is(store.Instance) {
			found, _ = follow(v, scope, address.Address{Absolute: true, Steps: a.Steps[1:]})
		} else {
			found, _ = v.walkAddress(scope, a)
		}
		if len(found) > 0 || scope.Parent == nil {
			return found
		}
	}
}

// nearest climbs from a node until a scope has matches. Those inside a nested
// instance count only once the enclosing instance has none of its own.
func (v lens) nearest(from *node, name string) []*node {
	if v.names.count(name) <= fewNamesakes {
		if all := v.named(v.root, name); len(all) <= 1 {
			return all
		}
	}
	var nested []*node
	for scope := from; scope != nil; scope = scope.Parent {
		boundary := scope.Parent == nil || scope != from && scope.Is(store.Instance)
		key := namesakeKey{scope, scope, name}
		if !boundary {
			key.home = home(scope)
		}
		found := v.namesakes(key)
		if len(found.own) > 0 {
			return found.own
		}
		if len(nested) == 0 {
			nested = found.all
		}
		if boundary && len(nested) > 0 {
			return nested
		}
	}
	return nil
}

type namesakeKey struct {
	scope, home *node
	name        string
}

// namesakes are the objects of one name in a scope, and those of them in one instance.
type namesakes struct{ all, own []*node }

// namesakeCache keeps many references to a common name from each going through
// all that have it. Concurrent readers fill it.
type namesakeCache struct {
	mu       sync.Mutex
	revision int
	found    map[namesakeKey]namesakes
}

func (v lens) namesakes(key namesakeKey) namesakes {
	const most = 1 << 12
	c, cacheable := &v.common, v.absent == notCurrent && key.scope.First != nil
	if cacheable {
		c.mu.Lock()
		defer c.mu.Unlock()
		if revision := v.serial + v.names.revision; c.revision != revision || c.found == nil || len(c.found) > most {
			c.revision, c.found = revision, map[namesakeKey]namesakes{}
		}
		if found, ok := c.found[key]; ok {
			return found
		}
	}
	all := v.named(key.scope, key.name)
	found := namesakes{all, slices.DeleteFunc(slices.Clone(all), func(n *node) bool { return home(n) != key.home })}
	if cacheable && len(all) > fewNamesakes {
		c.found[key] = found
	}
	return found
}

// gives reports whether a reference gives exactly that node.
func gives(found []*node, n *node) bool { return len(found) == 1 && found[0] == n }

// referenceTo returns the shortest text by which from can refer to a node.
func (v lens) referenceTo(from, to *node) string {
	name := v.name(to)
	if gives(v.referents(from, name, false), to) {
		return name
	}
	var below []address.Step
	for n := to; n.Parent != nil; n = n.Parent {
		if above := v.name(n); above != "" && n != to {
			for _, tail := range [][]address.Step{{{Text: name}}, below} {
				text := address.Address{Steps: append([]address.Step{{Text: above}}, tail...)}.String()
				if gives(v.referents(from, text, false), to) {
					return text
				}
			}
		}
		below = slices.Insert(below, 0, v.step(n))
	}
	return v.path(to)
}
