package inspector

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/level"
)

// pending is what a save would write. It makes its diffs when it is encoded, and
// so outside the game's frame.
type pending struct {
	changes   []level.FileChange
	unsaved   bool
	conflicts []conflict
	// obstacle is why a changed file can't be taken in, where there is nothing to settle.
	obstacle string
}

func (s *session) diff(none) (pending, error) {
	blueprint := s.level.Blueprint()
	changes, err := blueprint.Pending()
	p := pending{changes: changes, unsaved: blueprint.Unsaved()}
	clashes := slices.ContainsFunc(changes, func(c level.FileChange) bool { return c.Conflict && !c.Missing })
	// Files that merge may still not be taken in, which only a try shows.
	if trouble := s.reloads.trouble(); clashes || errors.Is(trouble, level.ErrUnsaved) && !errors.Is(trouble, fs.ErrNotExist) {
		for _, c := range s.openConflicts() {
			p.conflicts = append(p.conflicts, conflictOf(c))
		}
		if p.conflicts == nil {
			p.obstacle = messageOf(s.reloads.own)
		}
	}
	return p, err
}

func (p pending) MarshalJSON() ([]byte, error) {
	type file struct {
		Name     string `json:"name"`
		Diff     string `json:"diff"`
		Conflict bool   `json:"conflict,omitempty"`
		Missing  bool   `json:"missing,omitempty"`
	}
	files := []file{}
	for _, c := range p.changes {
		diff, err := unified(c)
		if err != nil {
			return nil, err
		}
		files = append(files, file{c.Name, diff, c.Conflict, c.Missing})
	}
	return json.Marshal(struct {
		Files     []file     `json:"files"`
		Seen      string     `json:"seen"`
		Unsaved   bool       `json:"unsaved,omitempty"`
		Conflicts []conflict `json:"conflicts,omitempty"`
		Obstacle  string     `json:"obstacle,omitempty"`
	}{files, p.digest(), p.unsaved, p.conflicts, p.obstacle})
}

func (p pending) digest() string {
	sum := sha256.New()
	for _, c := range p.changes {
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

type saveAnswer struct {
	status
	// Wrote is false if the files already were as the blueprint has them.
	Wrote bool `json:"wrote"`
}

func (s *session) save(r saveRequest) (saveAnswer, error) {
	blueprint := s.level.Blueprint()
	changes, err := blueprint.Pending()
	switch {
	case err != nil:
	case r.Seen == "":
		err = s.saveShared(blueprint.Save)
	case pending{changes: changes}.digest() != r.Seen:
		err = fmt.Errorf("the diff is no longer the one that was seen: %w", level.ErrChanged)
	default:
		err = s.saveShared(func() error { return blueprint.Overwrite(changes) })
	}
	if errors.Is(err, level.ErrChanged) || s.reloads.trouble() != nil {
		s.reloads.try() // so that the status says how things stand now
	}
	if err == nil && s.game != nil {
		s.game.spreadSave(s)
	}
	st, err := s.after(err)
	return saveAnswer{st, len(changes) > 0}, err
}

func (s *session) revert(none) (status, error) {
	err := s.level.Revert()
	if err == nil {
		s.reloads.note(nil)
		s.noteRevert()
	}
	return s.after(err)
}

type downloads struct {
	Files []download `json:"files"`
}

type download struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

// download gives the level's file and each other edited one, as a save would write them.
func (s *session) download(none) (downloads, error) {
	drafts, err := private.Level(s.level).Drafts()
	var answer downloads
	for _, d := range drafts {
		answer.Files = append(answer.Files, download{filepath.Base(d.Path), []byte(d.Edited)})
	}
	return answer, err
}
