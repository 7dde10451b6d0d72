package mend

import (
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// mostBatches is the highest number of a batch of items that fits in an instruction.
const mostBatches = 511

func (r *rewriter) table(table *ast.TableExpr) ast.Expr {
	for _, field := range table.Fields {
		field.Key, field.Value = r.expression(field.Key), r.expression(field.Value)
		if field.Key == nil {
			continue
		}
		single(field.Value) // or {1, k = f()} gains a second item
		if !isCheapKey(field.Key) {
			field.Key = call(field.Key, Key, single(field.Key))
		}
	}
	result := avoidFullBatch(table)
	if len(table.Fields) > mostBatches*lua.FieldsPerFlush {
		// The code ends in a batch's number, which must not be taken for an instruction and dropped.
		return call(table, Pass, result)
	}
	return result
}

// isCheapKey reports whether storing under a key surely takes little memory.
// gopher-lua fills an array up to any whole number that is used as a key.
func isCheapKey(key ast.Expr) bool {
	if literal, ok := key.(*ast.NumberExpr); ok {
		n, err := strconv.ParseFloat(literal.Value, 64)
		return err == nil && n <= 1024
	}
	return is[*ast.StringExpr](key)
}

// avoidFullBatch gives explicit indexes to items where the compiler would lose
// them. It stores items in batches of 50, and overwrites a full batch if what
// follows is a key or a list of values.
func avoidFullBatch(table *ast.TableExpr) ast.Expr {
	fields := table.Fields
	endsInList := len(fields) > 0 && fields[len(fields)-1].Key == nil && expands(fields[len(fields)-1].Value)
	if endsInList {
		fields = fields[:len(fields)-1]
	}
	items, explicit := 0, false
	for i, field := range fields {
		if field.Key != nil {
			continue
		}
		items++
		if items%lua.FieldsPerFlush == 0 && !explicit {
			explicit = i+1 < len(fields) && fields[i+1].Key != nil || i+1 == len(fields) && endsInList
		}
		if explicit {
			field.Key = wholeNumber(field.Value, items)
			single(field.Value)
		}
	}
	if !explicit || !endsInList {
		return table
	}
	list := table.Fields[len(fields)].Value
	table.Fields = slices.Clip(fields)
	return call(table, Append, table, wholeNumber(list, items), list)
}

func wholeNumber(place ast.PositionHolder, n int) ast.Expr {
	return at(place, &ast.NumberExpr{Value: strconv.Itoa(n)})
}
