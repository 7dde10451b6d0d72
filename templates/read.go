package templates

import (
	"strings"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// Definition is a template as it is written.
type Definition struct {
	Name string
	// Extends names the templates whose values this one inherits. The later wins.
	Extends []string
	Values  []Value
	Pos     diag.Position
}

// Value is one key of a template.
type Value struct {
	Key, Text string
	// Template names the template that gives the value, which may be an ancestor
	// of the one that was asked. [New] fills it in.
	Template string
	Pos      diag.Position
}

// Read reads a templates file. Name is for diagnostics. If one of those is an
// error, the error is the whole list.
func Read(name string, data []byte) ([]Definition, diag.List, error) {
	var (
		problems    report.Collector
		definitions []Definition
	)
	if root := xmlsrc.ParseBytes(name, data, &problems); root != nil {
		definitions = collect(root, &problems)
		if len(definitions) == 0 && !root.Is("templates") {
			problems.Addf(root.Pos(), diag.Error, diag.BadDeclaration, "the root of a templates file is <templates>, not %s", report.Quote(root.Name))
		}
	}
	list := problems.List()
	if err := list.Err(); err != nil {
		return nil, list, err
	}
	return definitions, list, nil
}

// FromEtree is like [Read] for a <templates> element that an engine already
// holds. Positions count from that element as etree writes it.
func FromEtree(name string, root *etree.Element) ([]Definition, diag.List, error) {
	text, err := xmlsrc.Serialize(root)
	if err != nil {
		return nil, nil, err
	}
	return Read(name, []byte(text))
}

func collect(root *xmlsrc.Element, problems *report.Collector) []Definition {
	var list []Definition
	for _, e := range root.Children {
		if !e.Want("template", problems) {
			continue
		}
		d := Definition{Pos: e.Pos()}
		for _, s := range e.Settings(problems) {
			switch strings.ToLower(s.Name) {
			case "name":
				d.Name = s.Value
			case "extends":
				for parent := range strings.SplitSeq(s.Value, ",") {
					if parent = strings.TrimSpace(parent); parent != "" {
						d.Extends = append(d.Extends, parent)
					}
				}
			default:
				d.Values = append(d.Values, Value{Key: s.Name, Text: s.Value, Pos: s.Pos})
			}
		}
		for _, child := range e.Children {
			if !child.Want("properties", problems) {
				continue
			}
			for _, s := range child.Settings(problems) {
				d.Values = append(d.Values, Value{Key: s.Name, Text: s.Value, Pos: s.Pos})
			}
			child.WantEmpty(problems)
		}
		list = append(list, d)
	}
	return list
}
