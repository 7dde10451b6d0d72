package sandbox

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/level/script/internal/opcode"
	"github.com/propbag/propbag/level/script/internal/peek"
)

// coroutines is the coroutine library. Only gopher-lua's own functions can make a
// thread and switch to it.
type coroutines struct {
	*Sandbox
	newThread, switchTo lua.LGFunction
}

func (s *Sandbox) coroutineLibrary() library {
	donor := lua.NewState(lua.Options{SkipOpenLibs: true, CallStackSize: 8, RegistrySize: 128})
	lua.OpenCoroutine(donor)
	borrow := func(name string) lua.LGFunction {
		f, _ := donor.GetField(donor.Get(-1), name).(*lua.LFunction)
		return f.GFunction
	}
	c := coroutines{s, borrow("create"), borrow("resume")}
	return library{
		"create":  c.create,
		"resume":  c.resume,
		"running": func(l *lua.LState) int { return give(l, c.running(l)) },
		"status":  func(l *lua.LState) int { return give(l, lua.LString(c.status(l, l.CheckThread(1)))) },
		"wrap":    c.wrap,
		"yield":   yield,
	}
}

func (c coroutines) create(l *lua.LState) int {
	if l.CheckFunction(1).IsG {
		l.ArgError(1, "Lua function expected")
	}
	// The context would keep a child for each thread. A coroutine gets that of whoever resumes it.
	if ctx := l.RemoveContext(); ctx != nil {
		defer l.SetContext(ctx)
	}
	return c.newThread(l)
}

func (c coroutines) running(l *lua.LState) lua.LValue {
	for thread := l; thread != nil; thread = c.protectedCaller(thread) {
		if thread.Parent != nil {
			return thread
		}
	}
	return lua.LNil
}

func (c coroutines) status(l, thread *lua.LState) string {
	switch {
	case thread.Dead:
		return "dead"
	case c.running(l) == thread:
		return "running"
	case thread.Parent != nil || slices.ContainsFunc(c.active, func(a activeThread) bool { return a.thread == thread }):
		return "normal"
	}
	return "suspended"
}

func (c coroutines) resume(l *lua.LState) int {
	thread := l.CheckThread(1)
	if status := c.status(l, thread); status != "suspended" {
		return give(l, lua.LFalse, lua.LString("cannot resume "+status+" coroutine"))
	}
	if _, hasCalls := thread.GetStack(-1); !hasCalls {
		// It ended in "return coroutine.yield()", so all that is left is to return the arguments.
		thread.Dead = true
		l.Replace(1, lua.LTrue)
		return l.GetTop()
	}
	if wanted := resultsWanted(thread); wanted != lua.MultRet {
		l.SetTop(1 + wanted)
	}
	check(l, c.enter(thread, true))
	defer c.leave()
	thread.SetContext(contextOf(l))
	results := c.switchTo(l)
	thread.RemoveContext()
	checkStop(l)
	if thread.Dead && l.Get(-results) == lua.LFalse && l.Get(-1) == lua.LString(overflowPanic) {
		l.Replace(-1, lua.LString(errOverflow.Error()))
	}
	return results
}

// resultsWanted returns how many values a suspended thread expects from its yield.
// gopher-lua passes on as many as it is given, and leaves the rest unset.
func resultsWanted(thread *lua.LState) int {
	for frame := range peek.Frames(thread) {
		if opcode.Op(frame.Instruction) == lua.OP_CALL {
			return opcode.C(frame.Instruction) - 1
		}
		break
	}
	return lua.MultRet
}

func (c coroutines) wrap(l *lua.LState) int {
	c.create(l)
	return give(l, l.NewClosure(c.resumeWrapped, l.Get(-1)))
}

func (c coroutines) resumeWrapped(l *lua.LState) int {
	l.Insert(l.Get(lua.UpvalueIndex(1)), 1)
	results := c.resume(l)
	if l.Get(-results) == lua.LFalse {
		return c.raise(l, l.Get(-1), 1)
	}
	return results - 1
}

func yield(l *lua.LState) int {
	if !canYield(l) {
		l.Error(lua.LString("attempt to yield across metamethod/C-call boundary"), 0)
	}
	return -1
}

// canYield reports whether nothing but plain calls in Lua lie between a coroutine's
// start and the running built-in. gopher-lua does not look, and corrupts the thread.
func canYield(l *lua.LState) bool {
	innermost := true
	for frame := range peek.Frames(l) {
		op := opcode.Op(frame.Instruction)
		if !innermost && op != lua.OP_CALL && op != lua.OP_TAILCALL {
			return false
		}
		innermost = false
	}
	return l.Parent != nil
}
