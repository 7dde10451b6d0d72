package script

import (
	"context"
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

const mostThreads = 200

var errThreads = fmt.Errorf("coroutines and protected calls nest deeper than the limit of %d", mostThreads)

// threads runs a sandbox's protected calls and coroutines.
//
// On an error gopher-lua detaches every closure from the locals of the thread,
// those outside the pcall too, so each protected call has a thread of its own.
// And a coroutine would keep the deadline of the call that made it, so it gets
// that of whoever resumes it.
type threads struct {
	main  *lua.LState
	idle  []*lua.LState
	depth int
}

func newThreads(l *lua.LState) *threads {
	t := &threads{main: l}
	l.SetGlobal("pcall", l.NewFunction(t.pcall))
	l.SetGlobal("xpcall", l.NewFunction(t.xpcall))
	library := l.GetGlobal("coroutine")
	surround(l.GetField(library, "resume"), func(l *lua.LState, resume lua.LGFunction) int { return t.resume(l, l.CheckThread(1), resume) })
	surround(l.GetField(library, "wrap"), func(l *lua.LState, wrap lua.LGFunction) int {
		results := wrap(l)
		surround(l.Get(-1), func(l *lua.LState, resume lua.LGFunction) int {
			return t.resume(l, l.ToThread(lua.UpvalueIndex(1)), resume)
		})
		return results
	})
	surround(l.GetField(library, "running"), func(l *lua.LState, running lua.LGFunction) int {
		if l.Parent == nil { // none of ours is a coroutine
			return give(l, lua.LNil)
		}
		return running(l)
	})
	return t
}

func contextOf(l *lua.LState) context.Context {
	if ctx := l.Context(); ctx != nil {
		return ctx
	}
	return context.Background()
}

func (t *threads) call(ctx context.Context, f lua.LValue, args []lua.LValue) ([]lua.LValue, error) {
	if t.depth == mostThreads {
		return nil, errThreads
	}
	var thread *lua.LState
	if last := len(t.idle) - 1; last >= 0 {
		thread, t.idle = t.idle[last], t.idle[:last]
	} else {
		thread, _ = t.main.NewThread()
	}
	current := t.main.G.CurrentThread
	t.depth++
	defer func() {
		thread.SetTop(0)
		t.depth, t.idle, t.main.G.CurrentThread = t.depth-1, append(t.idle, thread), current
	}()
	thread.SetContext(ctx)
	if err := thread.CallByParam(lua.P{Fn: f, NRet: lua.MultRet, Protect: true}, args...); err != nil {
		return nil, err
	}
	return stack(thread), nil
}

func stack(l *lua.LState) []lua.LValue {
	values := make([]lua.LValue, l.GetTop())
	for i := range values {
		values[i] = l.Get(i + 1)
	}
	return values
}

// try returns a call's results, or else what it raised. A deadline can't be caught.
func (t *threads) try(l *lua.LState, f lua.LValue, args ...lua.LValue) (ok bool, results []lua.LValue) {
	results, err := t.call(contextOf(l), f, args)
	check(l, contextOf(l).Err())
	if raised, ok := errors.AsType[*lua.ApiError](err); ok {
		return false, []lua.LValue{raised.Object}
	}
	check(l, err)
	return true, results
}

func (t *threads) pcall(l *lua.LState) int {
	ok, results := t.try(l, l.CheckAny(1), stack(l)[1:]...)
	return give(l, lua.LBool(ok)) + give(l, results...)
}

func (t *threads) xpcall(l *lua.LState) int {
	handler := l.CheckFunction(2)
	ok, results := t.try(l, l.Get(1))
	if !ok {
		_, results = t.try(l, handler, results...)
	}
	return give(l, lua.LBool(ok)) + give(l, results...)
}

func (t *threads) resume(l, thread *lua.LState, resume lua.LGFunction) int {
	if t.depth == mostThreads {
		check(l, errThreads)
	}
	thread.SetContext(contextOf(l))
	t.depth++
	defer func() { t.depth-- }()
	results := resume(l)
	check(l, contextOf(l).Err())
	return results
}
