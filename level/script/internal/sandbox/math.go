package sandbox

import (
	"math"
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"
)

const radiansPerDegree = float64(math.Pi) / 180

func (s *Sandbox) mathLibrary() library {
	return library{
		"abs":        unary(math.Abs),
		"acos":       unary(math.Acos),
		"asin":       unary(math.Asin),
		"atan":       unary(math.Atan),
		"atan2":      binary(math.Atan2),
		"ceil":       unary(math.Ceil),
		"cos":        unary(math.Cos),
		"cosh":       unary(math.Cosh),
		"deg":        unary(func(radians float64) float64 { return radians / radiansPerDegree }),
		"exp":        unary(math.Exp),
		"floor":      unary(math.Floor),
		"fmod":       binary(math.Mod),
		"frexp":      frexp,
		"ldexp":      ldexp,
		"log":        unary(math.Log),
		"log10":      unary(log10),
		"max":        extreme(func(n, best float64) bool { return n > best }),
		"min":        extreme(func(n, best float64) bool { return n < best }),
		"mod":        binary(math.Mod),
		"modf":       modf,
		"pow":        binary(math.Pow),
		"rad":        unary(func(degrees float64) float64 { return degrees * radiansPerDegree }),
		"random":     s.randomNumber,
		"randomseed": s.randomSeed,
		"sin":        unary(math.Sin),
		"sinh":       unary(math.Sinh),
		"sqrt":       unary(math.Sqrt),
		"tan":        unary(math.Tan),
		"tanh":       unary(math.Tanh),
	}
}

func addMathConstants(library *lua.LTable) {
	library.RawSetString("huge", lua.LNumber(math.Inf(1)))
	library.RawSetString("pi", lua.LNumber(math.Pi))
}

func unary(f func(float64) float64) lua.LGFunction {
	return func(l *lua.LState) int { return give(l, lua.LNumber(f(numberArg(l, 1)))) }
}

func binary(f func(a, b float64) float64) lua.LGFunction {
	return func(l *lua.LState) int { return give(l, lua.LNumber(f(numberArg(l, 1), numberArg(l, 2)))) }
}

func extreme(beats func(n, best float64) bool) lua.LGFunction {
	return func(l *lua.LState) int {
		best := numberArg(l, 1)
		for arg := 2; arg <= l.GetTop(); arg++ {
			if n := numberArg(l, arg); beats(n, best) {
				best = n
			}
		}
		return give(l, lua.LNumber(best))
	}
}

func frexp(l *lua.LState) int {
	fraction, exponent := math.Frexp(numberArg(l, 1))
	return give(l, lua.LNumber(fraction), lua.LNumber(exponent))
}

func ldexp(l *lua.LState) int {
	return give(l, lua.LNumber(math.Ldexp(numberArg(l, 1), intArg(l, 2))))
}

// log10 is exact for powers of ten, by which scripts count digits. Go's is not.
func log10(n float64) float64 {
	logarithm := math.Log10(n)
	if whole := math.Round(logarithm); math.Abs(whole) < 400 && math.Pow10(int(whole)) == n {
		return whole
	}
	return logarithm
}

func modf(l *lua.LState) int {
	n := numberArg(l, 1)
	whole, fraction := math.Modf(n)
	if math.IsInf(n, 0) {
		fraction = math.Copysign(0, n)
	}
	return give(l, lua.LNumber(whole), lua.LNumber(fraction))
}

func (s *Sandbox) randomNumber(l *lua.LState) int {
	var low, high int64
	switch l.GetTop() {
	case 0:
		return give(l, lua.LNumber(s.random.Float64()))
	case 1:
		low, high = 1, int64Arg(l, 1)
	case 2:
		low, high = int64Arg(l, 1), int64Arg(l, 2)
	default:
		l.RaiseError("wrong number of arguments")
	}
	if low > high {
		l.ArgError(l.GetTop(), "interval is empty")
	}
	return give(l, lua.LNumber(low+s.random.Int64N(high-low+1)))
}

// randomSeed seeds this sandbox alone.
func (s *Sandbox) randomSeed(l *lua.LState) int {
	s.random = rand.New(rand.NewPCG(uint64(int64Arg(l, 1)), 0))
	return 0
}
