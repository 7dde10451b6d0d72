package script

import (
	"context"
	"errors"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// runtimeError is the code of an error that a running script raised.
const runtimeError diag.Code = "script"

// stoppedError is a list of diagnostics that errors.Is finds a context's error in.
type stoppedError struct {
	diag.List
	cause error
}

func (e stoppedError) Unwrap() []error { return []error{e.List, e.cause} }

func stopped(ctx context.Context, pos diag.Position) error {
	message := "the script was stopped: " + context.Cause(ctx).Error()
	return stoppedError{diag.List{{Pos: pos, Severity: diag.Error, Code: diag.Limit, Message: message}}, ctx.Err()}
}

// failure words what a call of f raised. Lua puts the place before a message, but
// not before a table or a panic, whose place is in the traceback.
func (s *State) failure(ctx context.Context, f *lua.LFunction, err error) error {
	const longest = 2000
	raised, ok := errors.AsType[*lua.ApiError](err)
	if !ok {
		return err
	}
	pos, message := s.cutPlace(raised.Object.String())
	for line := range strings.Lines(raised.StackTrace) {
		if pos.Line == 0 {
			pos, _ = s.cutPlace(strings.TrimPrefix(line, "\t"))
		}
	}
	if pos.File == "" && f.Proto != nil {
		pos.File = f.Proto.SourceName
	}
	switch kind := raised.Object.Type(); {
	case ctx.Err() != nil:
		return stopped(ctx, pos)
	case kind != lua.LTString && kind != lua.LTNumber:
		message = "the script raised a " + kind.String() + " as an error"
	case len(message) > longest:
		message = strings.ToValidUTF8(message[:longest], "") + "..."
	}
	return report.Errorf(pos, runtimeError, "%s", strings.TrimSpace(message))
}

// cutPlace parts "script:line: message".
func (s *State) cutPlace(text string) (diag.Position, string) {
	for name := range s.scripts {
		if rest, ok := strings.CutPrefix(text, name+":"); ok {
			digits, message, _ := strings.Cut(rest, ":")
			if line, err := strconv.Atoi(digits); err == nil {
				return diag.Position{File: name, Line: line}, message
			}
		}
	}
	return diag.Position{}, text
}
