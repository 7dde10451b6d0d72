package sandbox

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/level/script/internal/mend"
)

func (s *Sandbox) newHelpers() mend.Helpers {
	return mend.Helpers{
		mend.Concat:    s.newHidden(s.concat),
		mend.Modulo:    s.newHidden(arithmetic("__mod", modulo)),
		mend.Store:     s.newHidden(s.store),
		mend.Key:       s.newHidden(s.constructorKey),
		mend.Append:    s.newHidden(s.appendItems),
		mend.LoopBound: s.newHidden(loopBound),
		mend.Pass:      s.newHidden((*lua.LState).GetTop),
	}
}

// newStringMeta takes over arithmetic on strings, which gopher-lua leaves to a
// metamethod before it converts them by Go's rules.
func (s *Sandbox) newStringMeta(methods *lua.LTable) *lua.LTable {
	metatable := s.main.NewTable()
	metatable.RawSetString("__index", methods)
	for event, operation := range map[string]func(a, b float64) float64{
		"__add": func(a, b float64) float64 { return a + b },
		"__sub": func(a, b float64) float64 { return a - b },
		"__mul": func(a, b float64) float64 { return a * b },
		"__div": func(a, b float64) float64 { return a / b },
		"__pow": math.Pow,
	} {
		metatable.RawSetString(event, s.newHidden(stringArithmetic(event, operation)))
	}
	metatable.RawSetString("__unm", s.newHidden(negateString))
	return metatable
}

// modulo rounds the product, which a fused multiply-add would not.
func modulo(a, b float64) float64 { return a - float64(math.Floor(a/b)*b) }

// operator works on two numbers or strings that hold them, and otherwise calls the
// metamethod that handlerOf finds for either operand.
func operator(operation func(a, b float64) float64, handlerOf func(*lua.LState, lua.LValue) lua.LValue) lua.LGFunction {
	return func(l *lua.LState) int {
		left, right := l.Get(1), l.Get(2)
		a, leftOK := asNumber(left)
		b, rightOK := asNumber(right)
		if leftOK && rightOK {
			return give(l, lua.LNumber(operation(a, b)))
		}
		for _, operand := range [...]lua.LValue{left, right} {
			if handler := handlerOf(l, operand); handler != lua.LNil {
				return give(l, callForOne(l, handler, left, right))
			}
		}
		if leftOK {
			return refuseArithmetic(l, right)
		}
		return refuseArithmetic(l, left)
	}
}

func arithmetic(event string, operation func(a, b float64) float64) lua.LGFunction {
	return operator(operation, func(l *lua.LState, operand lua.LValue) lua.LValue { return l.GetMetaField(operand, event) })
}

// stringArithmetic is itself the strings' metamethod, and so passes over that.
func stringArithmetic(event string, operation func(a, b float64) float64) lua.LGFunction {
	return operator(operation, func(l *lua.LState, operand lua.LValue) lua.LValue {
		if operand.Type() == lua.LTString {
			return lua.LNil
		}
		return l.GetMetaField(operand, event)
	})
}

func negateString(l *lua.LState) int {
	n, ok := asNumber(l.Get(1))
	if !ok {
		return refuseArithmetic(l, l.Get(1))
	}
	return give(l, lua.LNumber(-n))
}

func refuseArithmetic(l *lua.LState, operand lua.LValue) int {
	l.RaiseError("attempt to perform arithmetic on a %s value", operand.Type())
	return 0
}

func loopBound(l *lua.LState) int {
	if n, ok := asNumber(l.Get(1)); ok {
		return give(l, lua.LNumber(n))
	}
	return 1
}

// concat works from the right, and joins each run of strings and numbers at once.
func (s *Sandbox) concat(l *lua.LState) int {
	for last := l.GetTop(); last > 1; last = l.GetTop() {
		first := last
		for first > 1 && lua.LVCanConvToString(l.Get(first)) && lua.LVCanConvToString(l.Get(first-1)) {
			first--
		}
		var result lua.LValue
		if first == last {
			first--
			result = concatByMetamethod(l, l.Get(first), l.Get(last))
		} else {
			result = s.joinFrom(l, first)
		}
		l.SetTop(first)
		l.Replace(first, result)
	}
	return 1
}

// joinFrom joins the strings and numbers on the stack from a position up.
func (s *Sandbox) joinFrom(l *lua.LState, first int) lua.LValue {
	parts := make([]string, 0, 8)
	var length int64
	for n := first; n <= l.GetTop(); n++ {
		part := textArg(l, n)
		parts = append(parts, part)
		length += int64(len(part))
	}
	s.reserve(l, length)
	return lua.LString(strings.Join(parts, ""))
}

func concatByMetamethod(l *lua.LState, left, right lua.LValue) lua.LValue {
	for _, operand := range [...]lua.LValue{left, right} {
		if handler := l.GetMetaField(operand, "__concat"); handler != lua.LNil {
			return callForOne(l, handler, left, right)
		}
	}
	culprit := left
	if lua.LVCanConvToString(left) {
		culprit = right
	}
	l.RaiseError("attempt to concatenate a %s value", culprit.Type())
	return lua.LNil
}
