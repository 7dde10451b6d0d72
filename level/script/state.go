package script

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"time"

	lua "github.com/yuin/gopher-lua"
	"go.uber.org/zap"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/script/internal/sandbox"
)

// Options configure a [State]. The zero value suits most games.
type Options struct {
	// Output receives what scripts print. With nil it is standard output.
	Output io.Writer
	// Logger receives warnings. With nil they go to standard error.
	Logger *zap.Logger
	// Timeout bounds each Run and Call. Zero means one second, and a negative one
	// leaves it to the context.
	Timeout time.Duration
	// MemoryLimit bounds the bytes that the state's Lua values hold, together with what one Run
	// or Call adds to the level. The game's own memory does not count. Use is only estimated now
	// and then, so the process needs room for a few times the limit. Zero means 256 MiB, and a
	// negative value means no limit.
	MemoryLimit int64
}

const defaultMemoryLimit = 256 << 20

// State is a Lua state that reaches one level and nothing else. It has the
// libraries string, table, math and coroutine, and the base functions that load no
// code. Use it from the goroutine that owns the level.
//
// An error from [State.Run] or [State.Call] is a [diag.List] with the script's
// line. What the script changed until then stays changed, and the state can go on.
// errors.Is finds context.DeadlineExceeded in one that ran out of time, and
// [ErrMemory] in one that ran out of memory. While the globals alone hold too much,
// every Run and Call fails in that way.
type State struct {
	lua     *lua.LState
	sandbox *sandbox.Sandbox
	binding *binding
	timeout time.Duration
	// scripts are the names given to Run.
	scripts map[string]bool
}

// New returns a state for a level. It holds nothing that needs closing.
func New(lvl *level.Level, options Options) *State {
	box := sandbox.New(cmp.Or[io.Writer](options.Output, os.Stdout), cmp.Or(options.MemoryLimit, defaultMemoryLimit))
	binding := attach(box.Lua(), lvl, options.Logger)
	binding.charge = box.Charge
	return &State{box.Lua(), box, binding, cmp.Or(options.Timeout, time.Second), map[string]bool{}}
}

// Lua returns the underlying state, to which a game may add functions of its own.
func (s *State) Lua() *lua.LState { return s.lua }

// Diagnostics returns the warnings about scripts' reads, one for each line at fault.
func (s *State) Diagnostics() diag.List { return s.binding.reporter.List() }

// Run runs a script. Name is for diagnostics. Its globals stay for later ones.
func (s *State) Run(ctx context.Context, name string, source []byte) error {
	ctx, cancel := s.bound(ctx)
	defer cancel()
	proto, err := compile(ctx, name, source, s.sandbox.CompileOptions())
	if err != nil {
		return err
	}
	s.scripts[name] = true
	_, err = s.call(ctx, s.lua.NewFunctionFromProto(proto))
	return err
}

// Call calls a global function and returns its first result. An argument is a
// [level.Object], a lua.LValue, a number, a string, a bool or nil.
func (s *State) Call(ctx context.Context, function string, args ...any) (lua.LValue, error) {
	f, ok := s.lua.G.Global.RawGetString(function).(*lua.LFunction)
	if !ok {
		defined := map[string]bool{}
		s.lua.G.Global.ForEach(func(name, value lua.LValue) {
			if f, ok := value.(*lua.LFunction); ok && !f.IsG {
				defined[name.String()] = true
			}
		})
		return lua.LNil, report.Errorf(diag.Position{}, runtimeError, "no script defines a function %s%s", report.Quote(function), diag.DidYouMean(function, maps.Keys(defined)))
	}
	values := make([]lua.LValue, len(args))
	for i, arg := range args {
		values[i] = s.toLua(arg)
		if values[i] == nil {
			return lua.LNil, report.Errorf(diag.Position{}, runtimeError, "argument %d of %s is a %T, which has no value in Lua", i+1, function, arg)
		}
	}
	ctx, cancel := s.bound(ctx)
	defer cancel()
	return s.call(ctx, f, values...)
}

func (s *State) toLua(arg any) lua.LValue {
	switch arg := arg.(type) {
	case nil:
		return lua.LNil
	case lua.LValue:
		return arg
	case level.Object:
		return s.binding.handle(s.lua, arg)
	case time.Duration:
		return lua.LNumber(arg.Seconds())
	}
	switch v := reflect.ValueOf(arg); {
	case v.Kind() == reflect.Bool:
		return lua.LBool(v.Bool())
	case v.Kind() == reflect.String:
		return lua.LString(v.String())
	case v.CanInt():
		return lua.LNumber(v.Int())
	case v.CanUint():
		return lua.LNumber(v.Uint())
	case v.CanFloat():
		return lua.LNumber(v.Float())
	}
	return nil
}

func (s *State) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.timeout < 0 {
		return ctx, func() {}
	}
	return context.WithTimeoutCause(ctx, s.timeout, fmt.Errorf("it ran for longer than %v", s.timeout))
}

func (s *State) call(ctx context.Context, f *lua.LFunction, args ...lua.LValue) (lua.LValue, error) {
	results, err := s.sandbox.Call(ctx, f, args)
	if err != nil {
		return lua.LNil, s.failure(ctx, f, err)
	}
	return append(results, lua.LNil)[0], nil
}
