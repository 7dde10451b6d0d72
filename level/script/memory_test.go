package script_test

import (
	"context"
	"errors"
	"io"
	"runtime"
	"strings"
	"sync"
	"testing"

	lua "github.com/yuin/gopher-lua"
	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/script"
)

const (
	mebibyte   = 1 << 20
	smallLimit = 8 * mebibyte
)

func limited(t *testing.T, limit int64) *script.State {
	t.Helper()
	lvl, err := level.Load(files, "yard.xml", level.Options{Logger: zap.NewNop()})
	if err != nil {
		t.Fatal(err)
	}
	return script.New(lvl, script.Options{Output: io.Discard, Logger: zap.NewNop(), Timeout: patience, MemoryLimit: limit})
}

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // The second empties the pools.
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// hoarders keep what they take in the global t, or in the level. big is 1 MiB of text.
var hoarders = map[string]string{
	"numbers":             `for i = 1, 1e9 do t[i] = i + 0.5 end`,
	"scattered numbers":   `for i = 1, 1e9 do local x = 0.5 for j = 1, 4 do x = x + i end t[i] = x end`,
	"inserted items":      `while true do table.insert(t, true) end`,
	"empty tables":        `for i = 1, 1e9 do t[i] = {} end`,
	"records":             `for i = 1, 1e9 do local r = {} r.x = i r.y = i t[i] = r end`,
	"a linked list":       `while true do t = {t} end`,
	"metatables":          `while true do t = setmetatable({}, t) end`,
	"keys":                `for i = 1, 1e9 do t["k" .. i] = true end`,
	"deleted keys":        `for i = 1, 1e9 do t[big .. i] = true t[big .. i] = nil end`,
	"strings":             `for i = 1, 1e9 do t[i] = big .. i end`,
	"doubling":            `t = "x" while true do t = t .. t end`,
	"closures":            `while true do local before = t t = function() return before end end`,
	"environments":        `while true do t = setfenv(function() end, {t}) end`,
	"new coroutines":      `for i = 1, 1e9 do local s = big .. i t[i] = coroutine.create(function() return s end) end`,
	"waiting coroutines":  `for i = 1, 1e9 do t[i] = coroutine.wrap(function(...) coroutine.yield() end) t[i](big .. i) end`,
	"lost coroutines":     `for i = 1, 1e9 do t[i] = coroutine.wrap(function(s) local n coroutine.yield(function() return n end) end)(big .. i) end`,
	"iterators":           `for i = 1, 1e9 do t[i] = (big .. i):gmatch(".") end`,
	"patterns":            `local pattern = big:sub(1, 9000) for i = 1, 1e9 do t[i] = (""):gmatch(pattern) end`,
	"locals":              `local function f(n) local s = big .. n f(n + 1) end f(1)`,
	"arguments":           `local function f(...) f(big .. 1, ...) end f()`,
	"copies of arguments": `local function f(...) for i = 1, 1e9 do t[i] = {...} end end f(big:byte(1, 50000))`,
	"a far index":         `t[6e7] = 1`,
	"a far key":           `t = {[6e7] = 1}`,
	"a far rawset":        `rawset(t, 6e7, 1)`,
	"a far insert":        `table.insert(t, 6e7, 1)`,
	"a far __newindex":    `setmetatable({}, {__newindex = t})[6e7] = 1`,
	"rep":                 `t = big:rep(1000)`,
	"table.concat":        `for i = 1, 1000 do t[i] = big end t = table.concat(t)`,
	"gsub":                `t = big:gsub(".", big)`,
	"gsub's captures":     `t = big:gsub(".+", ("%0"):rep(1000))`,
	"nested gsub":         `local function f() return ("ab"):gsub(".", function(c) return c == "a" and big or f() end) end f()`,
	"captures":            `t = {big:match(("("):rep(1000) .. ".*" .. (")"):rep(1000))}`,
	"format":              `for i = 1, 1000 do t[i] = big end t = ("%s"):rep(1000):format(unpack(t))`,
	"print":               `for i = 1, 1000 do t[i] = big end print(unpack(t))`,
	"under pcall":         `while true do pcall(function() t[#t + 1] = big .. #t end) end`,
	"under xpcall":        `while true do xpcall(function() t = big:rep(1000) end, type) end`,
	"in coroutines":       `while true do coroutine.resume(coroutine.create(function() while true do t = {t} end end)) end`,
	"spawned objects":     `while true do level.spawn("crate") end`,
	"properties":          `local group, text = level.find "007", big:sub(1, 50000) for i = 1, 1e9 do group["p" .. i] = text .. i end`,
}

