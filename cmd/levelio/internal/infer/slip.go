package infer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
)

// mayBeSlip reports whether a name is near another, and not in a way that people mean.
func mayBeSlip(name, other string) bool {
	near := diag.Suggest(name, slices.Values([]string{other})) != ""
	return near && !inSeries(name, other) && !partsDiffer(name, other) && !areOpposites(name, other)
}

// isPlainSlip reports whether a name is another with one letter lost, added or swapped
// with the next, or in a long name mistyped. Another first letter, or one other letter in
// a short name, mostly makes another word: "Fire" and "Wire", "lock" and "block", "rock" and "rack".
func isPlainSlip(name, other string) bool {
	const longName = 7
	a, b := []rune(names.Fold(name)), []rune(names.Fold(other))
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	length := len(b)
	a, b = a[shared:], b[shared:]
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	switch {
	case len(a) == 2 && len(b) == 2:
		return a[0] == b[1] && a[1] == b[0]
	case shared == 0:
		return false
	case len(a) == 1 && len(b) == 1:
		return length >= longName
	}
	return len(a)+len(b) == 1
}

// opposites are parts of names that are few letters apart, and come in pairs on purpose.
var opposites = [][2]string{
	{"min", "max"}, {"in", "out"}, {"on", "off"}, {"src", "dst"}, {"row", "col"}, {"inner", "outer"}, {"lower", "upper"},
	{"start", "stop"}, {"first", "last"}, {"north", "south"}, {"east", "west"}, {"enable", "disable"}, {"import", "export"},
	{"increase", "decrease"}, {"accel", "decel"}, {"lock", "unlock"}, {"load", "unload"}, {"spawn", "despawn"}, {"active", "inactive"},
}

func areOpposites(a, b string) bool {
	a, b = names.Fold(a), names.Fold(b)
	return slices.ContainsFunc(opposites, func(pair [2]string) bool {
		return replacesOnce(a, b, pair[0], pair[1]) || replacesOnce(b, a, pair[0], pair[1])
	})
}

// replacesOnce reports whether b is a with one part in the place of another.
func replacesOnce(a, b, old, part string) bool {
	for i := range len(a) {
		if rest, found := strings.CutPrefix(a[i:], old); found && b == a[:i]+part+rest {
			return true
		}
	}
	return false
}

// inSeries reports whether two names differ as people mean them to: "param1" and
// "param2", "tile" and "tileX", "u" and "v".
func inSeries(a, b string) bool {
	const shortest = 3
	return len(b) < shortest || stem(a) == stem(b)
}

var counter = regexp.MustCompile(`\d+|_?[XYZWUVxyz]$`)

func stem(name string) string { return counter.ReplaceAllString(name, "") }

// partsDiffer reports whether two dotted names only look alike for their shared
// start, as "text.bold" and "text.color" do.
func partsDiffer(a, b string) bool {
	i := strings.LastIndexByte(a, '.') + 1
	return i > 0 && strings.HasPrefix(b, a[:i]) && diag.Suggest(a[i:], slices.Values([]string{b[i:]})) == ""
}
