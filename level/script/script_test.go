package script_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	lua "github.com/yuin/gopher-lua"
	"go.uber.org/zap"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/script"
)

const yard = `<level>
<crate name="a" density=".5" target="b" pos="1 2 3" tags='x "y z"' color="#ff0000"/>
<crate name="b" density="heavy" count="9007199254740993"/>
<group name="007" on="false" ten="10" nine="9" at="1 2" word="inf" big="12345678901234567890"><crate name="c"/></group>
</level>`

var files = fstest.MapFS{
	"yard.xml":      {Data: []byte(yard)},
	"tower.xml":     {Data: []byte(`<level><crate name="top"/></level>`)},
	"templates.xml": {Data: []byte(`<templates><template name="rubber" density="1.1"/></templates>`)},
	"classes.xml": {Data: []byte(`<classes>
		<class name="body"><property name="density" type="float" default="1" max="20"/></class>
		<class name="crate" extends="body">
		<property name="count" type="int" default="3"/>
		<property name="open" type="bool" default="no"/>
		<property name="pos" type="vec3" default="0 0 0"/>
		<property name="color" type="color" default="1 1 1"/>
		<property name="delay" type="duration" default="250ms"/>
		<property name="shape" type="enum" choices="box ball" default="box"/>
		<property name="tags" type="list" default=""/>
		<property name="words" type="string" default="12"/>
		<property name="target" type="ref" default=""/>
		<property name="serial" default="7" flags="readonly" was="id"/>
	</class></classes>`)},
}

// patience is a deadline that only a script that hangs will reach.
const patience = 5 * time.Minute

type game struct {
	*script.State
	level *level.Level
	out   *strings.Builder
	t     *testing.T
}

func start(t *testing.T, timeout time.Duration) game {
	t.Helper()
	lvl, err := level.Load(files, "yard.xml", level.Options{Logger: zap.NewNop()})
	if err != nil {
		t.Fatal(err)
	}
	out := new(strings.Builder)
	return game{script.New(lvl, script.Options{Output: out, Logger: zap.NewNop(), Timeout: timeout}), lvl, out, t}
}

func (g game) run(source string) error {
	g.out.Reset()
	return g.Run(g.t.Context(), "t.lua", []byte(`a, open = level.find "a", level.find "007" `+source))
}

func (g game) prints(source, want string) {
	g.t.Helper()
	if err := g.run(source); err != nil || g.out.String() != strings.ReplaceAll(want, "|", "\t")+"\n" {
		g.t.Errorf("%s\nprints %q, %v; want %q", source, g.out, err, want)
	}
}

func (g game) fails(source, want string) {
	g.t.Helper()
	err := g.run(source)
	if _, ok := errors.AsType[diag.List](err); !ok || !strings.Contains(err.Error(), want) {
		g.t.Errorf("%.200s\ngives %v; want %q", source, err, want)
	}
}

func (g game) unchanged() {
	g.t.Helper()
	var out strings.Builder
	if _, err := g.level.WriteTo(&out); err != nil || out.String() != yard {
		g.t.Errorf("the level is %s (%v)", &out, err)
	}
}

func TestMgGetAlwaysReturnsAString(t *testing.T) {
	g := start(t, -1)
	g.prints(`print(type(mgGet "a.count"), mgGet "a.density", mgGet "a.open", mgGet "b.density")`, "string|.5|no|heavy")
	g.prints("\nfor i = 1, 9 do v = mgGet 'a.densty' end\nprint(v == '', mgGet 'nobody.x' == '')", "true|true")
	list := g.Diagnostics()
	if len(list) != 2 || list[0].String() != `t.lua:2: warning: crate has no property "densty"; did you mean "density"?` {
		t.Errorf("warnings: %q", []diag.Diagnostic(list))
	}
}

