// Package partname spells the dotted names of the parts of a list or a map of
// records: "loot.length" and "loot.0.item", or "worn.keys" and "worn.head.item".
package partname

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The parts that say which items there are.
const (
	Length = "length" // of a list
	Keys   = "keys"   // of a map
)

// MostItems bounds one list or map, since a short text can ask for any length.
const MostItems = 4096

// Index returns the place in a list that a step of a name stands for. Each place
// has one spelling, so "01" is none.
func Index(step string) (int, bool) {
	i, err := strconv.Atoi(step)
	return i, err == nil && i < MostItems && step[0] > '-' && (step[0] != '0' || len(step) == 1)
}

// emptyKey is the step for "", which would leave two dots side by side.
const emptyKey = "%"

// Step returns the step of a name that stands for a map's key.
func Step(key string) string {
	if key == "" {
		return emptyKey
	}
	var step strings.Builder
	for len(key) > 0 {
		r, size := utf8.DecodeRuneInString(key)
		if r == '.' || r == '%' || r == utf8.RuneError || !unicode.IsPrint(r) {
			for _, b := range []byte(key[:size]) {
				fmt.Fprintf(&step, "%%%02X", b)
			}
		} else {
			step.WriteRune(r)
		}
		key = key[size:]
	}
	return step.String()
}

// Key is the reverse of [Step]. A percent sign that starts no escape is itself.
func Key(step string) string {
	if step == emptyKey {
		return ""
	}
	if key, err := url.PathUnescape(step); err == nil {
		return key
	}
	return step
}

// Below returns what follows a name and a dot at the start of a longer name.
func Below(name, start string) (rest string, ok bool) {
	if len(name) <= len(start) || name[len(start)] != '.' || name[:len(start)] != start {
		return "", false
	}
	return name[len(start)+1:], true
}

// BelowAlike is [Below] in any letter case.
func BelowAlike(name, start string) (rest string, ok bool) {
	if len(name) <= len(start) || name[len(start)] != '.' || !strings.EqualFold(name[:len(start)], start) {
		return "", false
	}
	return name[len(start)+1:], true
}
