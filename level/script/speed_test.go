package script_test

import (
	"testing"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/script"
)

// BenchmarkCall calls a function that does one kind of work a thousand times, or nothing.
func BenchmarkCall(b *testing.B) {
	for _, work := range []struct{ name, body string }{
		{"nothing", ``},
		{"arithmetic", `local x = 0 for i = 1, 1000 do x = x + i * 2 end`},
		{"modulo", `local x = 0 for i = 1, 1000 do x = x + i % 7 end`},
		{"stores", `local t = {} for i = 1, 1000 do t[i] = i end`},
		{"records", `for i = 1, 1000 do local t = {} t.x = i end`},
		{"concatenation", `for i = 1, 1000 do local s = "crate" .. i end`},
		{"pcall", `for i = 1, 1000 do pcall(type, i) end`},
		{"properties", `local a = level.find "a" for i = 1, 1000 do a.count = a.count + 1 end`},
	} {
		b.Run(work.name, func(b *testing.B) {
			lvl, err := level.Load(files, "yard.xml", level.Options{Logger: zap.NewNop()})
			if err != nil {
				b.Fatal(err)
			}
			state := script.New(lvl, script.Options{})
			if err := state.Run(b.Context(), "t.lua", []byte("function work() "+work.body+" end")); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if _, err := state.Call(b.Context(), "work"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
