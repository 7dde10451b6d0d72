package inspector

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

var (
	errClosed     = errors.New("the inspector is closed")
	errNotPolling = errors.New("the game isn't polling the inspector; it may be paused, loading or stopped in a debugger")
)

// queue hands work from the server's goroutines to the game's.
type queue struct {
	ready  chan struct{}
	closed chan struct{}
	close  func()

	mu      sync.Mutex
	waiting []*job
}

type job struct {
	work func()
	// late reports that nobody waits for the work any more. Dropped is then set.
	late    func() bool
	dropped bool
	done    chan struct{}
}

func newQueue() *queue {
	q := &queue{ready: make(chan struct{}, 1), closed: make(chan struct{})}
	q.close = sync.OnceFunc(func() { close(q.closed) })
	return q
}

// do has the game run work. After an error the work has not run, and never will.
func (q *queue) do(ctx context.Context, deadline time.Time, work func()) error {
	late := func() bool { return ctx.Err() != nil || time.Now().After(deadline) }
	j := &job{work: work, late: late, done: make(chan struct{})}
	if !q.add(j) {
		return errClosed
	}
	var err error
	select {
	case <-j.done:
	case <-q.closed:
		err = errClosed
	case <-ctx.Done():
		err = ctx.Err()
	case <-time.After(time.Until(deadline)):
		err = errNotPolling
	}
	if q.withdraw(j) {
		return err
	}
	<-j.done
	if j.dropped {
		return errNotPolling
	}
	return nil
}

func (q *queue) isClosed() bool {
	select {
	case <-q.closed:
		return true
	default:
		return false
	}
}

func (q *queue) add(j *job) bool {
	if q.isClosed() {
		return false
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, j)
	q.wake()
	return true
}

// wake tells a program without frames to poll.
func (q *queue) wake() {
	select {
	case q.ready <- struct{}{}:
	default:
	}
}

// withdraw reports false if the game has already taken the job.
func (q *queue) withdraw(j *job) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.Index(q.waiting, j)
	if i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	return i >= 0
}

// drain runs as many jobs as wait now. Later ones wait for the next frame, so
// that a busy client can't hold the game.
func (q *queue) drain() {
	q.mu.Lock()
	count := len(q.waiting)
	q.mu.Unlock()
	for range count {
		q.runNext()
	}
}

func (q *queue) runNext() {
	q.mu.Lock()
	if len(q.waiting) == 0 {
		q.mu.Unlock()
		return
	}
	j := q.waiting[0]
	q.waiting = slices.Delete(q.waiting, 0, 1)
	q.mu.Unlock()
	defer close(j.done) // a hook's panic is the game's, but must not strand the request
	j.dropped = j.late()
	if !j.dropped {
		j.work()
	}
}
