package sandbox

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/level/script/internal/numeral"
)

// directive is one of string.format's, such as %-8.2f. It means what it does in C.
type directive struct {
	flags string
	width int
	// precision is negative if none is given.
	precision int
	verb      byte
}

func (s *Sandbox) format(l *lua.LState) int {
	template := textArg(l, 1)
	out := s.newBuffer(l)
	defer out.release()
	for arg := 2; ; {
		before, after, found := strings.Cut(template, "%")
		out.add(before)
		if !found {
			return give(l, lua.LString(out.text()))
		}
		if rest, ok := strings.CutPrefix(after, "%"); ok {
			out.add("%")
			template = rest
			continue
		}
		var d directive
		d, template = cutDirective(l, after)
		d.write(out, l, arg)
		arg++
	}
}

func cutDirective(l *lua.LState, text string) (d directive, rest string) {
	const allFlags = "-+ #0"
	rest = strings.TrimLeft(text, allFlags)
	d.flags = text[:len(text)-len(rest)]
	if len(d.flags) > len(allFlags) {
		l.RaiseError("invalid format (repeated flags)")
	}
	d.width, rest = cutCount(l, rest)
	d.precision = -1
	if digits, ok := strings.CutPrefix(rest, "."); ok {
		d.precision, rest = cutCount(l, digits)
	}
	if rest == "" {
		l.RaiseError("invalid option '%%' to 'format'")
	}
	d.verb = rest[0]
	return d, rest[1:]
}

func cutCount(l *lua.LState, text string) (count int, rest string) {
	rest = strings.TrimLeft(text, "0123456789")
	digits := text[:len(text)-len(rest)]
	if len(digits) > 2 {
		l.RaiseError("invalid format (width or precision too long)")
	}
	for _, digit := range digits {
		count = count*10 + int(digit-'0')
	}
	return count, rest
}

func (d directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

func (d directive) write(out *buffer, l *lua.LState, arg int) {
	switch d.verb {
	case 'c':
		out.add(d.pad(string([]byte{byte(intArg(l, arg))})))
	case 'd', 'i', 'o', 'u', 'x', 'X':
		n := math.Trunc(numberArg(l, arg))
		if !d.canHold(n) {
			l.ArgError(arg, "number has no integer representation")
		}
		out.add(d.integer(n))
	case 'e', 'E', 'f', 'g', 'G':
		out.add(d.float(numberArg(l, arg)))
	case 'q':
		quote(out, textArg(l, arg))
	case 's':
		text := textArg(l, arg)
		if d.precision >= 0 {
			text = text[:min(len(text), d.precision)]
		}
		out.add(d.pad(text))
	default:
		l.RaiseError("invalid option '%%%c' to 'format'", d.verb)
	}
}

func (d directive) isSigned() bool { return d.verb == 'd' || d.verb == 'i' }

func (d directive) canHold(n float64) bool {
	return n >= -(1<<63) && (n < 1<<63 || n < 1<<64 && !d.isSigned())
}

func (d directive) integer(n float64) string {
	magnitude, prefix := uint64(math.Abs(n)), ""
	if d.isSigned() {
		prefix = d.sign(n < 0)
	} else if n < 0 {
		magnitude = -magnitude // two's complement
	}
	base := 10
	switch d.verb {
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
	}
	digits := strconv.FormatUint(magnitude, base)
	if d.precision == 0 && magnitude == 0 {
		digits = ""
	}
	digits = repeatToFill("0", d.precision-len(digits)) + digits
	switch {
	case d.has('#') && base == 8 && !strings.HasPrefix(digits, "0"):
		digits = "0" + digits
	case d.has('#') && base == 16 && magnitude != 0:
		prefix = "0x"
	}
	if d.precision >= 0 {
		return d.inCase(d.pad(prefix + digits))
	}
	return d.inCase(d.padNumber(prefix, digits))
}

func (d directive) float(n float64) string {
	sign := d.sign(math.Signbit(n) && !math.IsNaN(n))
	n = math.Abs(n)
	if math.IsInf(n, 0) || math.IsNaN(n) {
		return d.inCase(d.pad(sign + numeral.Format(n)))
	}
	precision := d.precision
	if precision < 0 {
		precision = 6
	}
	if d.has('#') {
		return d.padNumber(sign, fmt.Sprintf("%#.*"+string(d.verb), precision, n))
	}
	return d.padNumber(sign, strconv.FormatFloat(n, d.verb, precision, 64))
}

func (d directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has('+'):
		return "+"
	case d.has(' '):
		return " "
	}
	return ""
}

// inCase writes a number's letters in the case of the verb.
func (d directive) inCase(number string) string {
	if d.verb <= 'Z' {
		return strings.ToUpper(number)
	}
	return number
}

func (d directive) padNumber(prefix, digits string) string {
	if d.has('0') && !d.has('-') {
		return prefix + repeatToFill("0", d.width-len(prefix)-len(digits)) + digits
	}
	return d.pad(prefix + digits)
}

func (d directive) pad(text string) string {
	padding := repeatToFill(" ", d.width-len(text))
	if d.has('-') {
		return text + padding
	}
	return padding + text
}

func repeatToFill(filler string, missing int) string { return strings.Repeat(filler, max(missing, 0)) }

var escapes = map[byte]string{'"': `\"`, '\\': `\\`, '\n': "\\\n", '\r': `\r`, 0: `\000`}

// quote writes a string as Lua reads it back.
func quote(out *buffer, text string) {
	out.add(`"`)
	for {
		i := strings.IndexAny(text, "\"\\\n\r\x00")
		if i < 0 {
			break
		}
		out.add(text[:i])
		out.add(escapes[text[i]])
		text = text[i+1:]
	}
	out.add(text)
	out.add(`"`)
}
