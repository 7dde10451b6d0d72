package watch

import (
	"os"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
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
	state  atomic.Int32
	lists  chan []string
	done   chan struct{}
	events *fsnotify.Watcher

	// The rest belongs to the goroutine.
	files []string
	// last is the latest survey, and settled the one at the last reload.
	last, settled survey
	timer         *time.Timer
	waited        bool
}

func newMonitor(files []string, t timing) (*monitor, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	m := &monitor{
		timing: t, files: files, events: events,
		lists: make(chan []string, 1), done: make(chan struct{}), timer: time.NewTimer(t.settle),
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

// follow replaces the list of files, without waiting.
func (m *monitor) follow(files []string) {
	select {
	case <-m.lists:
	default:
	}
	m.lists <- files
}

func (m *monitor) close() error {
	err := m.events.Close()
	<-m.done
	return err
}

func (m *monitor) run() {
	defer close(m.done)
	sweep := time.NewTicker(m.sweep)
	for {
		select {
		case event, open := <-m.events.Events:
			if !open {
				return
			}
			if m.last.concerns(event.Name) {
				m.stir()
			}
		case _, open := <-m.events.Errors:
			if !open {
				return
			}
			m.stir() // events were lost
		case m.files = <-m.lists:
			m.look()
			m.stir()
		case <-sweep.C:
			if m.look() {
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

// rest follows a spell without events. Some editors move or empty a file before
// they write it, and a reload without a prefab would cost its objects their state.
func (m *monitor) rest() {
	switch {
	case m.look():
		m.stir()
	case !m.waited && m.last.lacks(m.settled):
		m.waited = true
		m.timer.Reset(m.patience)
	default:
		m.settled = m.last
		m.state.Store(ready)
	}
}

// look takes a survey, watches its folders, and reports whether any file differs.
func (m *monitor) look() bool {
	before := m.last
	m.last = takeSurvey(m.files)
	for folder, was := range before.folders {
		if !os.SameFile(was, m.last.folders[folder]) {
			_ = m.events.Remove(folder) // the watch may have gone with the folder
		}
	}
	for folder := range m.last.folders {
		_ = m.events.Add(folder) // if the system refuses, the sweep still sees the change
	}
	return m.last.differs(before)
}