func TestValuesAreTypedByKindOrElseByTheirText(t *testing.T) {
	g := start(t, -1)
	g.prints(`print(a.density + 1, a.count, a.open, a.delay, a.shape, type(a.words))`, "1.5|3|false|0.25|box|string")
	g.prints(`print(a.pos, a.pos.y, #a.pos, a.color.r, a.color.a, a.tags[2], a.target.name, a.target.target)`, "1 2 3|2|3|1|1|y z|b|nil")
	g.prints(`print(open.on == false, open.ten > open.nine, open.at[2], type(open.word), open.name, open.big, open.absent)`,
		"true|true|2|string|007|12345678901234567890|nil")
	g.fails(`print(a.target.density)`, `"heavy" is not a number`)
	g.fails(`print(a.target.count)`, "too large for a Lua number")
	g.fails(`print(a.pos.q)`, `no "q"`)
	g.unchanged()
	if g.prints(`print(open.ninee)`, "nil"); len(g.Diagnostics()) != 1 {
		t.Errorf("warnings: %q", []diag.Diagnostic(g.Diagnostics()))
	}
}

func TestWhatIsAssignedIsWrittenPlainly(t *testing.T) {
	for assignment, want := range map[string]string{
		`a.density = 2`: "2.0", `a.density = 0.1`: "0.1", `a.density = "2.50"`: "2.50", `a.density = a.density`: ".5",
		`a.count = 8 / 2`: "4", `a.open = true`: "true", `a.delay = 1.5`: "1.5", `a.words = 5`: "5", `a.shape = "ball"`: "ball",
		`a.pos = {4, 5.5, 6}`: "4 5.5 6", `a.pos = {x = 7, y = 8, z = 9}`: "7 8 9", `a.color = a.color`: "#ff0000", `a.color = {0, 1, 0, 1}`: "0 1 0",
		`a.tags = {"p q", "r"}`: `"p q" r`, `a.target = level.find "c"`: "c", `a.template = "rubber"`: "rubber", `open.fresh = 3`: "3",
	} {
		object, _, _ := strings.Cut(assignment, " ")
		object, property, _ := strings.Cut(object, ".")
		start(t, -1).prints(assignment+` print(level.text(`+object+`, "`+property+`"))`, want)
	}
}

func TestChangingAListThatAGetterReturnedChangesNoObject(t *testing.T) {
	g := start(t, -1)
	g.prints(`local p = a.pos; p.y = 9; a.tags[1] = "w"; print(a.pos, p, a.tags[1])`, "1 2 3|1 9 3|x")
	g.unchanged()
}

func TestScriptsChangeOnlyTheCurrentState(t *testing.T) {
	g := start(t, -1)
	g.prints(`mgSet("a.density", 3) level.unset(a, "pos") level.remove "c"
		local new = level.spawn("crate", {pos = {1, 1, 1}, target = a, template = "rubber"}, open)
		level.spawn("instance", {file = "tower.xml"})
		print(a.density, a.pos, level.exists "c", new, level.text(new, "target"), new.density, level.exists "top")`,
		"3|0 0 0|false|/level/group[1]/crate[1]|a|1.1|true")
	if g.level.Blueprint().Unsaved() {
		t.Error("the blueprint changed")
	}
	g.level.Reset()
	g.unchanged()
}

func TestTheModuleFindsAndLists(t *testing.T) {
	g := start(t, -1)
	g.prints(`print(#level.list(), #level.list "body", #level.list "Crate", #level.findAll "/level/crate", #level.findAll "nobody")`, "5|3|3|2|0")
	g.prints(`print(level.parent "c" == open, level.parent(level.root()), level.children(open)[1].name, level.class(a), level.path(a))`, "true|nil|c|crate|/level/crate[1]")
	g.prints(`print(level.has(a, "pos"), level.has(a, "nope"), level.properties(open)[2], level.exists(nil))`, "true|false|on|false")
	if g.prints(`print(#level.list "crat")`, "0"); len(g.Diagnostics()) != 1 {
		t.Error("no warning of a misspelled class")
	}
}

func TestAnObjectIsOneValueAndOutlivesItsRemoval(t *testing.T) {
	g := start(t, -1)
	g.prints(`seen = {[level.find "c"] = true}; shot = level.spawn "crate"; level.remove(shot); print(shot, shot.count, level.exists(shot))`, "removed crate|3|false")
	runtime.GC()
	g.prints(`for i = 1, 500 do level.remove(level.spawn "crate") end print(seen[level.find "c"])`, "true")
	g.fails(`shot.count = 1`, "no longer in the level")
	g.fails(`level.spawn("crate", {target = shot})`, "no longer in the level")
}

