package script

import (
	"context"
	"errors"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level/script/internal/sandbox"
)

// ErrMemory is what errors.Is finds in the error of a script that was stopped for
// needing more than [Options.MemoryLimit].
var ErrMemory = sandbox.ErrMemory

// runtimeError is the code of an error that a running script raised.
const runtimeError diag.Code = "script"

// stoppedError is a list of diagnostics that errors.Is finds a context's error or ErrMemory in.
type stoppedError struct {
	diag.List
	cause error
}

func (e stoppedError) Unwrap() []error { return []error{e.List, e.cause} }

// stopped words why a script was stopped: for its memory, or else because ctx ended.
func stopped(ctx context.Context, reason error, pos diag.Position) error {
	list := diag.List{{Pos: pos, Severity: diag.Error, Code: diag.Limit, Message: "the script was stopped: " + reason.Error()}}
	if errors.Is(reason, ErrMemory) {
		return stoppedError{list, ErrMemory}
	}
	return stoppedError{list, ctx.Err()}
}

// failure words what a call of f raised. The place that Lua put before a message
// wins over the line that was running.
func (s *State) failure(ctx context.Context, f *lua.LFunction, err error) error {
	const longest = 2000
	pos, message := s.cutPlace(err.Error())
	raised, ok := errors.AsType[*sandbox.Raised](err)
	if ok && pos.Line == 0 {
		pos = diag.Position{File: raised.File, Line: raised.Line}
	}
	if pos.File == "" && f.Proto != nil {
		pos.File = f.Proto.SourceName
	}
	if ok && raised.Stop != nil {
		return stopped(ctx, raised.Stop, pos)
	}
	if len(message) > longest {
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
