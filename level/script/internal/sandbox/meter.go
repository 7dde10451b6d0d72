package sandbox

import (
	"errors"
	"fmt"
	"math"
	"runtime/metrics"

	lua "github.com/yuin/gopher-lua"
)

// ErrMemory is why a script that needs too much memory is stopped.
var ErrMemory = errors.New("it needs more memory than the limit")

const unlimited = math.MaxInt64 / 4

// meter holds a sandbox to its limit.
//
// Only a census of the sandbox's own values can stop a script. A census is slow, so
// one is taken only when the process has allocated enough that the sandbox might be
// an eighth over its limit.
type meter struct {
	limit  int64
	census func() int64
	// counted is the result of the last census, and allocated is what the process has taken since.
	counted, allocated int64
	// buffered is in the hands of running built-ins, and charged is what this call has
	// added to the game's data. A census sees neither.
	buffered, charged int64
	// unchecked sums small requests until they are worth a check.
	unchecked int64

	sample     [1]metrics.Sample
	lastSample uint64
}

func (m *meter) start(limit int64, census func() int64) {
	m.limit = min(limit, unlimited)
	if limit < 0 {
		m.limit = unlimited
	}
	m.census = census
	m.sample[0].Name = "/gc/heap/allocs:bytes"
	m.newlyAllocated()
}

// newlyAllocated returns the bytes that the process has allocated since it was last asked.
func (m *meter) newlyAllocated() int64 {
	if m.limit == unlimited {
		return 0
	}
	metrics.Read(m.sample[:])
	previous := m.lastSample
	m.lastSample = m.sample[0].Value.Uint64()
	return int64(m.lastSample - previous)
}

// beginCall refuses a call while the sandbox is over its limit, or each would add a little more.
func (m *meter) beginCall() error {
	// What is allocated between calls is the game's, but for a little that Go reports late.
	const gameDiscount = 32
	m.allocated += m.newlyAllocated() / gameDiscount
	if m.counted > m.limit || m.mayBeWellOver(0) {
		return m.recount(0)
	}
	return nil
}

func (m *meter) endCall() {
	m.allocated += m.newlyAllocated()
	m.charged = 0
}

// check returns an error if the sandbox has no room for so many more bytes.
func (m *meter) check(wanted int64) error {
	m.allocated += m.newlyAllocated()
	if m.mayBeWellOver(wanted) {
		return m.recount(wanted)
	}
	return nil
}

func (m *meter) mayBeWellOver(wanted int64) bool {
	return m.counted+m.allocated+m.unseen()+wanted > m.limit+m.limit/8
}

func (m *meter) unseen() int64 { return m.buffered + max(m.charged, 0) }

func (m *meter) recount(wanted int64) error {
	m.counted = m.census()
	m.allocated = 0
	m.newlyAllocated() // The census's own garbage is not the script's.
	if m.counted+m.unseen()+wanted <= m.limit {
		return nil
	}
	if m.limit%(1<<20) == 0 {
		return fmt.Errorf("%w of %d MiB", ErrMemory, m.limit>>20)
	}
	return fmt.Errorf("%w of %d bytes", ErrMemory, m.limit)
}

// reserve stops the script unless it has room for what a built-in is about to allocate.
func (s *Sandbox) reserve(l *lua.LState, bytes int64) {
	const worthChecking = 64 << 10
	s.memory.unchecked += bytes
	if s.memory.unchecked < worthChecking {
		return
	}
	s.memory.unchecked = 0
	if err := s.memory.check(bytes); err != nil {
		halt(l, err)
	}
}

// Charge counts bytes that a script has added to the game's data, or with a negative
// number taken away, until the outermost [Sandbox.Call] returns. It stops a script
// that has added too much.
func (s *Sandbox) Charge(l *lua.LState, bytes int64) {
	if len(s.active) > 0 {
		s.reserve(l, max(bytes, 0))
		s.memory.charged += bytes
	}
}
