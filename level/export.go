package level

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmldoc"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// Export writes the current state afresh in a format, as UTF-8. It returns a
// warning for each thing that the format can't hold. Instances stay instances.
func (l *Level) Export(w io.Writer, format Format) (diag.List, error) {
	encoder, ok := format.(Encoder)
	if format == nil {
		return nil, errors.New("the format is nil")
	} else if !ok {
		return nil, fmt.Errorf("the format %s can't be written", format.Name())
	}
	revision, err := l.reviseCurrent()
	if err != nil {
		return nil, err
	}
	var problems report.Collector
	root, err := exportedElements(revision, &problems)
	if err != nil {
		return nil, err
	}
	text, dropped, err := encoder.Encode(root, nil)
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	problems.Add(dropped...)
	return problems.List(), err
}

// Etree returns the current state as an etree document, for an engine that
// holds its own XML.
func (l *Level) Etree() (*etree.Document, error) {
	revision, err := l.reviseCurrent()
	if err != nil {
		return nil, err
	}
	if xml, isXML := revision.(*xmldoc.Revision); isXML {
		return xmlsrc.ToDocument(xml.File())
	}
	var out strings.Builder
	if _, err := l.Export(&out, XML()); err != nil {
		return nil, err
	}
	return xmlsrc.ToDocument(textfile.New(l.Name(), out.String()))
}

// exportedElements returns a revision as elements that stand by themselves, and warns
// of what they have no room for.
func exportedElements(revision source.Revision, problems *report.Collector) (*Element, error) {
	switch r := revision.(type) {
	case *xmldoc.Revision:
		return exportedXML(r, problems)
	case indexedRevision:
		return r.Export(problems)
	case *revisedElements:
		root := r.root.cloneForEncoder(problems)
		problems.Add(r.from.omitted...)
		return root, root.flatten()
	}
	return nil, fmt.Errorf("a %T can't be exported", revision)
}

// flatten makes inherited values the elements' own. Of two that a layer has under one name the
// last wins, as in a load. It refuses a value that a load would refuse as an element's own.
func (e *Element) flatten() error {
	places := map[string]int{}
	for i, p := range e.Properties {
		places[p.Name] = i
	}
	own := len(e.Properties)
	for _, layer := range slices.Backward(e.Inherited) {
		firstOfLayer := len(e.Properties)
		for _, p := range layer.Properties {
			if place, has := places[p.Name]; !has {
				places[p.Name] = len(e.Properties)
				e.Properties = append(e.Properties, p)
			} else if place >= firstOfLayer {
				e.Properties[place] = p
			}
		}
	}
	e.Inherited = nil
	for _, p := range e.Properties[own:] {
		if err := storable(p.Name, p.Text); err != nil {
			return report.Errorf(cmp.Or(p.Pos, e.Pos), diag.BadValue, "property %s: %v", report.Quote(p.Name), err)
		}
	}
	for _, child := range e.Children {
		if err := child.flatten(); err != nil {
			return err
		}
	}
	return nil
}

// exportedXML gives the elements their places in the file as it was read. New ones have none.
func exportedXML(r *xmldoc.Revision, problems *report.Collector) (*Element, error) {
	parsed, err := xmlsrc.Parse(r.File(), len(r.File().Text), nil)
	if err != nil {
		return nil, err
	}
	offsets := r.Text.NewToOld()
	oldPosition := func(offset int) diag.Position {
		if old, kept := offsets.Find(offset); kept {
			return r.Old.Position(old)
		}
		return diag.Position{}
	}
	root := elementFrom(parsed, problems, func(e *Element, x *xmlsrc.Element) {
		e.Pos = oldPosition(x.Start)
		for i := range e.Properties {
			e.Properties[i].Pos = diag.Position{}
			if noneRepeated := len(x.Attrs) == len(e.Properties); noneRepeated {
				e.Properties[i].Pos = oldPosition(x.Attrs[i].Start)
			}
		}
	})
	reportMarkup(r.Old, problems)
	return root, nil
}

// reportMarkup warns of each processing instruction and DOCTYPE.
func reportMarkup(f *textfile.File, problems *report.Collector) {
	scanner := xmlsrc.NewScanner(f, nil)
	scanner.MaxDepth = len(f.Text)
	for token := scanner.Next(); token != xmlsrc.Done; token = scanner.Next() {
		markup := f.Text[scanner.Start:scanner.End]
		if token == xmlsrc.Other && !strings.EqualFold(strings.Fields(markup)[0], "<?xml") {
			problems.Addf(f.Position(scanner.Start), diag.Warning, diag.Dropped, "%s is left out", report.Quote(markup))
		}
	}
}
