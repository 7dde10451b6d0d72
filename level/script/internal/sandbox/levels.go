package sandbox

import (
	"iter"
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/level/script/internal/peek"
)

// frames yields the calls that a script can know of, the innermost first. They go
// on through protected calls, and end with the coroutine.
func (s *Sandbox) frames(l *lua.LState) iter.Seq[peek.Frame] {
	return func(yield func(peek.Frame) bool) {
		for thread := l; thread != nil; thread = s.protectedCaller(thread) {
			for frame := range peek.Frames(thread) {
				if !s.hidden[frame.Function] && !yield(frame) {
					return
				}
			}
		}
	}
}

// protectedCaller returns the thread whose pcall runs this one, or nil.
func (s *Sandbox) protectedCaller(thread *lua.LState) *lua.LState {
	i := slices.IndexFunc(s.active, func(a activeThread) bool { return a.thread == thread })
	if i < 1 || s.active[i].isCoroutine {
		return nil
	}
	return s.active[i-1].thread
}

// frameAt returns a level of the call stack, where 0 is the running built-in. There
// is none beyond the stack, or for a call that a tail call has replaced.
func (s *Sandbox) frameAt(l *lua.LState, level int) (peek.Frame, bool) {
	for frame := range s.frames(l) {
		if level == 0 {
			return frame, true
		}
		level -= 1 + frame.TailCalls
		if level < 0 {
			break
		}
	}
	return peek.Frame{}, false
}

// raise raises a value. A string or a number gets the place of a level in front.
func (s *Sandbox) raise(l *lua.LState, value lua.LValue, level int) int {
	if message, ok := asText(value); ok && level > 0 {
		s.reserve(l, int64(len(message)))
		if frame, ok := s.frameAt(l, level); ok && frame.Line > 0 {
			message = frame.Function.Proto.SourceName + ":" + strconv.Itoa(frame.Line) + ": " + message
		}
		value = lua.LString(message)
	}
	l.Error(value, 0)
	return 0
}

func (s *Sandbox) raiseValue(l *lua.LState) int {
	return s.raise(l, l.Get(1), optionalIntArg(l, 2, 1))
}

func (s *Sandbox) assert(l *lua.LState) int {
	if lua.LVIsFalse(l.CheckAny(1)) {
		return s.raise(l, lua.LString(optionalTextArg(l, 2, "assertion failed!")), 1)
	}
	return l.GetTop()
}

// functionAt returns the function at a level that the first argument gave.
func (s *Sandbox) functionAt(l *lua.LState, level int) *lua.LFunction {
	frame, ok := s.frameAt(l, level)
	if !ok {
		l.ArgError(1, "invalid level")
	}
	return frame.Function
}

func (s *Sandbox) getfenv(l *lua.LState) int {
	f, ok := l.Get(1).(*lua.LFunction)
	if !ok {
		f = s.functionAt(l, optionalIntArg(l, 1, 1))
	}
	if f.IsG {
		return give(l, l.Env)
	}
	return give(l, f.Env)
}

func (s *Sandbox) setfenv(l *lua.LState) int {
	environment := l.CheckTable(2)
	f, ok := l.Get(1).(*lua.LFunction)
	if !ok {
		level := intArg(l, 1)
		if level == 0 {
			l.Env = environment
			return 0
		}
		f = s.functionAt(l, level)
	}
	if f.IsG {
		l.RaiseError("'setfenv' cannot change environment of given object")
	}
	f.Env = environment
	return give(l, f)
}
