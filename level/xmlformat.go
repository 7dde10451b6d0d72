package level

import (
	"strings"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/merge/outline"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// XML returns the built-in format.
func XML() Format { return xmlFormat{} }

// xmlFormat serves conversions. A load and a save of XML work on the bytes instead.
type xmlFormat struct{}

func (xmlFormat) Name() string         { return "xml" }
func (xmlFormat) Extensions() []string { return []string{".xml"} }

func (xmlFormat) Detect(src *Source) bool {
	return strings.HasPrefix(strings.TrimLeft(src.Text, " \t\r\n"), "<")
}

func (xmlFormat) Decode(src *Source) (*Document, error) {
	var problems report.Collector
	file, limits := textfile.New(src.Name, src.Text), src.Limits()
	if at, tooMany := xmlsrc.Beyond(file, limits.Objects, limits.Depth, func(string, int) bool { return true }); tooMany {
		return nil, report.Errorf(file.Position(at), diag.Limit, "the file has more than the limit of %d elements", limits.Objects)
	}
	root, err := xmlsrc.Parse(file, limits.Depth, &problems)
	if err != nil {
		return nil, err
	}
	doc := &Document{Root: elementFrom(root, &problems, func(*Element, *xmlsrc.Element) {})}
	doc.Warnings = problems.List()
	return doc, nil
}

func (xmlFormat) Outline(text string, c merge.Context) (*merge.Outline, error) {
	return outline.OwnXML(text, c)
}

// elementFrom converts a tree, and lets amend add to each element.
func elementFrom(x *xmlsrc.Element, problems *report.Collector, amend func(*Element, *xmlsrc.Element)) *Element {
	e := &Element{Class: x.Name, Text: x.Text, Comments: x.Before, EndComments: x.After, Pos: x.Pos()}
	for _, s := range x.Settings(problems) {
		e.Properties = append(e.Properties, Property{s.Name, s.Value, s.Pos})
	}
	for _, child := range x.Children {
		e.Children = append(e.Children, elementFrom(child, problems, amend))
	}
	amend(e, x)
	return e
}

func (xmlFormat) Encode(root *Element, _ *Source) (string, diag.List, error) {
	doc := xmlsrc.NewDocument()
	var problems report.Collector
	addElement(&doc.Element, root, &problems)
	text, err := xmlsrc.Finish(doc)
	return text, problems.List(), err
}

func addElement(parent *etree.Element, e *Element, problems *report.Collector) {
	addComments(parent, e.Comments, e.Pos, problems)
	x := parent.CreateElement(xmlsrc.Name(e.Class))
	for _, p := range e.Properties {
		xmlsrc.AppendAttr(x, xmlsrc.Name(p.Name), p.Text)
	}
	if strings.TrimSpace(e.Text) != "" {
		x.CreateText(e.Text)
	} else if e.Text != "" {
		x.CreateCData(e.Text)
	}
	for _, child := range e.Children {
		addElement(x, child, problems)
	}
	if e.Text != "" && len(e.Children) == 0 {
		x = parent // indenting a comment would add to the text
	}
	addComments(x, e.EndComments, e.Pos, problems)
}

func addComments(parent *etree.Element, comments []string, pos diag.Position, problems *report.Collector) {
	for _, c := range comments {
		if err := xmlsrc.Storable(c); err != nil {
			problems.Addf(pos, diag.Warning, diag.Dropped, "a comment is left out: %v", err)
			continue
		}
		for strings.Contains(c, "--") {
			c = strings.ReplaceAll(c, "--", "- -")
		}
		if strings.HasSuffix(c, "-") {
			c += " "
		}
		parent.CreateComment(c)
	}
}

// xmlError returns the error of a text that is not well-formed, and builds nothing.
func xmlError(c merge.Context, text string) error {
	scanner := xmlsrc.NewScanner(textfile.New(c.Name, text), nil)
	scanner.MaxDepth = c.Depth
	for token := scanner.Next(); token != xmlsrc.Done; {
		token = scanner.Next()
	}
	return scanner.Err()
}
