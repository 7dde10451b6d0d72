package schema

// This file says in XML Schema's patterns which texts each kind takes.

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/classdef"
)

var (
	truth   = anyCase("true", "yes", "on", "false", "no", "off")
	decimal = `([0-9][0-9_]*\.?[0-9_]*|\.[0-9][0-9_]*)`
	// unusual has the numbers that XML Schema can't read, and so can't hold to a range.
	unusual = `[+\-]?(` + decimal + `([eE][+\-]?[0-9]+)?[fF]|[0-9.]+_[0-9_.eE+\-]+|0[xXbBoO][0-9a-fA-F_.pP+\-]+|` + anyCase("inf", "infinity") + `)|` + truth
	number  = `([+\-]?` + decimal + `([eE][+\-]?[0-9]+)?|` + unusual + `)`
)

func numbers(most int) string {
	return fmt.Sprintf(`[(\[{]? ?%s([ ,;]+%[1]s){0,%d}[ ,;]*[)\]}]?`, number, most-1)
}

// patterns has the kinds that are written as types of their own.
var patterns = []struct {
	kind    classdef.Kind
	pattern string
}{
	{classdef.Vec2, numbers(2)},
	{classdef.Vec3, numbers(3)},
	{classdef.Vec4, numbers(4)},
	{classdef.Color, numbers(4) + `|#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})`},
	{classdef.Duration, number + `|[+\-]?(` + decimal + ` ?(ns|us|µs|μs|ms|s|m|h) ?)+`},
}

const unusualType = "unusualNumber"

func (w *writer) writeKinds() {
	for _, p := range patterns {
		matching(add(w.root, "simpleType", "name", p.kind.String()), p.pattern)
	}
	matching(add(w.root, "simpleType", "name", unusualType), unusual)
	union := add(add(w.root, "simpleType", "name", classdef.Bool.String()), "union")
	enumerate(add(union, "simpleType"), []choice{{text: "true"}, {text: "false"}})
	matching(add(union, "simpleType"), truth+`|[+\-]?0*[01](\.0*)?[fF]?`)
}

func writeType(attr *etree.Element, p *classdef.Property) {
	if p == nil {
		return
	}
	switch kind := p.Kind(); kind {
	case classdef.Bool, classdef.Vec2, classdef.Vec3, classdef.Vec4, classdef.Color, classdef.Duration:
		attr.CreateAttr("type", kind.String())
	case classdef.Int, classdef.Uint, classdef.Float:
		union := add(add(attr, "simpleType"), "union", "memberTypes", unusualType)
		inRange(add(add(union, "simpleType"), "restriction", "base", "xs:double"), p)
	case classdef.Enum:
		var choices []choice
		for _, member := range p.Choices() {
			choices = append(choices, choice{text: member})
		}
		oneOf(add(attr, "simpleType"), choices)
	default:
	}
}

func inRange(restriction *etree.Element, p *classdef.Property) {
	low, high := p.Range()
	if p.Kind() == classdef.Uint {
		low = max(low, 0)
	}
	if !math.IsInf(low, 0) {
		add(restriction, "minInclusive", "value", strconv.FormatFloat(low, 'g', -1, 64))
	}
	if !math.IsInf(high, 0) {
		add(restriction, "maxInclusive", "value", strconv.FormatFloat(high, 'g', -1, 64))
	}
	fraction := `[0-9]*`
	if p.Kind() != classdef.Float {
		fraction = `0*`
	}
	add(restriction, "pattern", "value", `[+\-]?([0-9]+(\.`+fraction+`)?|[0-9]*\.[0-9]*[eE][+\-]?[0-9]+|[0-9]+[eE][+\-]?[0-9]+|\.`+fraction+`)`)
}

type choice struct{ text, doc string }

// oneOf offers choices for completion, and takes them in any letter case, as the library does.
func oneOf(simpleType *etree.Element, choices []choice) {
	union := add(simpleType, "union")
	enumerate(add(union, "simpleType"), choices)
	var texts []string
	for _, c := range choices {
		texts = append(texts, strings.Join(strings.Fields(c.text), " "))
	}
	matching(add(union, "simpleType"), anyCase(texts...))
}

func enumerate(simpleType *etree.Element, choices []choice) {
	restriction := add(simpleType, "restriction", "base", "xs:string")
	for _, c := range choices {
		document(add(restriction, "enumeration", "value", c.text), c.doc)
	}
}

// matching takes what a pattern matches once runs of white space are single spaces.
func matching(simpleType *etree.Element, pattern string) {
	add(add(simpleType, "restriction", "base", "xs:token"), "pattern", "value", pattern)
}

// anyCase returns a pattern for some texts in any letter case.
func anyCase(texts ...string) string {
	var pattern strings.Builder
	for _, text := range texts {
		if text == "" {
			continue
		}
		pattern.WriteByte('|')
		for _, r := range text {
			if lower, upper := unicode.ToLower(r), unicode.ToUpper(r); lower != upper {
				fmt.Fprintf(&pattern, "[%c%c]", lower, upper)
			} else if strings.ContainsRune(`\|.-^?*+{}()[]`, r) {
				pattern.WriteString(`\` + string(r))
			} else {
				pattern.WriteRune(r)
			}
		}
	}
	return "(" + strings.TrimPrefix(pattern.String(), "|") + ")"
}
