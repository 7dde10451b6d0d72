package classdef

import (
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/bridge"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/xmlsrc"
)

func init() { bridge.ReadClassFiles = readOverlaid }

// parseAll returns the first file's root, with what the others change and add. It returns
// nil if one can't be read.
func (r *reader) parseAll(files []bridge.ClassFile) *xmlsrc.Element {
	var merged *xmlsrc.Element
	for _, f := range files {
		root := xmlsrc.ParseBytes(f.Name, f.Data, &r.problems)
		if root == nil || !root.Is("classes") {
			return root
		}
		if merged != nil {
			r.overlay(merged, root)
		}
		merged = root
	}
	return merged
}

// overlay gives an element the settings and children of another, where it doesn't have its own.
func (r *reader) overlay(under, over *xmlsrc.Element) {
	children := slices.Clone(under.Children)
	for _, child := range over.Children {
		i := slices.IndexFunc(under.Children, func(e *xmlsrc.Element) bool { return e.Is(child.Name) && nameOf(e) == nameOf(child) })
		if i < 0 {
			r.noteNearMiss(child, under.Children)
			children = append(children, child)
		} else {
			r.overlay(children[i], child)
			children[i] = child
		}
	}
	over.Under, over.Children = under, children
}

// noteNearMiss reports what an overlay adds, if it may have been meant as a change.
func (r *reader) noteNearMiss(added *xmlsrc.Element, others []*xmlsrc.Element) {
	_, extends := added.Attr("extends")
	_, typed := added.Attr("type")
	var known []string
	for _, e := range others {
		known = append(known, nameOf(e))
	}
	if hint := diag.DidYouMean(nameOf(added), slices.Values(known)); hint != "" && !extends && !typed {
		r.problems.Addf(added.Pos(), diag.Note, diag.UnknownProperty, "the overlay adds %s and changes nothing%s", report.Quote(nameOf(added)), hint)
	}
}
