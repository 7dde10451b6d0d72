package sandbox

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// buffer builds a string whose length is not known beforehand. It counts against
// the memory limit until it is released.
type buffer struct {
	sandbox *Sandbox
	lua     *lua.LState
	built   strings.Builder
}

func (s *Sandbox) newBuffer(l *lua.LState) *buffer { return &buffer{sandbox: s, lua: l} }

func (b *buffer) add(text string) {
	if room := b.built.Cap(); b.built.Len()+len(text) > room {
		b.sandbox.reserve(b.lua, int64(room)+int64(len(text)))
		b.built.Grow(len(text))
		b.sandbox.memory.buffered += int64(b.built.Cap() - room)
	}
	b.built.WriteString(text)
}

// text returns the string without much spare room, which a census would not see.
func (b *buffer) text() string {
	if spare := b.built.Cap() - b.built.Len(); spare > 16+b.built.Len()/8 {
		return strings.Clone(b.built.String())
	}
	return b.built.String()
}

func (b *buffer) release() { b.sandbox.memory.buffered -= int64(b.built.Cap()) }
