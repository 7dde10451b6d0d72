package diag

import (
	"fmt"
	"iter"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Comparing two names costs the product of their lengths. These bound the cost
// of one comparison, and of all that one suggestion makes.
const (
	longestTypo = 80
	mostWork    = 1 << 20
)

// Suggest returns the candidate that name is most likely a typo of, or "".
// Of equally close candidates the first in sort order wins.
func Suggest(name string, candidates iter.Seq[string]) string {
	typed := strings.ToLower(strings.TrimSpace(name))
	if len(typed) > longestTypo {
		return ""
	}
	length := utf8.RuneCountInString(typed)
	best, least := "", min(max(length/3, 1), 3, length-1)
	has, work := letters(typed), 0
	for c := range candidates {
		if gap := utf8.RuneCountInString(c) - length; c == name || gap > least || -gap > least {
			continue
		}
		lower := strings.ToLower(c)
		if bits.OnesCount64(has^letters(lower)) > 2*least {
			continue // a slip removes one letter and adds one, at most
		}
		if work += length * length; work > mostWork {
			break
		}
		d := distance(typed, lower)
		if d < least || d == least && (best == "" || c < best) {
			best, least = c, d
		}
	}
	return best
}

// letters returns a name's characters as a set, in which some share a bit.
func letters(name string) (set uint64) {
	for _, r := range name {
		set |= 1 << (r % 61)
	}
	return set
}

// DidYouMean returns `; did you mean "x"?` for the end of a message, or "" if
// [Suggest] finds nothing.
func DidYouMean(name string, candidates iter.Seq[string]) string {
	if s := Suggest(name, candidates); s != "" {
		return fmt.Sprintf("; did you mean %q?", s)
	}
	return ""
}

// distance is Levenshtein's, but two swapped neighbours count as one slip.
func distance(a, b string) int {
	if len(a) == len(b) {
		i := 0
		for i < len(a) && a[i] == b[i] {
			i++
		}
		if i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
			return 1
		}
	}
	return levenshtein.ComputeDistance(a, b)
}
