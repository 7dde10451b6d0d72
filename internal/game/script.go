package game

import (
	"sort"
	"strings"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/conflict"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/textfile"
)

// Call is a call of mgGet or mgSet whose address is a literal.
type Call struct {
	Address string
	Pos     diag.Position
	Sets    bool
	// Value is what mgSet gives, if HasValue says that it is a literal too.
	Value    string
	HasValue bool
}

// Lua is what a script says about the game's data.
type Lua struct {
	Calls []Call
	// Strings has every other string literal.
	Strings []string
}

// ReadScript reads a script's tokens and not its grammar, since engines have
// their own dialects and versions of Lua.
func ReadScript(path string) (Lua, error) {
	_, text, err := Read(path)
	if err != nil {
		return Lua{}, err
	}
	var (
		tokens []ast.Token
		lexer  parse.Lexer
		lua    Lua
	)
	for scanner := parse.NewScanner(strings.NewReader(text.Text), path); ; {
		token, err := scanner.Scan(&lexer)
		if token.Type == parse.EOF {
			break
		} else if err != nil {
			token.Type = 0
		}
		tokens = append(tokens, token)
	}
	if err := unmerged(text, tokens); err != nil {
		return Lua{}, err
	}
	kind := func(i int) int {
		if i < 0 || i >= len(tokens) {
			return 0
		}
		return tokens[i].Type
	}
	line, lineStart := 0, 0
	for i, token := range tokens {
		if token.Type != parse.TString {
			continue
		}
		callee := i - 1
		if kind(callee) == '(' && (kind(i+1) == ')' || kind(i+1) == ',') {
			callee--
		}
		method := kind(callee-1) == '.' || kind(callee-1) == ':'
		if method || kind(callee) != parse.TIdent || tokens[callee].Str != "mgGet" && tokens[callee].Str != "mgSet" {
			lua.Strings = append(lua.Strings, token.Str)
			continue
		}
		if token.Pos.Line != line {
			line, lineStart = token.Pos.Line, sort.Search(len(text.Text), func(i int) bool { return text.Position(i).Line >= token.Pos.Line })
		}
		// The scanner counts columns in bytes.
		call := Call{Address: token.Str, Pos: text.Position(lineStart + token.Pos.Column - 1), Sets: tokens[callee].Str == "mgSet"}
		if k := kind(i + 2); call.Sets && kind(i+1) == ',' && kind(i+3) == ')' && (k == parse.TString || k == parse.TNumber) {
			call.Value, call.HasValue = tokens[i+2].Str, true
		}
		lua.Calls = append(lua.Calls, call)
	}
	return lua, nil
}

// unmerged returns an error for a merge conflict whose first marker was read as code.
func unmerged(text *textfile.File, tokens []ast.Token) error {
	for c := range conflict.All(text.Text) {
		pos := text.Position(c.Start)
		i := sort.Search(len(tokens), func(i int) bool { return tokens[i].Pos.Line >= pos.Line })
		if i < len(tokens) && tokens[i].Pos.Line == pos.Line && tokens[i].Type == '<' {
			return report.Errorf(pos, diag.Syntax, "%s", conflict.Message)
		}
	}
	return nil
}
