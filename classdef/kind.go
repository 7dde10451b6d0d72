package classdef

import (
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
)

// Kind is the sort of value that a property takes. It is also an [Option].
type Kind uint8

// The kinds.
const (
	Untyped  Kind = iota // any text
	String               // any text, meant as text
	Bool                 // true, yes, on, 1 and their opposites
	Int                  // a whole number
	Uint                 // a whole number, not negative
	Float                // a number
	Vec2                 // two numbers
	Vec3                 // three numbers
	Vec4                 // four numbers
	Color                // grey, r g b, r g b a, or #rrggbbaa
	Duration             // seconds, or a number with a unit
	Enum                 // one of the property's choices, by name
	List                 // items apart by spaces or commas, or records; see Of
	Ref                  // the name or path of another object
	Map                  // records by key; see Of
)

var kindNames = []string{"", "string", "bool", "int", "uint", "float", "vec2", "vec3", "vec4", "color", "duration", "enum", "list", "ref", "map"}

// String returns the kind as a class file spells it, and "" for [Untyped].
func (k Kind) String() string {
	if int(k) >= len(kindNames) {
		return fmt.Sprintf("Kind(%d)", k)
	}
	return kindNames[k]
}

func (k Kind) apply(p *Property) {
	if p.kind != k {
		p.kind, p.goType = k, nil
		if k != Ref {
			p.in = ""
		}
		if k != List && k != Map {
			p.of = nil
		}
	}
}

func (k Kind) numeric() bool { return k >= Int && k <= Duration }

// zero is the default of a property for which a class file gives none.
func (k Kind) zero() string {
	return map[Kind]string{
		Bool: "false", Int: "0", Uint: "0", Float: "0", Duration: "0",
		Vec2: "0 0", Vec3: "0 0 0", Vec4: "0 0 0 0", Color: "0 0 0",
	}[k]
}

func parseKind(text string) (Kind, error) {
	if i := slices.Index(kindNames, names.Fold(text)); i >= 0 {
		return Kind(i), nil
	}
	hint := diag.DidYouMean(text, slices.Values(kindNames))
	if hint == "" {
		hint = "; the types are " + strings.Join(kindNames[1:], ", ")
	}
	return Untyped, fmt.Errorf("unknown type %s%s", report.Quote(text), hint)
}

// RGBA is a colour: red, green, blue and alpha, each 1 at full strength.
type RGBA [4]float64

// Flags say who may see, change and store a property. They are also an
// [Option]. A property with none is editable, saved, and not replicated.
type Flags uint8

// The flags. None of them removes text that a loaded file had.
const (
	ReadOnly        Flags = 1 << iota // shown, but refused to editors, consoles and scripts, and never written
	Hidden                            // not shown by editors
	Transient                         // never written, to a level or to a save game
	ServerAuthority                   // replicated from the server
	ClientAuthority                   // replicated from a client, and relayed by the server
)

var flagNames = []string{"readonly", "hidden", "transient", "server", "client"}

// String returns the flags as a class file spells them, apart by spaces.
func (f Flags) String() string {
	var set []string
	for i, name := range flagNames {
		if f&(1<<i) != 0 {
			set = append(set, name)
		}
	}
	return strings.Join(set, " ")
}

func (f Flags) apply(p *Property) { p.flags |= f }

func parseFlags(text string) (Flags, error) {
	items, err := splitList(text)
	var f Flags
	for _, item := range items {
		i := slices.Index(flagNames, strings.ReplaceAll(names.Fold(item), "-", ""))
		if i < 0 {
			return 0, fmt.Errorf("unknown flag %s%s", report.Quote(item), flagHint(item))
		}
		f |= 1 << i
	}
	return f, err
}

func flagHint(unknown string) string {
	if hint := diag.DidYouMean(unknown, slices.Values(flagNames)); hint != "" {
		return hint
	}
	return "; the flags are " + strings.Join(flagNames, ", ")
}