func TestAScriptThatEatsMemoryIsStoppedNearItsLimit(t *testing.T) {
	for name, source := range hoarders {
		t.Run(name, func(t *testing.T) {
			before := liveHeap()
			state := limited(t, smallLimit)
			err := state.Run(t.Context(), "t.lua", []byte(`t, big = {}, ("x"):rep(2^20)`+"\n"+source))
			const want = "t.lua:2: error: the script was stopped: it needs more memory than the limit of 8 MiB"
			if !errors.Is(err, script.ErrMemory) || errors.Is(err, context.Canceled) || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
			if held := liveHeap() - before; held > 2*smallLimit {
				t.Errorf("it holds %d bytes with a limit of %d", held, smallLimit)
			}
			runtime.KeepAlive(state)
		})
	}
}

func TestAFarKeyIsNamedAsTheCause(t *testing.T) {
	err := limited(t, 0).Run(t.Context(), "t.lua", []byte(`local seen = {} seen[20240131] = true`))
	if !errors.Is(err, script.ErrMemory) || !strings.Contains(err.Error(), "up to its key 20240131") {
		t.Errorf("got %v", err)
	}
}

func TestWhatAScriptLetsGoIsNotCounted(t *testing.T) {
	for name, source := range map[string]string{
		"garbage":           `for i = 1, 100 do local s = big .. i end`,
		"one string, often": `for i = 1, 1000 do t[i] = big end for i = 1, 100 do local s = big .. i end`,
		"small parts":       `for i = 1, 100 do t[i] = {(big .. i):sub(1, 40), (big .. i):match("^" .. ("."):rep(40))} end`,
		"removed items":     `for i = 1, 100 do t[i] = {big .. i} table.remove(t[i]) end`,
		"coroutines":        `for i = 1, 5000 do coroutine.wrap(function() coroutine.yield() end)() end`,
		"caught errors":     `for i = 1, 100 do pcall(function() local s = big .. i error(s) end) end`,
		"failed buffers":    `for i = 1, 100 do pcall(table.concat, {big, {}}) end`,
		"removed objects":   `for i = 1, 30000 do level.remove(level.spawn("crate")) end`,
		"replaced values":   `local a, text = level.find "a", big:sub(1, 50000) for i = 1, 500 do a.words = text .. i level.unset(a, "words") end`,
	} {
		t.Run(name, func(t *testing.T) {
			before := liveHeap()
			state := limited(t, smallLimit)
			if err := state.Run(t.Context(), "t.lua", []byte(`t, big = {}, ("x"):rep(2^20) `+source)); err != nil {
				t.Error(err)
			}
			if held := liveHeap() - before; held > smallLimit {
				t.Errorf("it holds %d bytes with a limit of %d", held, smallLimit)
			}
			runtime.KeepAlive(state)
		})
	}
}

func TestAScriptIsNotBlamedForTheGamesMemory(t *testing.T) {
	assets := [][]byte{make([]byte, 8*smallLimit)}
	state := limited(t, smallLimit)
	state.Lua().SetGlobal("loadAsset", state.Lua().NewFunction(func(l *lua.LState) int {
		asset := l.NewUserData()
		assets = append(assets, make([]byte, smallLimit))
		asset.Value = assets[len(assets)-1]
		l.Push(asset)
		return 1
	}))
	const source = `kept = {} for i = 1, 10 do kept[i] = loadAsset() local s = ("x"):rep(2^20) end`
	if err := state.Run(t.Context(), "t.lua", []byte(source)); err != nil {
		t.Error(err)
	}
	if len(assets) != 11 {
		t.Errorf("the game holds %d assets, want 11", len(assets))
	}
}

