package store

import (
	"sync"
	"sync/atomic"
)

// memo remembers what a table has worked out. It is safe for concurrent use, and its zero value
// is empty.
type memo[K comparable, V any] struct {
	// first is found without the lock, and mostly is the only one.
	first atomic.Pointer[memoEntry[K, V]]
	mu    sync.RWMutex
	rest  map[K]V
}

type memoEntry[K comparable, V any] struct {
	key   K
	value V
}

func (m *memo[K, V]) get(key K) (V, bool) {
	if first := m.first.Load(); first != nil && first.key == key {
		return first.value, true
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	value, known := m.rest[key]
	return value, known
}

func (m *memo[K, V]) put(key K, value V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if first := m.first.Load(); first == nil || first.key == key {
		m.first.Store(&memoEntry[K, V]{key, value})
		return
	}
	const most = 1024 // a table may live for ever, and a game may bind in ever new ways
	if m.rest == nil || len(m.rest) >= most {
		m.rest = map[K]V{}
	}
	m.rest[key] = value
}
