package script

import (
	"io"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// globals are all that a sandbox starts with. The base library has more, and
// those read files or load code.
var globals = strings.Fields(`_G _VERSION assert error getfenv getmetatable ipairs next pairs pcall rawequal rawget
	rawset select setfenv setmetatable tonumber tostring type unpack xpcall coroutine math string table`)

func newSandbox(output io.Writer) (*lua.LState, *threads) {
	// table.concat and unpack put a whole array on the stack, so that must grow.
	l := lua.NewState(lua.Options{SkipOpenLibs: true, RegistryMaxSize: 1 << 21, RegistryGrowStep: 1 << 16})
	for _, open := range []lua.LGFunction{lua.OpenBase, lua.OpenTable, lua.OpenString, lua.OpenMath, lua.OpenCoroutine} {
		l.Push(l.NewFunction(open))
		l.Call(0, 0)
	}
	l.G.Global.ForEach(func(name, _ lua.LValue) {
		if !slices.Contains(globals, name.String()) {
			l.G.Global.RawSet(name, lua.LNil)
		}
	})
	l.SetGlobal("print", l.NewFunction(func(l *lua.LState) int {
		words := make([]string, l.GetTop())
		for i := range words {
			words[i] = l.ToStringMeta(l.Get(i + 1)).String()
		}
		_, err := io.WriteString(output, strings.Join(words, "\t")+"\n")
		check(l, err)
		return 0
	}))
	guardStrings(l)
	surround(l.GetGlobal("tonumber"), toNumber)
	return l, newThreads(l)
}

// surround has a built-in function run through another.
func surround(function lua.LValue, outer func(l *lua.LState, inner lua.LGFunction) int) {
	if f, ok := function.(*lua.LFunction); ok {
		inner := f.GFunction
		f.GFunction = func(l *lua.LState) int { return outer(l, inner) }
	}
}

func guardStrings(l *lua.LState) {
	library := l.GetGlobal("string")
	for name, f := range map[string]lua.LGFunction{"find": stringFind, "match": stringMatch, "gmatch": stringGmatch, "gfind": stringGmatch, "gsub": stringGsub} {
		l.SetField(library, name, l.NewFunction(f))
	}
	// This bounds no memory, but one slip of a count would otherwise end the process.
	surround(l.GetField(library, "rep"), func(l *lua.LState, rep lua.LGFunction) int {
		const longest = 256 << 20
		if float64(len(l.CheckString(1)))*float64(l.CheckNumber(2)) > longest {
			l.RaiseError("string.rep would make more than %d MiB", longest>>20)
		}
		return rep(l)
	})
}

// toNumber adds what gopher-lua gives nil for: an exponent without a point, as in
// "1e-3", and more digits than an int64 holds.
func toNumber(l *lua.LState, inner lua.LGFunction) int {
	if text, ok := l.Get(1).(lua.LString); ok && l.Get(2) == lua.LNil {
		digits := strings.TrimSpace(string(text))
		if n, err := strconv.ParseFloat(digits, 64); err == nil && isDecimal(digits) {
			return give(l, lua.LNumber(n))
		}
	}
	return inner(l)
}
