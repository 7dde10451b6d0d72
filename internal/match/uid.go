package match

import (
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/propbag/propbag/classdef"
)

// NewUID returns a random uid: a letter and nine letters or digits, so that two among a
// million objects are equal in about one level in five thousand. It is a number of ten
// digits instead if a declaration wants that, or if another uid of the file is one.
func NewUID(declared *classdef.Property, other string) string {
	const letters, length = "abcdefghijklmnopqrstuvwxyz", 10
	uid := []byte{letters[rand.IntN(len(letters))]}
	for len(uid) < length {
		uid = strconv.AppendInt(uid, rand.Int64N(36), 36)
	}
	if otherIsNumber := other != "" && strings.Trim(other, "0123456789") == ""; otherIsNumber || declared.Check(string(uid)) != nil {
		const least, limit = 1_000_000_000, 1<<31 - 1
		return strconv.Itoa(least + rand.IntN(limit-least))
	}
	return string(uid)
}
