package tiled

import (
	"sync"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/level"
)

// writer edits and saves one decoded file.
//
// A save compares the level's elements with those that were decoded, and makes each
// difference in a copy of the file's nodes. Then it reads each changed node back, and
// refuses one that Tiled would take for something else. Last, the nodes that differ are
// written over their own bytes. An edit is vetted by all but that last step.
type writer struct {
	src  *level.Source
	root *level.Element

	mu sync.Mutex
	// decoded has the elements by their positions. It and survey are made at the first edit.
	decoded map[diag.Position]*level.Element
	survey  *survey
	// next has the id of each sort that the next new thing gets.
	next map[string]uint32
	// pushedInto has the paths of the templates whose text a push may have changed.
	pushedInto map[string]bool
}

// makeWritable lets a document be edited and saved.
func makeWritable(doc *level.Document, src *level.Source) {
	w := &writer{src: src, root: doc.Root, next: map[string]uint32{}, pushedInto: map[string]bool{}}
	*private.Document(doc) = private.DocumentHooks{
		Vet: w.vet, Complete: w.complete, Rewrite: w.rewrite, Push: w.push,
		Key: w.key, RefersByKey: w.refersByID, Rereads: sourceAttributes,
	}
	doc.BuiltinProperties = append(doc.BuiltinProperties, spawnAttributes...)
}

// prepare makes sure of the survey, and reads again if a template has changed.
func (w *writer) prepare() error {
	if w.decoded == nil {
		w.decoded = map[diag.Position]*level.Element{}
		w.index(w.root)
	}
	if w.survey != nil && !w.templatesChanged() {
		return nil
	}
	s, err := newSurvey(w.src)
	if err == nil {
		w.survey = s
	}
	return err
}

func (w *writer) index(e *level.Element) {
	w.decoded[e.Pos] = e
	for _, child := range e.Children {
		w.index(child)
	}
}

func (w *writer) templatesChanged() bool {
	for path := range w.pushedInto {
		now, err := w.src.Open(path)
		if was := w.survey.opened[path]; err == nil && was != nil && was.Text != now.Text {
			return true
		}
	}
	return false
}

func (w *writer) vet(root *level.Element) error {
	if root == w.root {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	_, err := w.revise(root)
	return err
}

func (w *writer) rewrite(root *level.Element) (map[string]string, error) {
	if root == w.root {
		return nil, nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	top, err := w.revise(root)
	if err != nil {
		return nil, err
	}
	text, err := w.survey.write(top)
	if err != nil {
		return nil, err
	}
	return map[string]string{w.src.Name: text}, nil
}
