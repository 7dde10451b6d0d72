package sandbox

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/level/script/internal/peek"
)

const mostThreads = 200

var (
	errThreads  = fmt.Errorf("coroutines and protected calls nest deeper than the limit of %d", mostThreads)
	errOverflow = fmt.Errorf("stack overflow: calls nest deeper than the limit of %d", mostCalls)
)

// overflowPanic is what gopher-lua panics with when a thread's call stack is full.
const overflowPanic = "lua callstack overflow"

// activeThread is a coroutine or a protected call that has begun or resumed.
type activeThread struct {
	thread      *lua.LState
	isCoroutine bool
	// callsBelow counts the calls of the threads that wait for it.
	callsBelow int
}

// enter makes a thread the innermost. Counting the calls of all threads together
// bounds Go's stack, which calls through metamethods and built-ins use.
func (s *Sandbox) enter(thread *lua.LState, isCoroutine bool) error {
	calls := 0
	if last := len(s.active) - 1; last >= 0 {
		calls = s.active[last].callsBelow + peek.Depth(s.active[last].thread)
	}
	switch {
	case len(s.active) == mostThreads:
		return errThreads
	case calls >= mostCalls:
		return errOverflow
	}
	s.active = append(s.active, activeThread{thread, isCoroutine, calls})
	return nil
}

func (s *Sandbox) leave() {
	last := len(s.active) - 1
	s.active[last] = activeThread{}
	s.active = s.active[:last]
}

func (s *Sandbox) takeThread() *lua.LState {
	last := len(s.idle) - 1
	if last < 0 {
		thread, _ := s.main.NewThread()
		return thread
	}
	thread := s.idle[last]
	s.idle[last] = nil
	s.idle = s.idle[:last]
	return thread
}

// returnThread keeps a thread for the next protected call, unless its stack has grown large.
func (s *Sandbox) returnThread(thread *lua.LState) {
	const largestKept = 1 << 13
	thread.SetTop(0)
	thread.RemoveContext()
	thread.Env = s.main.Env
	if len(peek.Stack(thread)) <= largestKept {
		s.idle = append(s.idle, thread)
	}
}
