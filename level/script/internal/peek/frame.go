package peek

import (
	"iter"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

var (
	frameType = target(threadType, "currentFrame")

	threadFrame    = locate[unsafe.Pointer](threadType, "currentFrame")
	frameCaller    = locate[unsafe.Pointer](frameType, "Parent")
	frameFunction  = locate[*lua.LFunction](frameType, "Fn")
	frameIndex     = locate[int](frameType, "Idx")
	frameNext      = locate[int](frameType, "Pc")
	frameTailCalls = locate[int](frameType, "TailCall")
)

// Frame is a call in progress.
type Frame struct {
	Function *lua.LFunction
	// TailCalls counts the calls that this one has replaced.
	TailCalls int
	// Instruction is the one being run, and Line is its line. Both are zero in a Go function.
	Instruction uint32
	Line        int
}

// Frames yields a thread's calls, the innermost first.
func Frames(thread *lua.LState) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for p := threadFrame.of(unsafe.Pointer(thread)); p != nil; p = frameCaller.of(p) {
			frame := Frame{Function: frameFunction.of(p), TailCalls: frameTailCalls.of(p)}
			if next := frameNext.of(p); !frame.Function.IsG && next > 0 {
				frame.Instruction = frame.Function.Proto.Code[next-1]
				frame.Line = frame.Function.Proto.DbgSourcePositions[next-1]
			}
			if !yield(frame) {
				return
			}
		}
	}
}

// Depth returns the number of a thread's calls.
func Depth(thread *lua.LState) int {
	innermost := threadFrame.of(unsafe.Pointer(thread))
	if innermost == nil {
		return 0
	}
	return frameIndex.of(innermost) + 1
}
