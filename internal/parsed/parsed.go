// Package parsed caches the results of parsing files, so that a reload or another level need not
// parse an unchanged file again.
package parsed

import (
	"slices"
	"sync"
)

// Cache has the latest result for each key. The zero value is empty. It is safe for concurrent use.
type Cache struct {
	mu      sync.Mutex
	entries map[any]entry
}

type entry struct {
	inputs []any
	result any
}

// Get returns the result for a key if it was made from the same inputs, and otherwise makes it.
// The inputs are comparable, and are all that the result depends on besides the key. Nobody may
// change a result. Parse returns false for one that is not to be kept.
func Get[K comparable, R any](c *Cache, key K, inputs []any, parse func() (R, bool)) R {
	c.mu.Lock()
	known := c.entries[key]
	c.mu.Unlock()
	if result, ok := known.result.(R); ok && slices.Equal(known.inputs, inputs) {
		return result
	}
	result, keep := parse()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[any]entry{}
	}
	if keep {
		c.entries[key] = entry{inputs, result}
	} else {
		delete(c.entries, key)
	}
	return result
}
