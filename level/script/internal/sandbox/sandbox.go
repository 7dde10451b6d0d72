// Package sandbox runs Lua in a gopher-lua state that computes as Lua 5.1 does and has no access to
// the outside. It stops a script that takes too much time or memory.
//
// It replaces gopher-lua's standard libraries, which follow Go's conventions for numbers and text,
// and allocate memory without regard to a limit.
package sandbox

import (
	"io"
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/level/script/internal/mend"
)

const (
	// mostCalls is how deep calls may nest, as in Lua 5.1.
	mostCalls = 20_000
	// mostValues bounds a thread's stack.
	mostValues = 1 << 21
)

// Sandbox is one state. Use it from one goroutine at a time.
type Sandbox struct {
	main    *lua.LState
	output  io.Writer
	random  *rand.Rand
	memory  meter
	helpers mend.Helpers
	// stringMeta is the metatable of all strings.
	stringMeta *lua.LTable
	// hidden has the Go functions that stand for operators, and so are no level of the call stack.
	hidden map[*lua.LFunction]bool
	// guard is the outermost function of a protected call.
	guard *lua.LFunction
	// active has the threads that are running or wait for another, the innermost last.
	active []activeThread
	// idle has threads for protected calls to use again.
	idle []*lua.LState
}

type library = map[string]lua.LGFunction

// New returns a sandbox that prints to output and may hold so many bytes, or with
// a negative limit any number.
func New(output io.Writer, memoryLimit int64) *Sandbox {
	l := lua.NewState(lua.Options{
		SkipOpenLibs:        true,
		CallStackSize:       mostCalls,
		MinimizeStackMemory: true,
		RegistrySize:        256,
		RegistryGrowStep:    4096,
		RegistryMaxSize:     mostValues,
	})
	s := &Sandbox{main: l, output: output, hidden: map[*lua.LFunction]bool{}}
	s.random = rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64()))
	s.memory.start(memoryLimit, s.census)
	s.guard = s.newHidden(guard)
	s.helpers = s.newHelpers()

	l.SetGlobal("_G", l.G.Global)
	s.open("_G", s.baseLibrary())
	l.SetGlobal("_VERSION", lua.LString(lua.LuaVersion))
	s.open("table", s.tableLibrary())
	s.open("coroutine", s.coroutineLibrary())
	addMathConstants(s.open("math", s.mathLibrary()))
	s.stringMeta = s.newStringMeta(s.open("string", s.stringLibrary()))
	l.SetMetatable(lua.LString(""), s.stringMeta)
	return s
}

// open makes a library a global, and known to lua.LState.RegisterModule.
func (s *Sandbox) open(name string, functions library) *lua.LTable {
	table, _ := s.main.RegisterModule(name, functions).(*lua.LTable)
	return table
}

func (s *Sandbox) newHidden(f lua.LGFunction) *lua.LFunction {
	function := s.main.NewFunction(f)
	s.hidden[function] = true
	return function
}

// Lua returns the state's main thread.
func (s *Sandbox) Lua() *lua.LState { return s.main }

// CompileOptions returns what scripts for this sandbox must be compiled with.
func (s *Sandbox) CompileOptions() mend.Options {
	return mend.Options{Helpers: s.helpers, Memory: s.memory.limit}
}
