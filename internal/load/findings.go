package load

import (
	"errors"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// findings is what a load has found amiss in its files.
type findings struct {
	// pending and cause belong to the load, or the reading of a prefab, that is under way.
	pending report.Collector
	cause   error
	// kept has the warnings and notes of all that succeeded.
	kept diag.List
	// subjects says what some of those are about.
	subjects map[diag.Diagnostic]subject
}

// subject is the object, or the value of one, that a diagnostic is about. Once that
// is gone, so is the diagnostic. The zero value is something that no edit can mend.
type subject struct {
	node *tree.Node
	// If onValue is set, the subject is the override of a slot. If onText is set too,
	// it is that override only while it has that text.
	onValue, onText bool
	slot            store.Slot
	text            string
	// recheck, if set, alone says whether the subject is still there.
	recheck func() bool
}

func theObject(n *tree.Node) subject { return subject{node: n} }

func theValue(n *tree.Node, slot store.Slot) subject {
	return subject{node: n, onValue: true, slot: slot}
}

func theText(n *tree.Node, slot store.Slot, text string) subject {
	return subject{node: n, onValue: true, onText: true, slot: slot, text: text}
}

// isThere is false once an edit has removed the object, or an edit or play has
// changed the value.
func (s subject) isThere(t *tree.Tree) bool {
	if s.recheck != nil {
		return s.recheck()
	}
	if s.node == nil {
		return true
	}
	has := func(state tree.State) bool {
		r := t.Record(s.node, state)
		if s.onText {
			text, _ := r.Stored(s.slot)
			return text == s.text
		}
		return r.Own(s.slot).State == store.Present
	}
	return tree.Blueprint.Has(s.node) && (!s.onValue || has(tree.Blueprint) && has(tree.Current))
}

func newFindings(strict bool) findings {
	return findings{pending: report.Collector{Strict: strict}, subjects: map[diag.Diagnostic]subject{}}
}

// fail adds an error, about a file unless it has places of its own.
func (f *findings) fail(file string, err error) {
	if e, ok := errors.AsType[fileset.ReadError](err); ok {
		f.cause = e.Cause
	}
	f.pending.AddError(file, err)
}

// hasFatal reports whether there is an error that is more than a strict load's warning.
func (f *findings) hasFatal() bool {
	fatal := []diag.Code{diag.Syntax, diag.Encoding, diag.Unreadable, diag.Limit, diag.Cycle, diag.BadDeclaration, diag.UnknownClass}
	return slices.ContainsFunc(f.pending.List(), func(d diag.Diagnostic) bool {
		return d.Severity == diag.Error && slices.Contains(fatal, d.Code)
	})
}

// conclude keeps and returns what is pending. If that has an error, it keeps nothing,
// and the error is the whole list.
func (f *findings) conclude() (diag.List, error) {
	list, cause := f.pending.List(), f.cause
	f.pending, f.cause = report.Collector{Strict: f.pending.Strict}, nil
	if cause != nil {
		return nil, fileset.ReadError{List: list, Cause: cause}
	}
	if err := list.Err(); err != nil {
		return nil, err
	}
	f.kept = append(f.kept, list...)
	return list, nil
}

// drop forgets some of what was kept.
func (f *findings) drop(gone func(diag.Diagnostic) bool) {
	f.kept = slices.DeleteFunc(slices.Clone(f.kept), func(d diag.Diagnostic) bool {
		if !gone(d) {
			return false
		}
		delete(f.subjects, d)
		return true
	})
}

// Warnings returns the warnings and notes about the files, less those that have
// been mended since.
func (ld *Loader) Warnings() diag.List {
	var list diag.List
	for _, d := range ld.findings.kept {
		if ld.findings.subjects[d].isThere(ld.tree) {
			list = append(list, d)
		}
	}
	ld.files.Relocate(list)
	return list
}
