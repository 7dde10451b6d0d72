package mend

import (
	"fmt"
	"strings"

	"github.com/yuin/gopher-lua/parse"
)

// What parsing and compiling take, roughly. The compiler takes as much for an empty function.
const (
	bytesPerToken    = 128
	bytesPerFunction = 20 << 10
)

// CheckSize refuses a script whose syntax tree would not fit in Options.Memory.
// It leaves syntax errors to the parser. The error is an [*Error].
func CheckSize(source string, options Options) error {
	mostTokens := options.Memory / bytesPerToken
	if int64(len(source)) <= mostTokens {
		return nil
	}
	scanner, lexer := parse.NewScanner(strings.NewReader(source), ""), new(parse.Lexer)
	next := func() (line int, ok bool) {
		token, err := scanner.Scan(lexer)
		return token.Pos.Line, err == nil && token.Type != parse.EOF
	}
	for tokens := int64(1); ; tokens++ {
		line, ok := next()
		if !ok {
			return nil
		}
		if tokens > mostTokens {
			message := fmt.Sprintf("the script has more than the %d tokens that its memory limit allows", mostTokens)
			return &Error{Line: line, Message: message, Limit: true}
		}
	}
}
