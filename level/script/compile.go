package script

import (
	"context"
	"errors"
	"reflect"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/textfile"
)

const (
	largestScript = 16 << 20
	// deepest keeps the compiler, which recurses, from overflowing Go's stack.
	deepest = 1000
)

// compile returns when ctx ends, and leaves the compiler to finish unheard: it
// can't be stopped, and its time grows with the square of a function's constants.
func compile(ctx context.Context, name string, source []byte) (*lua.FunctionProto, error) {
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
		proto, err = compileFile(file)
	}()
	select {
	case err := <-done:
		return proto, err
	case <-ctx.Done():
		return nil, stopped(ctx, diag.Position{File: name})
	}
}

func compileFile(file *textfile.File) (*lua.FunctionProto, error) {
	text := file.Text
	if strings.HasPrefix(text, "#!") {
		text = "--" + text
	}
	chunk, err := parse.Parse(strings.NewReader(text), file.Name)
	if e, ok := errors.AsType[*parse.Error](err); ok {
		if e.Pos.Line == parse.EOF {
			end := file.Position(len(strings.TrimRight(file.Text, " \t\r\n")))
			return nil, report.Errorf(end, diag.Syntax, "%s at the end of the script", e.Message)
		}
		return nil, report.Errorf(diag.Position{File: file.Name, Line: e.Pos.Line, Column: e.Pos.Column}, diag.Syntax, "%s near %s", e.Message, report.Quote(e.Token))
	} else if err != nil {
		return nil, err
	}
	if node := walk(reflect.ValueOf(chunk), deepest); node != nil {
		return nil, report.Errorf(diag.Position{File: file.Name, Line: node.Line()}, diag.Limit, "the script nests deeper than the limit of %d", deepest)
	}
	proto, err := lua.Compile(chunk, file.Name)
	if e, ok := errors.AsType[*lua.CompileError](err); ok {
		err = report.Errorf(diag.Position{File: file.Name, Line: e.Line}, diag.Syntax, "%s", e.Message)
	}
	return proto, err
}

// walk mends the assignments of a syntax tree. It stops at a node that lies below
// so many others, and returns that.
func walk(v reflect.Value, room int) ast.PositionHolder {
	switch v.Kind() {
	case reflect.Interface:
		if node, ok := reflect.TypeAssert[ast.PositionHolder](v); ok && room == 0 {
			return node
		}
		node := walk(v.Elem(), room-1)
		if assign, ok := reflect.TypeAssert[*ast.AssignStmt](v); ok && len(assign.Lhs) > 1 {
			v.Set(reflect.ValueOf(throughTemporaries(assign)))
		}
		return node
	case reflect.Pointer:
		return walk(v.Elem(), room)
	case reflect.Slice:
		for i := range v.Len() {
			if node := walk(v.Index(i), room); node != nil {
				return node
			}
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if node := walk(v.Field(i), room); node != nil {
				return node
			}
		}
	}
	return nil
}

// throughTemporaries has a multiple assignment work out all its values first.
// gopher-lua stores into locals as it goes, so that "a, b = b, a" loses a.
func throughTemporaries(assign *ast.AssignStmt) ast.Stmt {
	locals := &ast.LocalAssignStmt{Exprs: assign.Rhs}
	block := &ast.DoBlockStmt{Stmts: []ast.Stmt{locals, assign}}
	nodes := []ast.PositionHolder{locals, block}
	assign.Rhs = nil
	for i := range assign.Lhs {
		temporary := &ast.IdentExpr{Value: "(value " + strconv.Itoa(i) + ")"}
		locals.Names, assign.Rhs, nodes = append(locals.Names, temporary.Value), append(assign.Rhs, temporary), append(nodes, temporary)
	}
	for _, node := range nodes {
		node.SetLine(assign.Line())
		node.SetLastLine(assign.LastLine())
	}
	return block
}