func TestAGamesFunctionMayShareItsContextWithGoroutines(t *testing.T) {
	state := limited(t, mebibyte)
	var workers sync.WaitGroup
	state.Lua().SetGlobal("startWorker", state.Lua().NewFunction(func(l *lua.LState) int {
		ctx := l.Context()
		workers.Go(func() {
			for ctx.Err() == nil {
				ctx.Done()
			}
		})
		return 0
	}))
	if err := state.Run(t.Context(), "t.lua", []byte(`startWorker() for i = 1, 1e5 do t = {i} end`)); err != nil {
		t.Error(err)
	}
	workers.Wait()
}

func TestALeakOverManyCallsIsStoppedAndStaysStopped(t *testing.T) {
	state := limited(t, mebibyte)
	if err := state.Run(t.Context(), "t.lua", []byte(`calls = 0 function tick() calls = calls + 1 leak = {leak} end`)); err != nil {
		t.Fatal(err)
	}
	var err error
	for calls := 0; err == nil && calls < 50_000; calls++ {
		_, err = state.Call(t.Context(), "tick")
	}
	if !errors.Is(err, script.ErrMemory) {
		t.Fatalf("the leak ends in %v", err)
	}
	calls := state.Lua().GetGlobal("calls")
	if _, err := state.Call(t.Context(), "tick"); !errors.Is(err, script.ErrMemory) || state.Lua().GetGlobal("calls") != calls {
		t.Errorf("a call ran although the state is full, and gave %v", err)
	}
	state.Lua().SetGlobal("leak", lua.LNil)
	if _, err := state.Call(t.Context(), "tick"); err != nil {
		t.Errorf("once the memory is freed: %v", err)
	}
}

func TestAStateGoesOnAfterItsLocalsTookTooMuch(t *testing.T) {
	state := limited(t, smallLimit)
	if err := state.Run(t.Context(), "t.lua", []byte(`local t while true do t = {t} end`)); !errors.Is(err, script.ErrMemory) {
		t.Fatalf("got %v, want ErrMemory", err)
	}
	if err := state.Run(t.Context(), "t.lua", []byte(`s = ("x"):rep(2^22)`)); err != nil {
		t.Error(err)
	}
}

func TestTheLimitHasADefaultAndCanBeLifted(t *testing.T) {
	source := []byte(`local s = ("x"):rep(300 * 2^20)`)
	if err := limited(t, 0).Run(t.Context(), "t.lua", source); err == nil || !strings.HasSuffix(err.Error(), "256 MiB") {
		t.Errorf("by default: %v", err)
	}
	if err := limited(t, -1).Run(t.Context(), "t.lua", source); err != nil {
		t.Errorf("with no limit: %v", err)
	}
}

func TestAScriptTooLargeToCompileWithinTheLimitIsRefused(t *testing.T) {
	for source, want := range map[string]string{
		strings.Repeat("f = function() end\n", 10_000): "t.lua:410: error: the script has more than the 409 functions that its memory limit allows",
		strings.Repeat("a = b;\n", 20_000):             "t.lua:16385: error: the script has more than the 65536 tokens that its memory limit allows",
	} {
		if err := limited(t, smallLimit).Run(t.Context(), "t.lua", []byte(source)); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if err := limited(t, smallLimit).Run(t.Context(), "t.lua", []byte(`s = "`+strings.Repeat("x", mebibyte)+`"`)); err != nil {
		t.Errorf("a long script of few tokens: %v", err)
	}
}

func TestAnErrorAfterManyTailCallsTakesNoMemoryForThem(t *testing.T) {
	state := limited(t, smallLimit)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := state.Run(t.Context(), "t.lua", []byte(`local function f(n) if n == 0 then error "end" end return f(n - 1) end f(1e6)`))
	runtime.ReadMemStats(&after)
	if err == nil || err.Error() != "t.lua:1: error: end" {
		t.Errorf("got %v", err)
	}
	if taken := after.TotalAlloc - before.TotalAlloc; taken > 2*smallLimit {
		t.Errorf("it allocated %d bytes", taken)
	}
}
