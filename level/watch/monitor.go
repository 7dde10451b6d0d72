package watch

import (
	"os"
	"sync/atomic"
	"time"
)

// The states of a monitor.
const (
	quiet    int32 = iota
	stirring       // something changed, and may not be finished
	ready          // it is time to reload
)

// monitor finds out in the background when files have changed and come to rest.
// It knows nothing of levels.
type monitor struct {
	timing
	state   atomic.Int32
	lists   chan targets
	stop    chan struct{}
	done    chan struct{}
	notices *notices

	// The rest belongs to the goroutine.
	targets targets
	// last is the latest survey, and settled the one at the last reload.
	last, settled survey
	timer         *time.Timer
	waited        bool
	// shutOut says that a file could not be opened after the last change. No event
	// tells when another program lets go of it.
	shutOut bool
}

func newMonitor(first targets, t timing) (*monitor, error) {
	notices, err := newNotices()
	if err != nil {
		return nil, err
	}
	m := &monitor{
		timing: t, targets: first, notices: notices, timer: time.NewTimer(t.settle),
		lists: make(chan targets, 1), stop: make(chan struct{}), done: make(chan struct{}),
	}
	m.look()
	m.settled = m.last
	m.stir() // a file may have changed since it was read
	go m.run()
	return m, nil
}

// take reports, once, that it is time to reload.
func (m *monitor) take() bool { return m.state.CompareAndSwap(ready, quiet) }

func (m *monitor) busy() bool { return m.state.Load() != quiet }

// follow replaces the targets, without waiting.
func (m *monitor) follow(next targets) {
	select {
	case <-m.lists:
	default:
	}
	m.lists <- next
}

func (m *monitor) close() error {
	close(m.stop)
	<-m.done
	return m.notices.close()
}

func (m *monitor) run() {
	defer close(m.done)
	sweep := time.NewTicker(m.sweep)
	for {
		select {
		case <-m.stop:
			return
		case <-m.notices.signal:
			m.stir()
		case m.targets = <-m.lists:
			m.look()
			m.stir()
		case <-sweep.C:
			if m.look() || m.shutOut && m.canOpenAll() {
				m.shutOut = false
				m.stir()
			}
		case <-m.timer.C:
			m.rest()
		}
	}
}

func (m *monitor) stir() {
	m.state.Store(stirring)
	m.waited = false
	m.timer.Reset(m.settle)
}

// rest follows a spell without events. Some editors move, empty or lock a file before
// they write it, and a reload without a prefab would cost its objects their state.
func (m *monitor) rest() {
	if m.look() {
		m.stir()
		return
	}
	m.shutOut = !m.canOpenAll()
	if !m.waited && (m.shutOut || m.last.lacks(m.settled)) {
		m.waited = true
		m.timer.Reset(m.patience)
		return
	}
	m.settled = m.last
	m.state.Store(ready)
}

// canOpenAll is false while a file that is there can't be read. On Windows any
// program can keep others out of a file.
func (m *monitor) canOpenAll() bool {
	for _, path := range m.targets.files {
		if info := m.last.files[path]; info == nil || !info.Mode().IsRegular() {
			continue
		}
		f, err := os.Open(path)
		if err != nil {
			return false
		}
		_ = f.Close()
	}
	return true
}

// look takes a survey, watches its folders, and reports whether any file differs.
func (m *monitor) look() bool {
	before := m.last
	m.last = takeSurvey(m.targets)
	m.notices.watch(m.last)
	return m.last.differs(before)
}
