package script_test

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"
)

var programs = flag.Int("programs", 300, "how many generated programs to compare with lua5.1")

// grammar makes programs that end and raise no error. $v is a variable, $e any
// value, $n a number, $s a statement, $b a block and $l the body of a loop. Functions
// change no variable within an expression, since Lua leaves that order open.
var grammar = map[byte][]string{
	'v': {"a", "b", "c", "p", "q", "up", "global"},
	'f': {"$v", "$v", "t.x", "t.y", "t[key]", "t[2]", "t[$n]"},
	'n': {"1", "2", "7", "num($e)", "($n + $n)", "($n % 3)", "($n * 2 - $n)", "#text($e)", `("02" + $n)`, "(0 - $n)"},
	'e': {
		"nil", "false", "true", "1", `"s"`, "$v", "$v", "$v", "$v", "$f", "$n", "...", "(...)", "none()",
		"$e and $e", "$e or $e", "($e and $e)", "($e or $e)", "($e and $e or $e)", "not $e", "not ($e or $e)", "(($e) == ($e))", "($n < $n)", "($n >= $n)",
		"id($e)", "id($e, $e)", "(id($e, $e))", "object:id($e)", "(text($e) .. $n .. text($e))", "select('#', $e, $e)",
		"({$e, $e})[2]", "({$e, k = $e})[2]", "({[$n] = $e}).k", "(function(...) return $e end)($e)", "(function(p, ...) return $e, $e end)($e, $e)",
	},
	's': {
		"$v = $e", "$v = $e", "$f = $e", "$f, $f = $e, $e", "$f, $f, $f = $e, $e", "$f = $e, $e",
		"local $v = $e", "local $v, $v = $e", "local $v", "local $v = $e, $e", "note($e, $e)", "note(a, b, c, p, q)",
		"if $e then $b end", "if $e then $b else $b end", "if $e then $b elseif $e then $b end", "do $b end",
		"for i = 1, $n % 3 do $l end", "for _, $v in ipairs({1, 2}) do $l end", "for $v in next, {5, 6} do $l end",
		"while ($e) and fuel() do $l end", "while true do if not fuel() then break end $l end", "repeat $b until $e or not fuel()",
		"keep(function() return $v, $v end)", "keep(function(...) $v = $e return $v end)", "do local $v = function() return type($v) end keep($v) end",
		"pcall(function(p, ...) $b error() end, $e)", "note(coroutine.wrap(function(q, ...) $b return coroutine.yield($e) end)($e))",
		"do local function f(p, q, ...) $b return $e end note(f($e, $e)) end",
	},
	'b': {"$s;", "$s; $s;", "$s; $s; $s;"},
	'l': {"$b", "$b", "break", "$b break", "if $e then $b break end $b"},
}

// leaves end the recursion.
var leaves = map[byte][]string{
	'v': grammar['v'], 'f': {"$v", "t.x"}, 'n': {"1", "2", "3"}, 'e': {"$v", "$v", "nil", "false", "4"},
	's': {"$v = $e", "note($v)"}, 'b': {"$s;"}, 'l': {"$b"},
}

const programFrame = `
	local log, kept, left, t, key, up, object = {}, {}, 20, {}, 1, 9, {}
	global = nil
	local function note(...) log[#log + 1] = {select("#", ...), ...} end
	local function keep(f) kept[#kept + 1] = type(f) == "function" and f or nil end
	local function fuel() left = left - 1 return left > 0 end
	local function id(...) return ... end
	local function none() end
	local function num(x) return type(x) == "number" and math.abs(x) % 5 or 1 end
	local function text(x) return type(x) == "string" and x:sub(1, 9) or type(x) end
	function object:id(...) return ... end
	local function main(p, q, ...) local a, b, c = 1, nil, "c" $b $b $b note(a, b, c, p, q, up, global, t) end
	main(false, 2, 3, nil, 5)
	for _, f in ipairs(kept) do note(f()) end
	return log`

func generate(out *strings.Builder, random *rand.Rand, template string, depth int) {
	for {
		before, after, found := strings.Cut(template, "$")
		out.WriteString(before)
		if !found {
			return
		}
		choices := grammar[after[0]]
		if depth <= 0 {
			choices = leaves[after[0]]
		}
		generate(out, random, choices[random.IntN(len(choices))], depth-1)
		template = after[1:]
	}
}

func TestGeneratedProgramsRunAsInLua51(t *testing.T) {
	chunks := make([]string, *programs)
	for seed := range chunks {
		var program strings.Builder
		generate(&program, rand.New(rand.NewPCG(uint64(seed), 0)), programFrame, 3+seed%4)
		chunks[seed] = program.String()
	}
	for seed, want := range referenceAnswers(t, chunks) {
		if want == "error" || want == syntaxError {
			t.Fatalf("program %d is unsound, and gives %q:%s", seed, want, chunks[seed])
		}
		if got := ourAnswer(t, chunks[seed]); got != want {
			t.Errorf("program %d:%s\ngot  %s\nwant %s", seed, chunks[seed], got, want)
		}
	}
}
