package script_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/propbag/propbag/diag"
)

// A chunk's answer is what testdata/show.lua makes of its results, or else this.
const syntaxError = "syntax error"

func showSource(t *testing.T) string {
	t.Helper()
	source, err := os.ReadFile("testdata/show.lua")
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

func asSubject(chunk string) string { return "function subject(...) " + chunk + "\nend" }

// ourAnswer runs a chunk in a new restricted state.
func ourAnswer(t *testing.T, chunk string) string {
	t.Helper()
	g := start(t, patience)
	if err := g.Run(t.Context(), "show.lua", []byte(showSource(t))); err != nil {
		t.Fatal(err)
	}
	err := g.Run(t.Context(), "case", []byte(asSubject(chunk)))
	if list, ok := errors.AsType[diag.List](err); ok && list[0].Code == diag.Syntax {
		return syntaxError
	}
	answer, callErr := g.Call(t.Context(), "show", g.Lua().GetGlobal("subject"))
	if err := errors.Join(err, callErr); err != nil {
		return err.Error()
	}
	return answer.String()
}

// referenceAnswers runs chunks in the real lua5.1. Without that it skips the test,
// or with PROPBAG_REQUIRE_LUA=1 fails it.
func referenceAnswers(t *testing.T, chunks []string) []string {
	t.Helper()
	interpreter, err := exec.LookPath("lua5.1")
	switch {
	case err != nil && os.Getenv("PROPBAG_REQUIRE_LUA") == "1":
		t.Fatalf("PROPBAG_REQUIRE_LUA is set: %v", err)
	case err != nil:
		t.Skip("lua5.1 is not installed")
	}
	var program strings.Builder
	program.WriteString(showSource(t))
	fmt.Fprintf(&program, `
		local function answer(source)
			local define = loadstring(source, "=case")
			if not define then return %q end
			define()
			return show(subject)
		end
	`, syntaxError)
	for _, chunk := range chunks {
		fmt.Fprintf(&program, "print(answer [=====[%s]=====])\n", asSubject(chunk))
	}
	command := exec.CommandContext(t.Context(), interpreter, "-")
	command.Stdin = strings.NewReader(program.String())
	output, err := command.CombinedOutput()
	answers := linesOf(output)
	if err != nil || len(answers) != len(chunks) {
		t.Fatalf("lua5.1 gave %d answers to %d chunks (%v), the last being %s", len(answers), len(chunks), err, answers[len(answers)-1])
	}
	return answers
}

func linesOf(text []byte) []string {
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n"), "\n")
}
