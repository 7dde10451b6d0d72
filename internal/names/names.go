// Package names holds the rule for looking names up: an exact match wins, then
// the only match that ignores letter case and surrounding space.
package names

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// Fold returns the form in which two spellings of a name are equal.
func Fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// Alike reports whether a and b differ at most in case and surrounding space.
func Alike(a, b string) bool {
	if a == b {
		return true
	}
	a, b = strings.TrimSpace(a), strings.TrimSpace(b)
	for a != "" && b != "" && a[0] < utf8.RuneSelf && b[0] < utf8.RuneSelf { // folding would allocate
		if lower(a[0]) != lower(b[0]) {
			return false
		}
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" {
		return a == b
	}
	return strings.ToLower(a) == strings.ToLower(b) //nolint:staticcheck // EqualFold is another rule than Fold's
}

func lower(c byte) byte {
	if c >= 'A' && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// Match returns the candidate that name stands for.
func Match(name string, candidates iter.Seq[string]) (string, bool) {
	folded, found, count := Fold(name), "", 0
	for c := range candidates {
		if c == name {
			return c, true
		}
		if Fold(c) == folded && (count == 0 || c != found) {
			found = c
			count++
		}
	}
	if count != 1 {
		return "", false
	}
	return found, true
}

// Index finds values by name in constant time. The zero value is empty.
type Index[T any] struct {
	exact  map[string]T
	folded map[string][]string
}

// Put adds a value, or replaces the one of exactly that name.
func (x *Index[T]) Put(name string, value T) {
	if x.exact == nil {
		x.exact, x.folded = map[string]T{}, map[string][]string{}
	}
	if _, known := x.exact[name]; !known {
		x.folded[Fold(name)] = append(x.folded[Fold(name)], name)
	}
	x.exact[name] = value
}

// Exact returns the value of exactly that name.
func (x *Index[T]) Exact(name string) (T, bool) {
	value, ok := x.exact[name]
	return value, ok
}

// Get returns the value that name stands for.
func (x *Index[T]) Get(name string) (T, bool) {
	value, ok := x.exact[name]
	if !ok {
		if alike := x.folded[Fold(name)]; len(alike) == 1 {
			return x.exact[alike[0]], true
		}
	}
	return value, ok
}

// Len returns the number of names.
func (x *Index[T]) Len() int { return len(x.exact) }