func TestARefusalGivesTheLineAndChangesNothing(t *testing.T) {
	g := start(t, -1)
	for source, want := range map[string]string{
		`a.densty = 1`: `did you mean "density"`, `print(a.densty)`: `did you mean "density"`, `mgSet("a.density", 99)`: "20",
		`a.density = nil`: "level.unset", `a.density = 0/0`: "NaN", `a.density = print`: "a function is not", `a.count = 1.5`: "whole",
		`a.shape = 1`: "box", `a.pos = {1, nil, 3}`: "without gaps", `a.pos = {{}}`: "table can't be", `a.words = "\0"`: "crate.words",
		`level.find "nobody"`: "no such object", `level.find "/level/crate"`: "ambiguous", `level.fnd "a"`: `did you mean "find"`,
		`level.spawn "crat"`: `did you mean "crate"`, `level.spawn("crate", {density = 99})`: "20", `level.spawn("crate", {1})`: "by name",
		`level.remove(level.root())`: "root", `level.remove(5)`: "object or address expected", `setmetatable(a, {})`: "protected",
		`error "100% wrong"`: "100% wrong", `error {}`: "raised a table", `error("bare", 0)`: "bare", `local t; t.x = 1`: "attempt to index",
		`local function f() return 1 + f() end f()`: "stack overflow", `coroutine.wrap(function() error "in" end)()`: "in",
		`x = = 1`: "syntax error", `if x then`: "at the end", `break`: "no loop",
	} {
		g.fails("\n\n"+source, want)
		g.fails("\n\n"+source, "t.lua:3")
	}
	g.unchanged()
}

func TestReadOnlyIsRefusedByEveryRoute(t *testing.T) {
	g := start(t, -1)
	for _, name := range []string{"serial", "SERIAL", " serial", "id", "Id"} {
		for _, source := range []string{
			`a["%"] = 1`, `a["%"] = open`, `mgSet("a.%", "1")`, `level.unset(a, "%")`,
			`level.spawn("crate", {["%"] = 1})`, `level.spawn(" CRATE", {["%"] = a}, open)`,
		} {
			g.fails(strings.Replace(source, "%", name, 1), "read-only")
		}
	}
	a, _ := g.level.Find("a")
	if err := bag.AddTemporary(a, "fps", "60", classdef.ReadOnly); err != nil {
		t.Fatal(err)
	}
	g.fails(`a.fps = 1`, "read-only")
	g.unchanged()
}

func TestTheSandboxHasNoFilesProgramsOrModules(t *testing.T) {
	start(t, -1).prints(`print(io, os, package, debug, channel, require, module, dofile, loadfile, load, loadstring, collectgarbage, _printregs)`,
		strings.Repeat("nil|", 12)+"nil")
}

