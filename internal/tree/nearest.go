package tree

import (
	"slices"
	"sync"

	"github.com/propbag/propbag/internal/store"
)

// Nearest returns the objects that a name stands for as seen from a node; don't
// modify the list. It climbs until a scope has some. Those inside a nested instance
// count only once the enclosing instance has none of its own.
func (v View) Nearest(from *Node, name string) []*Node {
	if v.tree.names.count(name) <= FewNamesakes {
		if all := v.Named(v.tree.root, name); len(all) <= 1 {
			return all
		}
	}
	var nested []*Node
	for scope := from; scope != nil; scope = scope.Parent {
		boundary := scope.Parent == nil || scope != from && scope.Is(store.Instance)
		key := namesakeKey{scope, scope, name}
		if !boundary {
			key.home = Home(scope)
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
	scope, home *Node
	name        string
}

// namesakes are the objects of one name in a scope, and those of them in one instance.
type namesakes struct{ all, own []*Node }

// namesakeCache keeps many references to a common name from each going through
// all that have it. Concurrent readers fill it.
type namesakeCache struct {
	mu       sync.Mutex
	revision int
	found    map[namesakeKey]namesakes
}

func (v View) namesakes(key namesakeKey) namesakes {
	const most = 1 << 12
	cache, cacheable := &v.tree.namesakes, v.state == Current && key.scope.First != nil
	if cacheable {
		cache.mu.Lock()
		defer cache.mu.Unlock()
		revision := v.tree.revision + v.tree.names.revision
		if cache.revision != revision || cache.found == nil || len(cache.found) > most {
			cache.revision, cache.found = revision, map[namesakeKey]namesakes{}
		}
		if found, ok := cache.found[key]; ok {
			return found
		}
	}
	all := v.Named(key.scope, key.name)
	own := slices.DeleteFunc(slices.Clone(all), func(n *Node) bool { return Home(n) != key.home })
	if cacheable && len(all) > FewNamesakes {
		cache.found[key] = namesakes{all, own}
	}
	return namesakes{all, own}
}
