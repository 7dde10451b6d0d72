package store

import (
	"sync"
	"sync/atomic"
)

// memo remembers what a table has worked out. It is safe for concurrent use, and its zero value
// is empty.
type memo[K comparable, V any] struct {
	// first has the earliest entries, which mostly are all. They are found without the lock.
	first [16]atomic.Pointer[memoEntry[K, V]]
	mu    sync.RWMutex
	rest  map[K]V
}

type memoEntry[K comparable, V any] struct {
	key   K
	value V
}

func (m *memo[K, V]) get(key K) (V, bool) {
	for i := range m.first {
		if e := m.first[i].Load(); e != nil && e.key == key {
			return e.value, true
		}
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	value, known := m.rest[key]
	return value, known
}

func (m *memo[K, V]) put(key K, value V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i := range m.first {
		if e := m.first[i].Load(); e == nil || e.key == key {
			m.first[i].Store(&memoEntry[K, V]{key, value})
			return
		}
	}
	const most = 1024 // a table may live for ever, and a game may bind in ever new ways
	if m.rest == nil || len(m.rest) >= most {
		m.rest = map[K]V{}
	}
	m.rest[key] = value
}
