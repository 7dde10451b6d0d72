package script

import (
	"context"
	"errors"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/level/script/internal/mend"
)

const largestScript = 16 << 20

// compile returns when ctx ends, and leaves the compiler to finish unheard: it
// can't be stopped, and its time grows with the square of a function's constants.
func compile(ctx context.Context, name string, source []byte, options mend.Options) (*lua.FunctionProto, error) {
	file, err := textfile.Decode(name, string(source), largestScript)
	if err != nil {
		return nil, err
	}
	var proto *lua.FunctionProto
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = report.Errorf(diag.Position{File: name}, diag.Syntax, "the script can't be compiled: %v", cause)
			}
			done <- err
		}()
		proto, err = compileFile(file, options)
	}()
	select {
	case err := <-done:
		return proto, err
	case <-ctx.Done():
		return nil, stopped(ctx, context.Cause(ctx), diag.Position{File: name})
	}
}

func compileFile(file *textfile.File, options mend.Options) (*lua.FunctionProto, error) {
	text := file.Text
	if strings.HasPrefix(text, "#!") {
		text = "--" + text
	}
	if err := mend.CheckSize(text, options); err != nil {
		return nil, asDiagnostic(file, err)
	}
	chunk, err := parse.Parse(strings.NewReader(text), file.Name)
	if err != nil {
		return nil, asDiagnostic(file, err)
	}
	proto, err := mend.Compile(chunk, file.Name, options)
	return proto, asDiagnostic(file, err)
}

// asDiagnostic gives an error of the parser or the compiler its place in the file.
func asDiagnostic(file *textfile.File, err error) error {
	if e, ok := errors.AsType[*parse.Error](err); ok {
		if e.Pos.Line == parse.EOF {
			end := file.Position(len(strings.TrimRight(file.Text, " \t\r\n")))
			return report.Errorf(end, diag.Syntax, "%s at the end of the script", e.Message)
		}
		return report.Errorf(diag.Position{File: file.Name, Line: e.Pos.Line, Column: e.Pos.Column}, diag.Syntax, "%s near %s", e.Message, report.Quote(e.Token))
	}
	if e, ok := errors.AsType[*lua.CompileError](err); ok {
		return report.Errorf(diag.Position{File: file.Name, Line: e.Line}, diag.Syntax, "%s", e.Message)
	}
	if e, ok := errors.AsType[*mend.Error](err); ok {
		code := diag.Syntax
		if e.Limit {
			code = diag.Limit
		}
		return report.Errorf(diag.Position{File: file.Name, Line: e.Line}, code, "%s", e.Message)
	}
	return err
}
