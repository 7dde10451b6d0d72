package diff

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"io"
	"os"
	"slices"

	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/level"
)

// Unread is a file that differs between two folders, and is no level, templates file
// or class file.
type Unread struct {
	File string `json:"file"`
	Kind Kind   `json:"change"`
}

// MayBeData reports whether the file is named as one that a game's values could be in.
func (u Unread) MayBeData() bool { return level.FormatFor("./"+u.File) != nil }

// unread returns those of some pairs of files that differ. A side that lacks the
// file has no path.
func (c *comparer) unread(pairs [][2]string) []Unread {
	found := game.Map(c.project, pairs, func(pair [2]string) Unread {
		u := Unread{File: cmp.Or(pair[1], pair[0])}
		switch {
		case pair[0] == "":
			u.Kind = Added
		case pair[1] == "":
			u.Kind = Removed
		case sameBytes(pair[0], pair[1]):
			return Unread{}
		default:
			u.Kind = Changed
		}
		return u
	})
	return slices.DeleteFunc(found, func(u Unread) bool { return u.File == "" })
}

// sameBytes is false if either file can't be read, since nothing then says that they agree.
func sameBytes(a, b string) bool {
	left, errLeft := digest(a)
	right, errRight := digest(b)
	return errLeft == nil && errRight == nil && bytes.Equal(left, right)
}

func digest(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return hash.Sum(nil), err
}
