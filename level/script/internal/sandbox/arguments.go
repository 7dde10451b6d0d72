package sandbox

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/level/script/internal/numeral"
)

// asNumber converts a number, or a string that holds one.
func asNumber(value lua.LValue) (float64, bool) {
	switch value := value.(type) {
	case lua.LNumber:
		return float64(value), true
	case lua.LString:
		return numeral.Parse(string(value))
	}
	return 0, false
}

// asText converts a string or a number.
func asText(value lua.LValue) (string, bool) {
	switch value := value.(type) {
	case lua.LString:
		return string(value), true
	case lua.LNumber:
		return numeral.Format(float64(value)), true
	}
	return "", false
}

func numberArg(l *lua.LState, n int) float64 {
	number, ok := asNumber(l.Get(n))
	if !ok {
		l.TypeError(n, lua.LTNumber)
	}
	return number
}

// int64Arg drops the fraction, and clamps so that the sum of two results can't overflow.
func int64Arg(l *lua.LState, n int) int64 {
	const largest = math.MaxInt64 >> 2
	number := numberArg(l, n)
	if math.IsNaN(number) {
		return 0
	}
	return int64(min(max(number, -largest), largest))
}

// intArg clamps likewise where an int has 32 bits.
func intArg(l *lua.LState, n int) int {
	const largest = math.MaxInt >> 2
	return int(min(max(int64Arg(l, n), -largest), largest))
}

func optionalIntArg(l *lua.LState, n, absent int) int {
	if l.Get(n) == lua.LNil {
		return absent
	}
	return intArg(l, n)
}

func textArg(l *lua.LState, n int) string {
	text, ok := asText(l.Get(n))
	if !ok {
		l.TypeError(n, lua.LTString)
	}
	return text
}

func optionalTextArg(l *lua.LState, n int, absent string) string {
	if l.Get(n) == lua.LNil {
		return absent
	}
	return textArg(l, n)
}

// valuesFrom copies the stack from a position up.
func valuesFrom(l *lua.LState, first int) []lua.LValue {
	values := make([]lua.LValue, max(l.GetTop()-first+1, 0))
	for i := range values {
		values[i] = l.Get(first + i)
	}
	return values
}

// give pushes results, and returns their number.
func give(l *lua.LState, values ...lua.LValue) int {
	for _, value := range values {
		l.Push(value)
	}
	return len(values)
}

// giveEach pushes count results, for which it grows the stack only once.
func giveEach(l *lua.LState, count int, result func(i int) lua.LValue) int {
	if count <= 0 {
		return 0
	}
	if count > mostValues/2 {
		l.RaiseError("too many results")
	}
	top := l.GetTop()
	l.SetTop(top + count)
	for i := range count {
		l.Replace(top+1+i, result(i))
	}
	return count
}

// callForOne calls a function and returns its first result.
func callForOne(l *lua.LState, f lua.LValue, args ...lua.LValue) lua.LValue {
	l.Push(f)
	l.Call(give(l, args...), 1)
	result := l.Get(-1)
	l.Pop(1)
	return result
}

// check raises an error in Lua, at the script's line.
func check(l *lua.LState, err error) {
	if err != nil {
		l.RaiseError("%s", err)
	}
}
