package match

import (
	"math"
	"strconv"
	"strings"
)

// digest stands for a text or an object. Files store digests, so the way that they are
// made must never change.
type digest uint64

const (
	offsetBasis = 14695981039346656037
	prime       = 1099511628211
)

// digestOf is FNV-1a.
func digestOf(text string) digest {
	d := digest(offsetBasis)
	for i := range len(text) {
		d = (d ^ digest(text[i])) * prime
	}
	return d
}

// with returns a digest of two in order. Its bits are well mixed, so that a sum of
// such digests is one of a set.
func (d digest) with(next digest) digest {
	d = (d*prime ^ next) * 0x9E3779B97F4A7C15
	d = (d ^ d>>32) * 0xD6E8FEB86659FD93
	return d ^ d>>32
}

// mark is a digest cut to five digits of base 36, as a sketch stores it. Zero is none.
type mark uint32

const (
	markDigits = 5
	markCount  = 36 * 36 * 36 * 36 * 36
)

func (d digest) mark() mark { return mark(d%(markCount-1)) + 1 }

// mostNumbers is the longest list that is compared number by number.
const mostNumbers = 16

// parseNumbers reads a number or a vector, and appends its numbers to a list. It
// returns nil for any other text, and for a number with more digits than a float64 keeps.
func parseNumbers(text string, list []float64) []float64 {
	for rest := text; ; {
		for rest != "" && isSeparator(rest[0]) {
			rest = rest[1:]
		}
		if rest == "" {
			break
		}
		if n, size := shortDecimal(rest); size > 0 && len(list) < mostNumbers {
			list, rest = append(list, n+0), rest[size:]
			continue
		}
		end, digits := 0, 0
		for ; end < len(rest) && !isSeparator(rest[end]); end++ {
			if c := rest[end]; c >= '0' && c <= '9' {
				digits++
			} else if c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E' {
				return nil
			}
		}
		isLongID := digits > 15 && !strings.ContainsAny(rest[:end], ".eE")
		if digits == 0 || isLongID || len(list) == mostNumbers {
			return nil
		}
		n, err := strconv.ParseFloat(rest[:end], 64)
		if err != nil {
			return nil
		}
		list, rest = append(list, n+0), rest[end:] // adding 0 makes -0 the same as 0
	}
	if len(list) == 0 {
		return nil
	}
	return list
}

// shortDecimal reads the first field of a text if that is a plain number of up to 15 digits, and
// returns its size or 0. Both sides of the division are exact, so it rounds as ParseFloat does.
func shortDecimal(text string) (n float64, size int) {
	var digits, count, scale int64
	sign := 1.0
	if text[0] == '-' {
		sign, size = -1, 1
	}
	for ; size < len(text); size++ {
		if c := text[size]; c >= '0' && c <= '9' {
			digits, count, scale = digits*10+int64(c-'0'), count+1, scale*10
		} else if c == '.' && scale == 0 {
			scale = 1
		} else {
			break
		}
	}
	if count == 0 || count > 15 || size < len(text) && !isSeparator(text[size]) {
		return 0, 0
	}
	return sign * float64(digits) / float64(max(scale, 1)), size
}

func isSeparator(c byte) bool { return c == ' ' || c == ',' || c == '\t' || c == '\r' || c == '\n' }

func digestNumbers(numbers []float64) digest {
	var d digest
	for _, n := range numbers {
		d = d.with(digest(math.Float64bits(n)) + 1)
	}
	return d
}

// digestText is equal for texts that spell one number or vector, and ignores space around others.
func digestText(text string) digest {
	var room [mostNumbers]float64
	if numbers := parseNumbers(text, room[:0]); numbers != nil {
		return digestNumbers(numbers)
	}
	return digestOf(strings.TrimSpace(text))
}

// key is what a value is compared under: the first name that its property ever had,
// so that a rename changes nothing.
func (v Value) key() string {
	if v.Property != nil {
		if former := v.Property.FormerNames(); len(former) > 0 {
			return former[0]
		}
	}
	return v.Name
}

// valueDigest is of a key and a text's mark, which is all that a sketch may have of a long text.
func valueDigest(key string, text mark) digest { return digestOf(key).with(digest(text)) }

func (v Value) digest() digest { return valueDigest(v.key(), v.text.mark()) }

// firstName is the name that digests have, so that a rename changes none. It is empty
// for an object that had no name at first.
func (o *Object) firstName() string {
	if len(o.FormerNames) > 0 {
		return o.FormerNames[0]
	}
	return o.Name
}

// digestAll works out the digests of an object and of all below it in its file. They
// leave out ids, so that stamping a file changes none, and the order of children.
func (o *Object) digestAll() {
	o.shallow = digestOf(o.Class).with(digestOf(o.firstName()))
	for _, v := range o.Values {
		o.shallow += digestOf(v.key()).with(v.text)
	}
	var contents digest
	for _, child := range o.Children {
		child.digestAll()
		contents += child.deep
	}
	o.deep = o.shallow.with(contents)
}

// badge is what an object is known by as a neighbour: its name if it has one, since
// that outlasts tuning.
func (o *Object) badge() mark {
	switch {
	case o == nil:
		return 0
	case o.firstName() != "":
		return digestOf(o.Class).with(digestOf(o.firstName())).mark()
	}
	return o.shallow.mark()
}
