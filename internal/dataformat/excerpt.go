package dataformat

import (
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/level"
)

// excerpt is a small file made of one object of a large one. It shows some of the objects
// below that, and has one stand-in for each run of others. The writer changes it as it does
// any file, and what it has written between the stand-ins is spliced into the large one.
type excerpt struct {
	*pieces
	top   int
	shown map[int]bool
	// whole is the part of the file that the text stands for.
	whole datatree.Span
	text  string
	// offsets has where each object or stand-in starts in the text, by the index of its first object.
	offsets  map[int]int
	standIns []standIn

	// While the text is made, out has it up to the file's offset copied.
	out    strings.Builder
	copied int
}

type standIn struct {
	// own is in the excerpt, and hidden in the file.
	own, hidden datatree.Span
}

const standInClass = "hidden"

func (p *pieces) excerpt(top int, shown map[int]bool) *excerpt {
	e := &excerpt{pieces: p, top: top, shown: shown, whole: p.span(top), offsets: map[int]int{}}
	if top == 0 {
		e.whole = datatree.Span{End: len(p.src.Text)}
	}
	e.copied = e.whole.Start
	if e.isWrapped() {
		e.out.WriteString("[")
	}
	e.show(top)
	e.copyUpTo(e.whole.End)
	if e.isWrapped() {
		e.out.WriteString("]")
	}
	e.text = e.out.String()
	return e
}

// isWrapped reports whether the top object needs a list around it to be a file.
func (e *excerpt) isWrapped() bool { return e.dialect.MapEditor && e.top > 0 }

func (e *excerpt) copyUpTo(offset int) {
	e.out.WriteString(e.src.Text[e.copied:offset])
	e.copied = offset
}

func (e *excerpt) show(i int) {
	e.offsets[i] = e.out.Len() + e.span(i).Start - e.copied
	for children := e.childrenOf(i); len(children) > 0; {
		run := 0
		for run < len(children) && !e.shown[children[run]] {
			run++
		}
		if run > 0 {
			e.hide(children[0], children[run-1])
		} else {
			e.show(children[0])
		}
		children = children[max(run, 1):]
	}
}

// hide writes the stand-in for a run of siblings. It has a line end if they have one,
// since the writer goes by that.
func (e *excerpt) hide(first, last int) {
	hidden := datatree.Span{Start: e.span(first).Start, End: e.span(last).End}
	e.copyUpTo(hidden.Start)
	start := e.out.Len()
	e.out.WriteString(`{"` + e.dialect.classKey() + `":"` + standInClass + `"`)
	if text := e.src.Text[hidden.Start:hidden.End]; strings.Contains(text, "\n") || strings.Contains(text, "\r") {
		e.out.WriteString(datatree.Newline(text))
	}
	e.out.WriteString("}")
	e.offsets[first], e.copied = start, hidden.End
	e.standIns = append(e.standIns, standIn{datatree.Span{Start: start, End: e.out.Len()}, hidden})
}

// rewrite appends the patches for the changes to the objects that are shown.
func (e *excerpt) rewrite(patches []splice.Patch) ([]splice.Patch, bool) {
	src := &level.Source{Name: e.src.Name, Text: e.text}
	root := e.tree(ref{index: e.top}, src)
	if e.isWrapped() {
		root = &level.Element{Class: editorRoot, Children: []*level.Element{root}}
	}
	w := e.dialect.newWriter()
	w.bare, w.manner = w.bare || e.bare, e.manner
	if e.dialect.MapEditor {
		w.reportLoss(root, false)
	}
	written, err := w.patch(root, src, e.src)
	if err != nil || len(w.dropped.List()) > 0 {
		return nil, false
	}
	text, offsets := written.String(), written.OldToNew()
	from, done := e.whole.Start, 0
	if e.isWrapped() {
		text, done = text[:len(text)-1], 1
	}
	for _, s := range e.standIns {
		if at, kept := offsets.Find(s.own.Start); kept { // or else it went with an object around it
			patches = append(patches, splice.Replace(from, s.hidden.Start, text[done:at]))
			from, done = s.hidden.End, at+s.own.End-s.own.Start
		}
	}
	return append(patches, splice.Replace(from, e.whole.End, text[done:])), true
}

// tree returns what the excerpt is to say of an object, or nil for one behind another's stand-in.
func (e *excerpt) tree(of ref, src *level.Source) *level.Element {
	nowhere := func(int) diag.Position { return diag.Position{} }
	var pos diag.Position
	if of.draft == nil {
		offset, isThere := e.offsets[of.index]
		if !isThere {
			return nil
		}
		pos = src.Position(offset)
		if of.index != e.top && !e.shown[of.index] {
			return &level.Element{Class: standInClass, Pos: pos}
		}
	}
	element := e.element(of, nowhere, new(report.Collector))
	element.Pos = pos
	for _, child := range e.children(of) {
		if below := e.tree(child, src); below != nil {
			element.Children = append(element.Children, below)
		}
	}
	return element
}
