package datatree

import "math/bits"

// Most of a JSON file is indentation and plain strings. These go over eight bytes at a time.

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// eightAt returns eight bytes as one number, with the first as the lowest.
func eightAt(text string, at int) uint64 {
	s := text[at : at+8]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// skipSpace returns the offset of the first byte from at on that is no space.
func skipSpace(text string, at int) int {
	for at < len(text) && isSpace(text[at]) {
		at++
		run := uint64(lowBits * ' ')
		if at < len(text) && text[at] == '\t' {
			run = lowBits * '\t'
		}
		for at+8 <= len(text) {
			if others := eightAt(text, at) ^ run; others != 0 {
				at += bits.TrailingZeros64(others) / 8
				break
			}
			at += 8
		}
	}
	return at
}

// skipPlain returns the offset of the first byte from at on that is a double quote,
// a backslash, a control character or no ASCII.
func skipPlain(text string, at int) int {
	for ; at+8 <= len(text); at += 8 {
		w := eightAt(text, at)
		quotes, backslashes := w^(lowBits*'"'), w^(lowBits*'\\') // which have zero bytes for those
		// A subtraction sets the high bit of the first byte that is below what is subtracted.
		if found := (w | (w - lowBits*' ') | (quotes - lowBits) | (backslashes - lowBits)) & highBits; found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(text) && text[at] >= ' ' && text[at] < 0x80 && text[at] != '"' && text[at] != '\\' {
		at++
	}
	return at
}

// skipNumbers goes over whole numbers that each have a comma right behind them, and
// returns the offset after the last comma and how many there were.
func skipNumbers(text string, at int) (end, count int) {
	end = at
	for digits := false; at < len(text); at++ {
		switch c := text[at]; {
		case c >= '0' && c <= '9':
			digits = true
		case c == ',' && digits:
			digits, end = false, at+1
			count++
		case digits || !isSpace(c):
			return end, count
		}
	}
	return end, count
}
