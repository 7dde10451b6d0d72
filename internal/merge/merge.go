// Package merge joins the changes that two people have made to one file. The file has three
// versions: ours, theirs, and the base that both started from.
//
// A [Format] splits each version into nodes that keep their original bytes. Objects are paired
// across the versions by package match, and values by their keys. Each object or value is then
// taken from the side that has changed it. What neither side has changed keeps our bytes.
//
// Each conflict can be settled for ours or for theirs, and the result can be written for any
// combination of those choices. To mark conflicts for git, it is written once with all of them
// settled for ours and once for theirs, and the markers go around the lines that differ. So the
// file is valid whichever side is kept.
//
// A file that can't be split into nodes, or whose merged text can't be read, is merged by lines.
package merge

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
)

// Input is the file to merge.
type Input struct {
	Context
	// Raw has the bytes of each version by [Side]. An empty base says that both sides have added the file.
	Raw [3]string
	// Identify returns how a text is merged, or nil for by lines, and a function that
	// reads a text of that kind, or nil if the kind is unknown.
	Identify func(texts [3]string) (Format, func(text string) error)
}

// Merge is a file's merge, with its conflicts open.
type Merge struct {
	// Notes say where it has fallen back on lines, and what else a user should know.
	Notes []string

	context Context
	stored  *stored
	format  Format
	read    func(text string) error
	// unreadable has why each version can't be read, or nil.
	unreadable [3]error

	conflicts conflicts
	// write returns the text under some answers.
	write func(*judge) (string, error)
	// clean is the result if there is no conflict.
	clean string
	// isRaw is true if a version is no text, so that write returns bytes.
	isRaw bool
}

// New merges a file.
func New(in Input) *Merge {
	m := &Merge{context: in.Context}
	var asking sync.Mutex
	m.context.Class = func(name string) *classdef.Class {
		asking.Lock()
		defer asking.Unlock()
		return in.Class(name)
	}
	m.stored, m.unreadable = decode(in.Name, in.Raw, in.Bytes)
	if m.unreadable[Ours] != nil || m.unreadable[Theirs] != nil {
		m.mergeBytes()
		return m
	}
	m.format, m.read = in.Identify(m.stored.texts)
	reason := m.mergeStructure()
	if reason == nil && m.conflicts.areOnlyDoubts() {
		byLines := *m
		if byLines.mergeLines(); len(byLines.conflicts.list) == 0 {
			*m = byLines
			m.Notes = append(m.Notes, "merged by lines, since some objects can't be told apart")
		}
	}
	if reason != nil {
		m.Notes = []string{"merged by lines, since " + reason.Error()}
		m.mergeLines()
	}
	return m
}

// Conflicts returns the conflicts, whose order is that of the choices.
func (m *Merge) Conflicts() []Conflict { return m.conflicts.list }

// Bytes returns the merged file. A conflict without a choice gets markers of that size.
func (m *Merge) Bytes(choices []Side, markerSize int) (string, error) {
	if len(m.conflicts.list) == 0 {
		return m.finish(m.clean)
	}
	ours := &judge{conflicts: &m.conflicts, choices: choices, otherwise: Ours}
	text, err := m.write(ours)
	switch {
	case err != nil:
		return "", err
	case ours.undecided && !m.isRaw:
		theirs, err := m.write(&judge{conflicts: &m.conflicts, choices: choices, otherwise: Theirs})
		if err != nil {
			return "", err
		}
		return m.finish(withMarkers(text, theirs, markerSize))
	case !ours.undecided && !m.isRaw:
		if err := m.refuseUnreadable(text); err != nil {
			return "", err
		}
	}
	return m.finish(text)
}

func (m *Merge) finish(text string) (string, error) {
	if m.isRaw {
		return text, nil
	}
	return m.stored.encode(text)
}

// try finds the conflicts of a way to write the result, by writing it under both answers.
func (m *Merge) try(write func(*judge) (string, error)) error {
	m.conflicts, m.write = conflicts{}, write
	text, err := write(&judge{conflicts: &m.conflicts, otherwise: Ours})
	if err == nil && len(m.conflicts.list) > 0 {
		_, err = write(&judge{conflicts: &m.conflicts, otherwise: Theirs})
	}
	m.clean = text
	return err
}

// mergeStructure returns the reason if the file must be merged by lines instead.
func (m *Merge) mergeStructure() error {
	texts := m.stored.texts
	outlines, err := m.outlines(texts)
	if err != nil {
		return err
	}
	if side, sure := Pick(texts[Base], texts[Ours], texts[Theirs]); sure {
		return m.try(func(*judge) (string, error) { return texts[side], nil })
	}
	aligned := Aligned{Texts: texts}
	if numbering, ok := m.format.(Numbering); ok {
		aligned, err = numbering.Align(texts, m.context)
	}
	if err == nil && aligned.Texts != texts {
		outlines, err = m.outlines(aligned.Texts)
	}
	if err != nil {
		return err
	}
	m.Notes = aligned.Notes
	var files [3]*Node
	for side, o := range outlines {
		if o != nil {
			files[side] = o.File
		}
	}
	s := newStructure(files, outlines[Ours].Syntax)
	return m.try(func(j *judge) (string, error) {
		text, weight, err := s.render(j)
		if err != nil {
			return "", err
		}
		misread := make(chan error, 1)
		go func(text string) { misread <- m.readBack(text, weight) }(text)
		if aligned.Finish != nil {
			text, err = aligned.Finish(text, func(c Conflict) Side {
				return j.settle(question{part: c.Object + "\n" + c.Property}, func() Conflict { return c })
			})
		}
		if err == nil {
			err = m.refuseUnreadable(text)
		}
		return text, cmp.Or(<-misread, err)
	})
}

