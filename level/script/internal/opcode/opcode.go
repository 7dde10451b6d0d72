// Package opcode reads and changes the fields of gopher-lua's bytecode instructions.
package opcode

const (
	opShift = 26
	aShift  = 18
	cShift  = 9
	aMask   = 1<<8 - 1
	cMask   = 1<<9 - 1
)

// Op returns an instruction's operation, such as lua.OP_CALL.
func Op(instruction uint32) int { return int(instruction >> opShift) }

// A returns an instruction's operand A.
func A(instruction uint32) int { return int(instruction >> aShift & aMask) }

// C returns an instruction's operand C.
func C(instruction uint32) int { return int(instruction >> cShift & cMask) }

// WithC returns an instruction with another operand C.
func WithC(instruction, c uint32) uint32 { return instruction&^(cMask<<cShift) | c<<cShift }
