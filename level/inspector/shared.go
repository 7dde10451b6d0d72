package inspector

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/internal/workshop"
	"github.com/propbag/propbag/level"
)

// sharedFiles are those that an edit of definitions has changed, and that all of a game's open levels
// must therefore see alike. Each level keeps its own unsaved copy of them, and before it answers a
// request it catches up with the level that was edited last. A save by any of them writes them all.
type sharedFiles struct {
	paths []string
	// leader is the session that was edited last, and version counts the edits.
	leader  *session
	version int
	edited  time.Time
	// rearranged has the last version in which objects may have come, gone or moved in a file.
	rearranged map[string]int
}

// catchUpDelay is the pause in editing after which the levels that no page asks for catch up too.
const catchUpDelay = 2 * time.Second

func (g *game) catchUp() {
	for _, s := range g.sessions() {
		s.catchUp()
	}
}

// share makes some files shared, with the unsaved edits that any level has in them.
func (s *session) share(paths []string) error {
	if s.game == nil {
		return nil
	}
	shared := &s.game.shared
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return slices.Contains(shared.paths, path) })
	if len(paths) == 0 {
		return nil
	}
	s.game.catchUp()
	for _, other := range s.game.unsaved() {
		if other == s {
			continue
		}
		if err := s.absorb(other, paths); err != nil {
			return err
		}
	}
	if shared.leader == nil {
		shared.version++
		shared.rearranged = map[string]int{}
		for _, other := range s.game.sessions() {
			other.caughtUp = shared.version
		}
	}
	shared.paths = append(shared.paths, paths...)
	s.noteRearranged(paths)
	s.lead()
	s.game.catchUp()
	return nil
}

// shareRewritten shares the files of a step, unless that has only the level's own. Such a step is like
// any edit of objects, and is not for another level to save or discard.
func (s *session) shareRewritten(paths []string) error {
	if s.game != nil && slices.Equal(paths, []string{workshop.PathOf(s.level)}) {
		return nil
	}
	return s.share(paths)
}

// shareAll shares each file that has unsaved edits, and returns their bytes by path.
func (s *session) shareAll() (map[string]string, error) {
	s.game.catchUp()
	var paths []string
	for _, other := range s.game.unsaved() {
		drafts, err := editedDrafts(other.level)
		if err != nil {
			return nil, err
		}
		for _, d := range drafts {
			paths = append(paths, d.Path)
		}
	}
	slices.Sort(paths)
	if err := s.share(slices.Compact(paths)); err != nil {
		return nil, err
	}
	drafts, err := editedDrafts(s.level)
	unsaved := map[string]string{}
	for _, d := range drafts {
		unsaved[d.Path] = d.Edited
	}
	return unsaved, err
}

func editedDrafts(lvl *level.Level) ([]fileset.Draft, error) {
	drafts, err := private.Level(lvl).Drafts()
	return slices.DeleteFunc(drafts, func(d fileset.Draft) bool { return d.Edited == d.Base }), err
}

// absorb merges into the level what another has unsaved in some files. It refuses a conflict.
func (s *session) absorb(other *session, paths []string) error {
	drafts, err := editedDrafts(other.level)
	if err != nil {
		return err
	}
	var changes []define.Change
	for _, d := range slices.DeleteFunc(drafts, func(d fileset.Draft) bool { return !slices.Contains(paths, d.Path) }) {
		own, err := s.host().Bytes(d.Path)
		if err != nil {
			return err
		}
		if own != d.Base && own != d.Edited {
			merged, err := level.Merge(d.Path, []byte(d.Base), []byte(own), []byte(d.Edited), level.Options{Classes: s.level.Classes()})
			if err != nil || len(merged.Conflicts) > 0 {
				return clash{s.game.tool.Name(d.Path), []string{s.file, other.file}}.refusal()
			}
		}
		changes = append(changes, define.Change{Path: d.Path, Before: d.Base, After: d.Edited})
	}
	return s.takeOver(changes, false)
}

func (s *session) takeOver(changes []define.Change, keepsObjects bool) error {
	if len(changes) == 0 {
		return nil
	}
	err := s.host().TakeOver(changes, keepsObjects)
	s.keeper.behind, s.labels = true, nil
	s.noticeClasses()
	return err
}

// lead follows an edit, which may have been in a shared file.
func (s *session) lead() { s.leadAfter(workshop.PathOf(s.level)) }

// spread follows a rewrite, and has the other levels take it in at once. Together with a later edit
// they could not pair their objects by place, and those of another class would lose their steps of undo.
func (s *session) spread() {
	if s.game != nil {
		s.leadAfter()
		s.game.catchUp()
	}
}

func (s *session) leadAfter(rearranged ...string) {
	if s.game == nil || len(s.game.shared.paths) == 0 || s.caughtUp != s.game.shared.version {
		return
	}
	shared := &s.game.shared
	s.noteRearranged(rearranged)
	shared.version++
	shared.leader, shared.edited, s.caughtUp = s, time.Now(), shared.version
}

// noteRearranged is for the version that is about to begin.
func (s *session) noteRearranged(paths []string) {
	for _, path := range paths {
		s.game.shared.rearranged[path] = s.game.shared.version + 1
	}
}

// noteRevert tells the other levels that any shared file may have lost or regained objects.
func (s *session) noteRevert() {
	if s.game != nil {
		s.noteRearranged(s.game.shared.paths)
	}
}

// catchUp gives the level the leader's copies of the shared files. If it can't take them, it keeps its
// own until the next edit, and a save merges the two.
func (s *session) catchUp() {
	if s.game == nil {
		return
	}
	shared := &s.game.shared
	if len(shared.paths) == 0 || s.caughtUp == shared.version || s.failedAt == shared.version {
		return
	}
	if err := s.copyFrom(shared.leader); err != nil {
		s.caughtUp, s.failedAt = 0, shared.version
		s.game.tool.Report(fmt.Errorf("%s can't follow the unsaved definitions: %s", diag.Printable(s.file), err.Error()))
		return
	}
	s.caughtUp = shared.version
}

func (s *session) copyFrom(leader *session) error {
	shared := &s.game.shared
	s.reloads.try() // so that the two differ only by edits
	leader.reloads.try()
	if err := cmp.Or(s.reloads.own, leader.reloads.own); err != nil {
		return err
	}
	if s.caughtUp == 0 && s.level.Blueprint().Unsaved() { // it has edits that the leader has never seen
		if err := leader.absorb(s, shared.paths); err != nil {
			return err
		}
		leader.lead()
	}
	var changes []define.Change
	keepsObjects := true
	for _, path := range shared.paths {
		own, err := s.host().Bytes(path)
		latest, errLatest := leader.host().Bytes(path)
		if err = cmp.Or(err, errLatest); err != nil {
			return err
		}
		if own == latest {
			continue
		}
		changes = append(changes, define.Change{Path: path, Before: own, After: latest})
		if f := s.host().Loader().Files().Get(path); f != nil && f.Document() != nil && shared.rearranged[path] > s.caughtUp {
			keepsObjects = false
		}
	}
	return s.takeOver(changes, keepsObjects)
}

// saveShared runs a save of the level. All others catch up first, so that what it writes is what they have.
func (s *session) saveShared(save func() error) error {
	if s.game == nil {
		return save()
	}
	s.game.catchUp()
	err := save()
	if shared := &s.game.shared; err == nil && s.caughtUp == shared.version {
		shared.paths, shared.leader = nil, nil
	}
	return err
}
