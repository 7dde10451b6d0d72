package templates

import (
	"slices"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/templatefile"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmldoc"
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
	var problems report.Collector
	var definitions []Definition
	if file, err := textfile.Decode(name, string(data), textfile.DefaultLimit); err != nil {
		problems.AddError(name, err)
	} else {
		written, list := templatefile.Read(xmldoc.New(file))
		problems.Add(slices.Concat(file.Warnings, list)...)
		for _, t := range written {
			d := Definition{Name: t.Name, Extends: t.Extends, Pos: t.Pos}
			for _, v := range t.Values {
				d.Values = append(d.Values, Value{Key: v.Name, Text: v.Text, Pos: v.Pos})
			}
			definitions = append(definitions, d)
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
