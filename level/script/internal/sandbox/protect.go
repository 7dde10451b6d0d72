package sandbox

import (
	"context"
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/level/script/internal/peek"
)

// Raised is an error that a script raised, or that stopped it.
type Raised struct {
	Value lua.LValue
	// File and Line tell the innermost line of Lua that was running, if one was.
	File string
	Line int
	// Stop is why the script was stopped, or nil if it failed by itself.
	Stop error
}

func (r *Raised) Error() string {
	if text, ok := asText(r.Value); ok {
		return text
	}
	return "the script raised a " + r.Value.Type().String() + " as an error"
}

// Call calls a function until it returns, ctx ends or its memory runs out. What the
// function raises is a [*Raised], and so is a stop.
func (s *Sandbox) Call(ctx context.Context, f lua.LValue, args []lua.LValue) ([]lua.LValue, error) {
	if err := peek.Err(); err != nil {
		return nil, err
	}
	if len(s.active) == 0 {
		defer s.memory.endCall()
		if err := s.memory.beginCall(); err != nil {
			return nil, &Raised{Value: lua.LNil, Stop: err}
		}
	}
	w := newWatch(ctx, &s.memory)
	defer w.stop(nil)
	results, err := s.protect(w, f, args)
	if raised, ok := errors.AsType[*Raised](err); ok {
		raised.Stop = context.Cause(w.Context)
	}
	return results, err
}

// protect gives a call a thread of its own, because on an error gopher-lua detaches
// every closure from the locals of the thread, those outside the pcall too.
func (s *Sandbox) protect(ctx context.Context, f lua.LValue, args []lua.LValue) ([]lua.LValue, error) {
	thread := s.takeThread()
	defer s.returnThread(thread)
	if err := s.enter(thread, false); err != nil {
		return nil, err
	}
	defer s.leave()
	current := thread.G.CurrentThread
	defer func() { thread.G.CurrentThread = current }()

	thread.SetContext(ctx)
	give(thread, s.guard, f)
	err := thread.PCall(1+give(thread, args...), lua.MultRet, nil)
	if failure, ok := errors.AsType[*lua.ApiError](err); ok && failure.Cause != nil {
		return nil, failure.Cause
	}
	return valuesFrom(thread, 1), err
}

// guard calls its first argument with the others, and notes where that fails. It
// keeps gopher-lua from writing a traceback, which takes time by the square of the
// depth and memory for every tail call.
func guard(l *lua.LState) int {
	defer func() {
		if cause := recover(); cause != nil {
			raised := &Raised{Value: valueOfPanic(l, cause)}
			raised.File, raised.Line = innermostLine(l)
			panic(&lua.ApiError{Object: raised.Value, StackTrace: "omitted", Cause: raised})
		}
	}()
	l.Call(l.GetTop()-1, lua.MultRet)
	return l.GetTop()
}

func valueOfPanic(l *lua.LState, cause any) lua.LValue {
	if failure, ok := cause.(*lua.ApiError); ok {
		return failure.Object
	}
	closeLocals(l)
	if cause == overflowPanic {
		cause = errOverflow
	}
	if file, line := innermostLine(l); line > 0 {
		return lua.LString(fmt.Sprintf("%s:%d: %v", file, line, cause))
	}
	return lua.LString(fmt.Sprint(cause))
}

// closeLocals hands closures the locals that a panic is about to wipe. gopher-lua
// does that only as it raises an error.
func closeLocals(l *lua.LState) {
	defer func() { _ = recover() }()
	l.Error(lua.LNil, 0)
}

func innermostLine(l *lua.LState) (file string, line int) {
	for frame := range peek.Frames(l) {
		if frame.Line > 0 {
			return frame.Function.Proto.SourceName, frame.Line
		}
	}
	return "", 0
}

// try returns a call's results, or else what it raised. A stop can't be caught.
func (s *Sandbox) try(l *lua.LState, f lua.LValue, args ...lua.LValue) (ok bool, results []lua.LValue) {
	results, err := s.protect(contextOf(l), f, args)
	checkStop(l)
	if raised, ok := errors.AsType[*Raised](err); ok {
		return false, []lua.LValue{raised.Value}
	}
	check(l, err)
	return true, results
}

func (s *Sandbox) pcall(l *lua.LState) int {
	ok, results := s.try(l, l.CheckAny(1), valuesFrom(l, 2)...)
	return give(l, lua.LBool(ok)) + give(l, results...)
}

func (s *Sandbox) xpcall(l *lua.LState) int {
	handler := l.CheckAny(2)
	ok, results := s.try(l, l.Get(1))
	if ok {
		return give(l, lua.LTrue) + give(l, results...)
	}
	ok, results = s.try(l, handler, results...)
	if !ok {
		return give(l, lua.LFalse, lua.LString("error in error handling"))
	}
	return give(l, lua.LFalse, append(results, lua.LNil)[0])
}
