package sandbox

import (
	"math/bits"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/level/script/internal/peek"
)

// These are the sizes of gopher-lua's values on a 64-bit system, as Go allocates them.
const (
	slotBytes        = 16
	numberBytes      = 8
	stringBytes      = 16
	tableBytes       = 96 + 48 // with an empty map
	hashSlotBytes    = 64      // in the map of values and in that of the keys' order
	functionBytes    = 64
	upvalueBytes     = 64
	userDataBytes    = 48
	threadBytes      = 1500 + mostCalls // with a pointer for every eight calls
	frameBytes       = 80
	protoBytes       = 2000
	instructionBytes = 16
)

// census adds up what can be reached from a sandbox. It does not follow userdata
// into the game's own values.
type census struct {
	bytes int64
	seen  map[unsafe.Pointer]struct{}
	// pending has values that were seen but not looked into, since they may nest too deep for recursion.
	pending []lua.LValue
}

// census returns the bytes that the sandbox holds, or any number above the limit.
func (s *Sandbox) census() int64 {
	c := census{seen: map[unsafe.Pointer]struct{}{}}
	c.addAll([]lua.LValue{s.main, s.main.G.Global, s.main.G.Registry, s.stringMeta})
	for _, active := range s.active {
		c.add(active.thread)
	}
	for len(c.pending) > 0 && c.bytes <= s.memory.limit {
		last := len(c.pending) - 1
		value := c.pending[last]
		c.pending = c.pending[:last]
		c.lookInto(value)
	}
	return c.bytes
}

// isNew reports whether an address is met for the first time.
func isNew[T any](c *census, address *T) bool {
	before := len(c.seen)
	if address != nil {
		c.seen[unsafe.Pointer(address)] = struct{}{}
	}
	return len(c.seen) > before
}

func (c *census) addAll(values []lua.LValue) {
	for _, value := range values {
		c.add(value)
	}
}

func (c *census) add(value lua.LValue) {
	fresh := false
	switch v := value.(type) {
	case lua.LNumber:
		c.bytes += numberBytes
	case lua.LString:
		c.addText(string(v))
	case *lua.LTable:
		fresh = isNew(c, v)
	case *lua.LFunction:
		fresh = isNew(c, v)
	case *lua.LUserData:
		fresh = isNew(c, v)
	case *lua.LState:
		fresh = isNew(c, v)
	}
	if fresh {
		c.pending = append(c.pending, value)
	}
}

// addText counts a short string at each use, which is cheaper than remembering it.
func (c *census) addText(text string) {
	const short = 32
	c.bytes += stringBytes
	if len(text) <= short || isNew(c, unsafe.StringData(text)) {
		c.bytes += int64(len(text))
	}
}

func (c *census) lookInto(value lua.LValue) {
	switch v := value.(type) {
	case *lua.LTable:
		c.addTable(v)
	case *lua.LFunction:
		c.bytes += functionBytes
		c.add(v.Env)
		c.addProto(v.Proto)
		for _, upvalue := range v.Upvalues {
			c.addUpvalue(upvalue)
		}
	case *lua.LUserData:
		c.bytes += userDataBytes
		c.add(v.Metatable)
		if m, ok := v.Value.(*matcher); ok {
			c.addText(m.text)
			c.bytes += m.bytes()
		}
	case *lua.LState:
		c.bytes += threadBytes + int64(peek.Depth(v))*frameBytes
		c.add(v.Env)
		c.addStack(peek.Stack(v))
		c.add(bodyOf(v))
	}
}

// bodyOf returns a thread's outermost function, which is on no stack until it has begun.
func bodyOf(thread *lua.LState) lua.LValue {
	outermost, ok := thread.GetStack(-1)
	if !ok {
		return lua.LNil
	}
	body, _ := thread.GetInfo("f", outermost, lua.LNil)
	return body
}

func (c *census) addTable(table *lua.LTable) {
	array, keys := peek.Array(table), peek.Keys(table)
	c.bytes += tableBytes + int64(cap(array)+cap(keys))*slotBytes + hashSlots(len(keys))*hashSlotBytes
	c.add(table.Metatable)
	c.addAll(array)
	for _, key := range keys {
		c.add(key)
		c.add(table.RawGetH(key))
	}
}

// hashSlots returns the room in a Go map, which starts at 8 and doubles when 7/8 full.
func hashSlots(keys int) int64 {
	switch {
	case keys == 0:
		return 0
	case keys <= 8:
		return 8
	}
	return 1 << bits.Len(uint(keys+keys/7-1))
}

func (c *census) addUpvalue(upvalue *lua.Upvalue) {
	for isNew(c, upvalue) {
		c.bytes += upvalueBytes
		c.add(upvalue.Value())
		stack, neighbour := peek.Retained(upvalue)
		c.addStack(stack)
		upvalue = neighbour
	}
}

func (c *census) addStack(stack []lua.LValue) {
	if isNew(c, unsafe.SliceData(stack)) {
		c.bytes += int64(len(stack)) * slotBytes
		c.addAll(stack)
	}
}

func (c *census) addProto(proto *lua.FunctionProto) {
	if !isNew(c, proto) {
		return
	}
	c.bytes += protoBytes + int64(len(proto.Code))*instructionBytes + int64(len(proto.Constants))*2*slotBytes
	c.addAll(proto.Constants)
	for _, inner := range proto.FunctionPrototypes {
		c.addProto(inner)
	}
}