func TestTheDeadlineStopsLoopsAndBuiltIns(t *testing.T) {
	g := start(t, 100*time.Millisecond)
	const slow = `return ("a"):rep(60):%(("a*"):rep(30) .. "b", "")`
	for _, source := range []string{
		`while true do end`, `while true do pcall(function() while true do end end) end`, `return pcall(function() repeat until false end)`,
		`return coroutine.resume(coroutine.create(function() while true do end end))`, `table.sort({1, 2}, function() while true do end end)`,
		strings.Replace(slow, "%", "gsub", 1), strings.Replace(slow, "%", "gmatch", 1) + "()",
		`string.find(("a"):rep(60), ("a-"):rep(30) .. "b")`, `string.match(("("):rep(1e7), "%b()")`,
		`local function f() return f() end f()`, `table.insert({}, -1e15, 1)`, `for _ in pairs({1}) do while true do end end`,
	} {
		if err := g.run("\nlocal _ = 0; " + source); !errors.Is(err, context.DeadlineExceeded) || !strings.HasPrefix(err.Error(), "t.lua:2: error: the script was stopped") {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestHostileScriptsAreRefused(t *testing.T) {
	g := start(t, -1)
	g.fails("x = "+strings.Repeat("{", 100_000)+strings.Repeat("}", 100_000), "nests deeper")
	g.fails("x = "+strings.Repeat("not ", 100_000)+"y", "nests deeper")
	g.fails(`x = ("x"):rep(1e12)`, "string.rep")
	g.fails(`local function f() coroutine.wrap(f)() end f()`, "nest deeper")
	g.fails(`local function f() local _, e = pcall(f) error(e, 0) end f()`, "nest deeper")
	g.fails(`local t = setmetatable({}, {__index = function(t, n) return n > 0 and t[n - 1] or error(select(2, pcall(function() return t[9000] end)), 0) end})
		print(t[9000])`, "stack overflow")
	g.fails(`local function f(...) return 1 + f(1, ...) end f(unpack({}, 1, 5e5))`, "overflow")
	g.fails(`coroutine.wrap(function() local function f(...) return 1 + f(1, ...) end f(unpack({}, 1, 5e5)) end)()`, "overflow")
	g.prints(`local t = {} for i = 1, 1e5 do t[i] = "x" end print(#table.concat(t, ","))`, "199999")
}

// The expected lines are those of Lua 5.1.5.
func TestLuaMeansWhatItDoesElsewhere(t *testing.T) {
	g := start(t, -1)
	for source, want := range map[string]string{
		`local x, y = 1, 2; x, y = y, x; print(x, y)`:                                             "2|1",
		`local n = 0; local function f() n = n + 1 end; pcall(error); f(); print(n)`:              "1",
		`print(xpcall(function() error("e", 0) end, string.upper))`:                               "false|E",
		`print(tonumber "1e-3", tonumber "0x10", tonumber("z", 36), tonumber "a")`:                "0.001|16|35|nil",
		`print(coroutine.running())`:                                                              "nil",
		`print(("key = 12"):match "^(%w+)%s*=%s*(%d+)$")`:                                         "key|12",
		`print(("a.b"):find(".", 1, true))`:                                                       "2|2",
		`print(("f(a(b))c"):find("(%b())()", -7))`:                                                "2|7|(a(b))|8",
		`print(("abc"):gsub("b*", "-"))`:                                                          "-a--c-|4",
		`print(("aaa"):gsub("^a", "%0%%"))`:                                                       "a%aa|1",
		`print(("THE (quick) fox"):gsub("%f[%a]%a+", {fox = "dog"}))`:                             "THE (quick) dog|3",
		`print(("x1y2z3"):gsub("(%l)(%d)", function(l, d) return d .. l end, 2))`:                 "1x2yz3|2",
		`print(([[say "it's" ok]]):match [[(["'])(.-)%1]])`:                                       `"|it's`,
		`print(("a]-^b"):match "[]^-]+", ("ab1"):match "[^a-b]", ("ac"):match "ab?c")`:            "]-^|1|ac",
		`local s = "" for k, v in ("a=1,b=2"):gmatch "(%a)=(%d)" do s = s .. v .. k end print(s)`: "1a2b",
	} {
		g.prints(source, want)
	}
	for _, pattern := range []string{"(", "a)", "%", "[a", "[", "[^", "[%", "[%]", "%b(", "%fa", "%1", "(%1)", "%0"} {
		g.fails(`string.match("a", "`+pattern+`")`, "malformed pattern")
	}
}

func TestAScriptAsPeopleSaveIt(t *testing.T) {
	g := start(t, -1)
	const clean = "#!/usr/bin/env lua\nprint 'x'\nerror 'here'"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"
	for _, source := range []string{clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), utf16} {
		if err := g.Run(t.Context(), `C:\a:1.lua`, []byte(source)); err == nil || err.Error() != `C:\a:1.lua:3: error: here` {
			t.Errorf("%q: %v", source, err)
		}
	}
}

func TestCallsShareCoroutinesAndMayNest(t *testing.T) {
	g := start(t, time.Minute)
	g.Lua().SetGlobal("back", g.Lua().NewFunction(func(l *lua.LState) int {
		_, err := g.Call(t.Context(), "broken")
		l.Push(lua.LBool(err != nil))
		return 1
	}))
	g.prints(`function broken() error "no" end
		local count = coroutine.wrap(function() for i = 1, 9 do coroutine.yield(i) end end)
		function tick(by) return back() and count() * by end print(count())`, "1")
	if got, err := g.Call(t.Context(), "tick", uint8(10)); err != nil || got != lua.LNumber(20) {
		t.Errorf("tick = %v, %v", got, err)
	}
	if _, err := g.Call(t.Context(), "tik"); err == nil || !strings.Contains(err.Error(), `did you mean "tick"`) {
		t.Errorf("error = %v", err)
	}
	if _, err := g.Call(t.Context(), "tick", struct{}{}); err == nil {
		t.Error("a struct passed for a Lua value")
	}
}

func TestEachStateHasItsOwnRandomNumbers(t *testing.T) {
	first, second := start(t, -1), start(t, -1)
	first.prints(`math.randomseed(7) expected = math.random(1e9) math.randomseed(7) print "seeded"`, "seeded")
	second.prints(`math.randomseed(8) print(math.random(1))`, "1")
	first.prints(`print(math.random(1e9) == expected)`, "true")
}

func TestMgGetsStringsComputeAsTheirNumbers(t *testing.T) {
	start(t, -1).prints(`mgSet("a.count", "010") mgSet("a.count", mgGet "a.count" + 1)
		mgSet("a.words", string.format("%.2f", mgGet "a.density"))
		print(mgGet "a.count", mgGet "a.words", 0.1 + 0.2, ("a"):rep(mgGet "007.nine"))`, "11|0.50|0.3|aaaaaaaaa")
}

func TestAGameMayDriveTheUnderlyingStateItself(t *testing.T) {
	g := start(t, -1)
	g.prints(`function label(n) return select(2, pcall(function() return "n" .. n % 4 end)) end
		function count() for i = 1, 2 do coroutine.yield(i) end end print "defined"`, "defined")
	l := g.Lua()
	if err := l.CallByParam(lua.P{Fn: l.GetGlobal("label"), NRet: 1, Protect: true}, lua.LNumber(7)); err != nil || l.Get(-1) != lua.LString("n3") {
		t.Errorf("label = %v, %v", l.Get(-1), err)
	}
	thread, _ := l.NewThread()
	count, _ := l.GetGlobal("count").(*lua.LFunction)
	if state, err, values := l.Resume(thread, count); state != lua.ResumeYield || values[0] != lua.LNumber(1) {
		t.Errorf("count yields %v, %v", values, err)
	}
}

func TestAPanicInAGamesFunctionIsAnErrorAtTheScriptsLine(t *testing.T) {
	g := start(t, -1)
	g.Lua().SetGlobal("explode", g.Lua().NewFunction(func(*lua.LState) int { panic("boom") }))
	g.fails("\nexplode()", "t.lua:2: error: boom")
	g.prints(`print "still usable"`, "still usable")
}

func TestASetDropsOnlyTheNoiseOfArithmetic(t *testing.T) {
	const noisy = "0.30000000000000004"
	for source, want := range map[string]string{
		`mgSet("a.density", ".2") mgSet("a.density", mgGet("a.density") + 0.1) print(mgGet "a.density")`: "0.3",
		`a.density = 1.1 - 1 print(mgGet "a.density")`:                                                   "0.1",
		`a.count = (0.1 + 0.2) * 10 print(mgGet "a.count")`:                                              "3",
		`a.pos = {0.1 + 0.2, 1, 2} print(mgGet "a.pos")`:                                                 "0.3 1 2",
		`print(level.text(level.spawn("crate", {density = 0.1 + 0.2}), "density"))`:                      "0.3",
		`a.density = 1 / 3 print(mgGet "a.density")`:                                                     "0.3333333333333333",
		`a.density = 1.00000000000001 print(mgGet "a.density")`:                                          "1.00000000000001",
		`a.count = 2^53 - 1 print(mgGet "a.count")`:                                                      "9007199254740991",
		`open.ten = 1e15 + 0.5 print(mgGet "007.ten")`:                                                   "1000000000000000.5",
		`a.density = noisy a.density = a.density print(mgGet "a.density")`:                               noisy,
		`a.density = noisy old = a.density a.density = 1 a.density = old print(mgGet "a.density")`:       noisy,
		`a.density = noisy open.ten = tonumber(mgGet "a.density") print(mgGet "007.ten")`:                noisy,
		`a.pos = noisy .. " 1 2" p = a.pos p.y = 5 a.pos = p print(mgGet "a.pos")`:                       noisy + " 5 2",
	} {
		start(t, -1).prints(`noisy = "`+noisy+`" `+source, want)
	}
}
