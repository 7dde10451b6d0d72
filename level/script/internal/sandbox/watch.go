package sandbox

import (
	"context"
	"reflect"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	lua "github.com/yuin/gopher-lua"
)

const (
	stepsPerLook  = 16
	checkInterval = time.Millisecond
)

// watch is the context of a call. gopher-lua has no hooks, but it asks for Done
// before each instruction, and that is when the memory can be measured safely.
type watch struct {
	context.Context
	done   <-chan struct{}
	stop   context.CancelCauseFunc
	memory *meter
	began  time.Time
	// steps and lastCheck are atomic because the game's functions may pass the context to other goroutines.
	steps     atomic.Uint32
	lastCheck atomic.Int64
}

func newWatch(parent context.Context, memory *meter) *watch {
	ctx, stop := context.WithCancelCause(parent)
	return &watch{Context: ctx, done: ctx.Done(), stop: stop, memory: memory, began: time.Now()}
}

func (w *watch) Done() <-chan struct{} {
	if w.steps.Add(1)%stepsPerLook != 0 {
		return w.done
	}
	elapsed := time.Since(w.began)
	if elapsed-time.Duration(w.lastCheck.Load()) >= checkInterval && askedByInterpreter() {
		if err := w.memory.check(0); err != nil {
			w.stop(err)
		}
		w.lastCheck.Store(int64(elapsed))
	}
	return w.done
}

var interpreterPrefix = reflect.TypeFor[lua.LState]().PkgPath() + "."

// askedByInterpreter reports whether gopher-lua called the function that calls this one.
func askedByInterpreter() bool {
	var caller [1]uintptr
	runtime.Callers(3, caller[:])
	frame, _ := runtime.CallersFrames(caller[:]).Next()
	return strings.HasPrefix(frame.Function, interpreterPrefix)
}

func contextOf(l *lua.LState) context.Context {
	if ctx := l.Context(); ctx != nil {
		return ctx
	}
	return context.Background()
}

// checkStop raises an error if the call has been stopped.
func checkStop(l *lua.LState) { check(l, contextOf(l).Err()) }

// halt stops the call for good. Outside [Sandbox.Call] it raises an ordinary error.
func halt(l *lua.LState, reason error) {
	if w, ok := l.Context().(*watch); ok {
		w.stop(reason)
	}
	check(l, reason)
}
