package watch

import (
	"os"
	"sync/atomic"

	"github.com/fsnotify/fsnotify"
)

// notices reduces the system's events to a signal that something may have changed.
//
// It reads them in a goroutine of its own. On Windows, fsnotify adds a watch in the
// goroutine that delivers events, so a reader that also added watches could wait for itself.
type notices struct {
	watcher *fsnotify.Watcher
	// filter is the survey that says which events matter.
	filter atomic.Pointer[survey]
	signal chan struct{}
	done   chan struct{}
}

func newNotices() (*notices, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	n := &notices{watcher: watcher, signal: make(chan struct{}, 1), done: make(chan struct{})}
	n.filter.Store(new(survey))
	go n.read()
	return n, nil
}

// watch turns from the folders of the last survey to those of this one.
func (n *notices) watch(now survey) {
	before := n.filter.Swap(&now)
	for folder, was := range before.folders {
		if !os.SameFile(was, now.folders[folder]) {
			_ = n.watcher.Remove(folder) // the watch may have gone with the folder
		}
	}
	for folder := range now.folders {
		_ = n.watcher.Add(folder) // if the system refuses, the sweep still sees the change
	}
}

// close must not overlap a call of watch, which on Windows would then never return.
func (n *notices) close() error {
	err := n.watcher.Close()
	<-n.done
	return err
}

func (n *notices) read() {
	defer close(n.done)
	for {
		select {
		case event, open := <-n.watcher.Events:
			if !open {
				return
			}
			if n.filter.Load().concerns(event.Name) {
				n.raise()
			}
		case _, open := <-n.watcher.Errors:
			if !open {
				return
			}
			n.raise() // events were lost
		}
	}
}

func (n *notices) raise() {
	select {
	case n.signal <- struct{}{}:
	default:
	}
}
