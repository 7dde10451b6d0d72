package merge

import (
	"cmp"
	"strings"

	"github.com/propbag/propbag/internal/textfile"
)

// stored is three versions of a file, as they are stored and as text.
type stored struct {
	name  string
	limit int64
	raw   [3]string
	forms [3]textfile.Form
	// texts have "\n" for each line end, unless a version mixes kinds of them.
	texts    [3]string
	lineEnds [3]string
}

// decode returns the versions' texts, and for each the error that keeps it from having one.
func decode(name string, raw [3]string, limit int64) (*stored, [3]error) {
	s := &stored{name: name, limit: limit, raw: raw}
	var problems [3]error
	areUniform := true
	for side := range raw {
		f, err := textfile.Decode(name, raw[side], limit)
		if err != nil {
			problems[side] = err
			continue
		}
		s.texts[side], s.forms[side] = f.Text, f.Form
		end, isUniform := lineEndOf(f.Text)
		s.lineEnds[side], areUniform = end, areUniform && isUniform
	}
	if !areUniform {
		s.lineEnds = [3]string{}
	}
	for side, end := range s.lineEnds {
		if end != "" {
			s.texts[side] = strings.ReplaceAll(s.texts[side], end, "\n")
		}
	}
	return s, problems
}

// lineEndOf returns the one kind of line end that a text has, or "" if it has none.
func lineEndOf(text string) (end string, isUniform bool) {
	feeds, returns := strings.Count(text, "\n"), strings.Count(text, "\r")
	switch {
	case feeds+returns == 0:
		return "", true
	case returns == 0:
		return "\n", true
	case feeds == 0:
		return "\r", true
	}
	return "\r\n", feeds == returns && strings.Count(text, "\r\n") == feeds
}

// encode stores a merged text as ours is stored, unless only theirs has changed that.
func (s *stored) encode(text string) (string, error) {
	endSide, _ := pick(s.lineEnds[Base], s.lineEnds[Ours], s.lineEnds[Theirs])
	end := cmp.Or(s.lineEnds[endSide], s.lineEnds[endSide.other()], "\n")
	side, _ := pickBy(s.forms[Base], s.forms[Ours], s.forms[Theirs], textfile.Form.IsLike)
	if s.raw[Base] == "" {
		side, end = Ours, cmp.Or(s.lineEnds[Ours], end)
	}
	if text == s.texts[side] && end == s.lineEnds[side] {
		return s.raw[side], nil
	}
	text = strings.ReplaceAll(text, "\n", end)
	raw, err := s.forms[side].Encode(text)
	if err == nil {
		return raw, nil
	}
	// The other side may have a character that this side's encoding lacks.
	if raw, otherErr := s.forms[side.other()].Encode(text); otherErr == nil {
		if f, otherErr := textfile.Decode(s.name, raw, s.limit); otherErr == nil && f.Text == text {
			return raw, nil
		}
	}
	return "", err
}
