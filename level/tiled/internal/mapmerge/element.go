package mapmerge

import (
	"strconv"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/merge/outline"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
)

type span struct{ start, end int }

func (s span) replace(text string) splice.Patch { return splice.Replace(s.start, s.end, text) }

// element is a part of a file with the places of its values, named as in TMX.
type element struct {
	span
	tag      string
	attrs    []attribute
	parent   *element
	children []*element
	// content is what stands between its tags, or the inside of its "data" in JSON.
	content span
}

// attribute is a single value. The zero value stands for an absent one.
type attribute struct {
	span
	name, text string
}

func (e *element) attr(name string) attribute {
	for _, a := range e.attrs {
		if a.name == name {
			return a
		}
	}
	return attribute{}
}

func (e *element) text(name string) string { return e.attr(name).text }

func (a attribute) isPresent() bool { return a.name != "" }

// number returns 0 for what is no whole number.
func (a attribute) number() int {
	n, _ := strconv.Atoi(strings.TrimSpace(a.text))
	return n
}

// set returns the patch that gives the attribute a number, if it is present and has another.
func (a attribute) set(number int) []splice.Patch {
	if !a.isPresent() || a.number() == number {
		return nil
	}
	return []splice.Patch{a.replace(strconv.Itoa(number))}
}

func surveyXML(text string, c merge.Context) (*survey, error) {
	file := textfile.New(c.Name, text)
	scanner := xmlsrc.NewScanner(file, nil)
	scanner.MaxDepth = c.Depth
	top := new(element)
	open, count := top, 0
	for token := scanner.Next(); token != xmlsrc.Done; token = scanner.Next() {
		switch {
		case isCell(open, scanner, token):
		case token == xmlsrc.Close:
			open.content.end, open.end = max(scanner.Start, open.content.start), scanner.End
			open = open.parent
		case token == xmlsrc.Open:
			count++
			if count > c.Objects {
				return nil, report.Errorf(file.Position(scanner.Start), diag.Limit, "the file has more than the limit of %d elements", c.Objects)
			}
			open = open.addTag(scanner, text)
		}
	}
	if err := scanner.Err(); err != nil {
		return nil, err
	}
	return newSurvey(text, top.children[0], c), nil
}

// isCell reads past a <tile> that is one of a layer's cells, and reports whether there was one.
func isCell(open *element, scanner *xmlsrc.Scanner, token xmlsrc.Token) bool {
	if token != xmlsrc.Open || open.tag != "data" && open.tag != "chunk" || !strings.EqualFold(scanner.Name, "tile") {
		return false
	}
	for depth := scanner.Depth(); token != xmlsrc.Done && scanner.Depth() >= depth; {
		token = scanner.Next()
	}
	return true
}

func (e *element) addTag(scanner *xmlsrc.Scanner, text string) *element {
	child := &element{tag: strings.ToLower(scanner.Name), parent: e, attrs: make([]attribute, len(scanner.Attrs))}
	child.start, child.content.start = scanner.Start, scanner.End
	for i, a := range scanner.Attrs {
		child.attrs[i] = attribute{span{a.ValueStart, a.ValueEnd}, strings.ToLower(a.Name(text)), a.Value(text)}
	}
	e.children = append(e.children, child)
	return child
}

func surveyJSON(text string, c merge.Context) (*survey, error) {
	file, err := outline.ParseData(text, c, jsonParser(c))
	if err != nil {
		return nil, err
	}
	return newSurvey(text, jsonRoot(file.Root), c), nil
}

func jsonRoot(v *datatree.Node) *element {
	tag := strings.ToLower(outline.MemberText(v, "type"))
	if outline.Member(v, "layers") != nil {
		tag = "map"
	}
	return jsonElement(tag, v, nil)
}

func jsonElement(tag string, v *datatree.Node, parent *element) *element {
	e := &element{span: span{v.Start, v.End}, tag: tag, parent: parent}
	for _, member := range v.Items {
		if member.Key == nil {
			continue
		}
		key, value := strings.ToLower(member.Key.Text), member.Value
		switch {
		case key == "data" && value.Kind != datatree.Null && value.End-value.Start >= len("[]"):
			e.content = span{value.Start + 1, value.End - 1}
		case value.Kind == datatree.Scalar:
			e.attrs = append(e.attrs, attribute{span{value.Start, value.End}, key, value.Text})
		case value.Kind == datatree.Map:
			e.children = append(e.children, jsonElement(key, value, e))
		default:
			for _, item := range value.Items {
				e.children = append(e.children, jsonElement(itemTag(key, item.Value), item.Value, e))
			}
		}
	}
	return e
}

// itemTag returns the tag that an item of a list in JSON has in TMX.
func itemTag(listKey string, item *datatree.Node) string {
	switch listKey {
	case "layers":
		return strings.TrimPrefix(strings.ToLower(outline.MemberText(item, "type")), "tile")
	case "properties":
		return "property"
	case "value":
		return "item"
	}
	return strings.TrimSuffix(listKey, "s")
}
