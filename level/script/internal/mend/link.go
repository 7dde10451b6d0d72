package mend

import (
	"fmt"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/level/script/internal/opcode"
)

// link finishes a compiled function and those in it.
func link(proto *lua.FunctionProto, helpers Helpers) error {
	if len(proto.DbgUpvalues) > math.MaxUint8 { // The compiler lets the count wrap.
		message := fmt.Sprintf("a function uses more than %d locals of other functions", math.MaxUint8)
		return &Error{Line: proto.LineDefined, Message: message, Limit: true}
	}
	for i, constant := range proto.Constants {
		if name, ok := constant.(lua.LString); ok && helpers[Helper(name)] != nil {
			proto.Constants[i] = helpers[Helper(name)]
		}
	}
	proto.NumUsedRegisters++ // A tail call drops the last one, which may hold arg.
	mendTables(proto.Code)
	dropSpareRoom(proto)
	for _, inner := range proto.FunctionPrototypes {
		if err := link(inner, helpers); err != nil {
			return err
		}
	}
	return nil
}

// mendTables corrects the instructions that build tables.
func mendTables(code []uint32) {
	batches := map[int]uint32{} // by the table's register
	for i := 0; i < len(code); i++ {
		table := opcode.A(code[i])
		switch opcode.Op(code[i]) {
		case lua.OP_NEWTABLE:
			batches[table] = 0
			if opcode.C(code[i]) == 0 { // With no hint, the first field takes room for 32.
				code[i] = opcode.WithC(code[i], 1)
			}
		case lua.OP_SETLIST:
			batches[table]++
			if opcode.C(code[i]) == 0 { // The batch's number follows, and the compiler writes 0.
				i++
				code[i] = batches[table]
			}
		}
	}
}

// dropSpareRoom frees most of what the compiler took for a small function.
func dropSpareRoom(proto *lua.FunctionProto) {
	proto.Code = slices.Clone(proto.Code)
	proto.DbgSourcePositions = slices.Clone(proto.DbgSourcePositions)
	proto.DbgCalls = slices.Clone(proto.DbgCalls)
}
