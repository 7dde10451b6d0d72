package inspector

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/propbag/propbag/level"
)

// pending is what a save would write. It makes its diffs when it is encoded, and
// so outside the game's frame.
type pending []level.FileChange

func (s *session) diff(none) (pending, error) { return s.level.Blueprint().Pending() }

func (p pending) MarshalJSON() ([]byte, error) {
	type file struct {
		Name     string `json:"name"`
		Diff     string `json:"diff"`
		Conflict bool   `json:"conflict,omitempty"`
	}
	files := []file{}
	for _, c := range p {
		diff, err := unified(c)
		if err != nil {
			return nil, err
		}
		files = append(files, file{c.Name, diff, c.Conflict})
	}
	return json.Marshal(struct {
		Files []file `json:"files"`
		Seen  string `json:"seen"`
	}{files, p.digest()})
}

func (p pending) digest() string {
	sum := sha256.New()
	for _, c := range p {
		for _, text := range []string{c.Name, c.Before, c.After} {
			sum.Write(fmt.Appendf(nil, "%d:%s", len(text), text))
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}

func unified(c level.FileChange) (string, error) {
	before, after := withLineFeeds(c.Before), withLineFeeds(c.After)
	edits := udiff.Lines(before, after)
	// Past a hundred differences udiff calls all between them changed. An edit of
	// many objects' values keeps the number of lines, and compares line by line.
	if paired, ok := pairedLines(before, after); ok && extent(paired) < extent(edits) {
		edits = paired
	}
	return udiff.ToUnified(c.Name, c.Name, before, edits, udiff.DefaultContextLines)
}

// withLineFeeds gives lines to a text whose line ends are lone carriage returns.
func withLineFeeds(text string) string {
	if strings.Contains(text, "\n") {
		return text
	}
	return strings.ReplaceAll(text, "\r", "\n")
}

func pairedLines(before, after string) (edits []udiff.Edit, ok bool) {
	was, is := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	if len(was) != len(is) {
		return nil, false
	}
	at := 0
	for i, line := range was {
		if line != is[i] {
			edits = append(edits, udiff.Edit{Start: at, End: at + len(line), New: is[i]})
		}
		at += len(line)
	}
	return edits, true
}

func extent(edits []udiff.Edit) (size int) {
	for _, e := range edits {
		size += e.End - e.Start + len(e.New)
	}
	return size
}

type saveRequest struct {
	// Seen is from the diff that the user has read. It permits overwriting that.
	Seen string `json:"seen"`
}

func (s *session) save(r saveRequest) (status, error) {
	if r.Seen == "" {
		return s.after(s.level.Blueprint().Save())
	}
	changes, err := s.diff(none{})
	if err != nil {
		return status{}, err
	} else if changes.digest() != r.Seen {
		return status{}, fmt.Errorf("the diff is no longer the one that was seen: %w", level.ErrChanged)
	}
	return s.after(s.level.Blueprint().Overwrite(changes))
}

func (s *session) revert(none) (status, error) { return s.after(s.level.Revert()) }
