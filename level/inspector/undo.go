package inspector

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/level"
)

// replayed is the status after an undo or a redo, with the edit that it was of.
type replayed struct {
	status
	Edit string `json:"edit"`
	// Objects has the ids of those that the edit is about, and that are in the level now.
	Objects []int `json:"objects,omitempty"`
}

func (s *session) undo(none) (replayed, error) {
	step, _ := s.host().Next()
	if err := s.shareRewritten(step.Paths); err != nil {
		return replayed{}, err
	}
	changes, _ := private.Level(s.level).NextChanges()
	words, _ := s.nextSteps()
	return s.replay(step, changes, direction{"undo", s.level.Blueprint().Undo, s.level.Blueprint().Redo, step.Replans || len(step.Paths) > 1}, words)
}

func (s *session) redo(none) (replayed, error) {
	_, step := s.host().Next()
	if err := s.shareRewritten(step.Paths); err != nil {
		return replayed{}, err
	}
	_, changes := private.Level(s.level).NextChanges()
	_, words := s.nextSteps()
	return s.replay(step, changes, direction{"redo", s.level.Blueprint().Redo, s.level.Blueprint().Undo, step.Replans || len(step.Paths) > 1}, words)
}

// direction is undo or redo.
type direction struct {
	verb        string
	forth, back func() bool
	// spansFiles is true if the step at hand may rewrite several.
	spansFiles bool
}

var errNoStep = errors.New("there is nothing")

// take makes the next step in a direction.
func (s *session) take(d direction) error {
	s.replanned = nil
	if d.spansFiles && s.game != nil {
		s.game.catchUp()
		defer s.spread()
	}
	if !d.forth() {
		return cmp.Or(s.host().ReplayError(), errNoStep)
	}
	if s.replanned != nil {
		s.game.noteRename(*s.replanned)
	}
	return nil
}

func (s *session) replay(step define.Step, changes []level.Change, d direction, words string) (replayed, error) {
	renames := s.renamesSince(step, changes)
	changes = mainChanges(changes)
	answer := replayed{Edit: words}
	loader := s.host().Loader()
	if err := s.takeBefore(renames, d); errors.Is(err, errNoStep) {
		return replayed{}, fmt.Errorf("%w to %s", err, d.verb)
	} else if err != nil {
		return replayed{}, fmt.Errorf("can't %s “%s”, since the files have changed: %w", d.verb, words, err)
	}
	if loader != s.host().Loader() {
		s.noticeClasses()
	}
	for _, c := range changes {
		if s.mirror.present(c.Object) {
			answer.Objects = append(answer.Objects, s.mirror.idOf(c.Object))
		}
	}
	s.gesture = gesture{}
	var err error
	answer.status, err = s.after(nil)
	return answer, err
}

// stepLabels is the words for the next undo and redo, and the history that they are of.
type stepLabels struct {
	undo, redo     int
	undoes, redoes string
}

// nextSteps keeps the words while the history stays, since a step may be of many objects.
func (s *session) nextSteps() (undoes, redoes string) {
	if undo, redo := s.level.Blueprint().History(); s.labels == nil || s.labels.undo != undo || s.labels.redo != redo {
		done, undone := private.Level(s.level).NextChanges()
		undoes, redoes := s.host().Next()
		s.labels = &stepLabels{undo, redo, cmp.Or(undoes.Label, describeEdit(mainChanges(done))), cmp.Or(redoes.Label, describeEdit(mainChanges(undone)))}
	}
	return s.labels.undoes, s.labels.redoes
}

// mainChanges leaves out the values that an edit has set in passing, as when it mends
// references after a move or a rename.
func mainChanges(changes []level.Change) []level.Change {
	for _, isMain := range []func(level.Change) bool{
		func(c level.Change) bool { return c.Kind != level.Changed },
		func(c level.Change) bool { return slices.Contains(c.Properties, "name") },
	} {
		if slices.ContainsFunc(changes, isMain) {
			return slices.DeleteFunc(changes, func(c level.Change) bool { return !isMain(c) })
		}
	}
	return changes
}

// describeEdit returns words such as "set density of crate1".
func describeEdit(changes []level.Change) string {
	if len(changes) == 0 {
		return ""
	}
	first := changes[0]
	objects := fmt.Sprintf("%d objects", len(changes))
	if len(changes) == 1 {
		objects = labelOf(first.Object)
	}
	if first.Kind == level.Changed {
		return fmt.Sprintf("set %.60s of %.60s", strings.Join(first.Properties, ", "), objects)
	}
	verb := map[level.ChangeKind]string{level.Added: "add", level.Removed: "remove", level.Moved: "move"}[first.Kind]
	return fmt.Sprintf("%s %.60s", verb, objects)
}

var uuid = regexp.MustCompile(`(?i)^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$`)

// labelOf calls an object what the page's tree does. A UUID, as LDtk's names are, tells a person nothing.
func labelOf(o level.Object) string {
	name, class := o.Properties().String("name"), o.Properties().Class().Name()
	if uuid.MatchString(name) {
		return class + " " + name[:8]
	}
	return cmp.Or(name, class)
}
