package peek

import (
	"reflect"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

var (
	tableType   = reflect.TypeFor[lua.LTable]()
	threadType  = reflect.TypeFor[lua.LState]()
	upvalueType = reflect.TypeFor[lua.Upvalue]()

	tableArray   = locate[[]lua.LValue](tableType, "array")
	tableKeys    = locate[[]lua.LValue](tableType, "keys")
	threadStack  = locate[unsafe.Pointer](threadType, "reg")
	upvalueStack = locate[unsafe.Pointer](upvalueType, "reg")
	upvalueNext  = locate[*lua.Upvalue](upvalueType, "next")
	stackSlots   = locate[[]lua.LValue](target(threadType, "reg"), "array")
)

// Array returns a table's slots from index 1 up to the highest that was ever set.
func Array(t *lua.LTable) []lua.LValue { return tableArray.of(unsafe.Pointer(t)) }

// Keys returns every key that a table has ever had outside its array.
func Keys(t *lua.LTable) []lua.LValue { return tableKeys.of(unsafe.Pointer(t)) }

// Stack returns a thread's stack of values. Unused slots are nil.
func Stack(thread *lua.LState) []lua.LValue {
	return stackSlots.of(threadStack.of(unsafe.Pointer(thread)))
}

// Retained returns what an upvalue keeps alive besides its value, even once it is
// closed: the stack that it was on, and its neighbour there. Either may be nil.
func Retained(u *lua.Upvalue) (stack []lua.LValue, neighbour *lua.Upvalue) {
	if owner := upvalueStack.of(unsafe.Pointer(u)); owner != nil {
		stack = stackSlots.of(owner)
	}
	return stack, upvalueNext.of(unsafe.Pointer(u))
}