var errEmpty = errors.New("the file is empty")

// outlines takes the versions apart. That of an empty base is nil.
func (m *Merge) outlines(texts [3]string) (outlines [3]*Outline, reason error) {
	switch {
	case m.format == nil && m.read == nil:
		return outlines, errors.New("the file is in no format that is known")
	case m.format == nil:
		return outlines, errors.New("its format can't be merged in any other way")
	}
	var readers sync.WaitGroup
	for side, text := range texts {
		isEmpty := strings.TrimSpace(text) == ""
		switch {
		case m.unreadable[side] != nil, isEmpty && Side(side) == Base:
		case isEmpty:
			m.unreadable[side] = errEmpty
		default:
			readers.Go(func() { outlines[side], m.unreadable[side] = m.format.Outline(text, m.context) })
		}
	}
	readers.Wait()
	for _, side := range [...]Side{Ours, Theirs, Base} {
		if err := m.unreadable[side]; err != nil {
			return outlines, fmt.Errorf("%v can't be read: %s", side, brief(err))
		}
	}
	return outlines, nil
}

// brief words the first of a reader's errors, without the file's name.
func brief(err error) string {
	list, isList := errors.AsType[diag.List](err)
	if !isList {
		return err.Error()
	}
	for _, d := range list {
		if d.Severity == diag.Error && d.Pos.Line > 0 {
			return fmt.Sprintf("line %d: %s", d.Pos.Line, d.Message)
		} else if d.Severity == diag.Error {
			return d.Message
		}
	}
	return err.Error()
}

// readBack checks that a merged text has the structure that was meant.
func (m *Merge) readBack(text string, weight int) error {
	o, err := m.format.Outline(text, m.context)
	if err != nil {
		return fmt.Errorf("the result would not read back: %s", brief(err))
	}
	if weightOf(o.File, 0) != weight {
		return errors.New("the result would read back with another structure")
	}
	return nil
}

// readError returns why a text can't be read, or nil.
func (m *Merge) readError(text string) error {
	if strings.TrimSpace(text) == "" {
		return errEmpty
	}
	if m.read == nil {
		return nil
	}
	return m.read(text)
}

// refuseUnreadable returns an error if a result can't be read, although ours can.
func (m *Merge) refuseUnreadable(text string) error {
	if err := m.readError(text); err != nil && m.readError(m.stored.texts[Ours]) == nil {
		return fmt.Errorf("the result would not read back: %s", brief(err))
	}
	return nil
}

// mergeLines merges as git does, but takes no result for clean that can't be read.
func (m *Merge) mergeLines() {
	texts := m.stored.texts
	_ = m.try(func(j *judge) (string, error) { // this way of writing can't fail
		return mergeLines(texts, func(line int, lines [3]*string) Side {
			where := "line " + strconv.Itoa(line)
			return j.settle(question{part: where}, func() Conflict { return Conflict{Object: where, Cause: ChangedTwoWays, Values: lines} })
		}), nil
	})
	byLines := m.clean
	err := m.readError(byLines)
	isNeverRead := func() bool {
		return m.readError(texts[Base]) != nil && m.readError(texts[Ours]) != nil && m.readError(texts[Theirs]) != nil
	}
	if len(m.conflicts.list) > 0 || err == nil || isNeverRead() {
		return
	}
	m.chooseFile("the merged lines can't be read: "+brief(err), func(side Side) string {
		if m.readError(texts[side]) == nil {
			return texts[side]
		}
		return byLines
	})
}

// mergeBytes is for a file of which a side is no text, such as a damaged gzip file.
func (m *Merge) mergeBytes() {
	m.isRaw = true
	raw, damaged := m.stored.raw, Ours
	if m.unreadable[Ours] == nil {
		damaged = Theirs
	}
	m.chooseFile(fmt.Sprintf("%v can't be read: %s", damaged, brief(cmp.Or(m.unreadable[Ours], m.unreadable[Theirs]))), func(side Side) string { return raw[side] })
}

// chooseFile makes the whole file one conflict.
func (m *Merge) chooseFile(cause string, version func(Side) string) {
	_ = m.try(func(j *judge) (string, error) { // this way of writing can't fail
		side := j.settle(question{kind: ofFile}, func() Conflict { return Conflict{Cause: cause} })
		if m.isRaw && side == Theirs && !j.undecided && m.unreadable[Theirs] != nil {
			return "", errors.New(cause)
		}
		return version(side), nil
	})
}
