package level

import (
	"crypto/rand"
	"sync"

	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// nonces has the [elementExtras.Nonce] of each new object that has been written. They go by
// record, and so outlast a reload. The zero value is empty.
type nonces struct {
	// mu guards the map, since several goroutines may write a level at once.
	mu       sync.Mutex
	byRecord map[*store.Record]string
}

func (n *nonces) of(r *store.Record) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.byRecord == nil {
		n.byRecord = map[*store.Record]string{}
	}
	if n.byRecord[r] == "" {
		n.byRecord[r] = rand.Text()
	}
	return n.byRecord[r]
}

// observe forgets an object that has left the tree. It needs no lock, since nothing else
// may use a level while that changes.
func (n *nonces) observe(e tree.Event) {
	if e.Kind == tree.Released {
		delete(n.byRecord, e.Node.Rec)
	}
	delete(n.byRecord, e.Former)
}
