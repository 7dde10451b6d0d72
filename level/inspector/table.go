package inspector

import (
	"fmt"
	"maps"
	"slices"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

type tableRequest struct {
	window
	Class      string `json:"class"`
	Templates  bool   `json:"templates"`
	Query      string `json:"query"`
	Sort       string `json:"sort"`
	Descending bool   `json:"descending"`
}

type tableAnswer struct {
	Count int `json:"count"`
	// Total is the count without the query.
	Total int `json:"total"`
	// IDs, or Names for templates, has all rows in order, and Rows those of the window.
	IDs     []int      `json:"ids,omitempty"`
	Names   []string   `json:"names,omitempty"`
	Rows    []tableRow `json:"rows"`
	Columns []property `json:"columns"`
	// MoreColumns is true if some were left out.
	MoreColumns bool   `json:"moreColumns,omitempty"`
	Hint        string `json:"hint,omitempty"`
}

func (s *session) table(r tableRequest) (staged, error) {
	q, err := parseQuery(r.Query)
	if err != nil {
		return nil, err
	}
	if err := r.check(); err != nil {
		return nil, err
	}
	switch {
	case r.Templates == (r.Class != ""):
		return nil, badRequest(`give either "class" or "templates"`)
	case r.Templates:
		return s.templateTable(r, q), nil
	}
	t := &tabulator[listed]{request: r, query: q, columns: newColumnSet(s.level, "name")}
	if len(slices.Collect(s.level.Templates().Names())) > 0 {
		t.columns.add(bag.Value{Name: "template"})
	}
	known := map[string]bool{}
	for _, c := range s.level.Classes() {
		known[c.Name()] = true
		if c.Name() == r.Class {
			t.columns.declare(c)
		}
	}
	all := s.everything()
	return func(inFrame nextFrame) (any, error) {
		ofClass, err := s.tabulate(inFrame, t, all, known)
		if err != nil {
			return nil, err
		} else if len(ofClass) == 0 && !known[r.Class] {
			return nil, fmt.Errorf("%w of the class %.60q%s", level.ErrNotFound, r.Class, diag.DidYouMean(r.Class, maps.Keys(known)))
		}
		return s.objectTable(inFrame, t, ofClass)
	}, nil
}

// tabulate shows a tabulator the objects of its class, and returns them. It adds each class that it meets to known.
func (s *session) tabulate(inFrame nextFrame, t *tabulator[listed], all []listed, known map[string]bool) (ofClass []listed, err error) {
	var reader subjects
	t.rows, ofClass = make([]keyedRow[listed], 0, len(all)), make([]listed, 0, len(all)) // so that no frame pays for their growth
	isWanted := map[*classdef.Class]bool{}
	err = s.scan(inFrame, all, func(l listed) {
		class := l.object.Properties().Class()
		wanted, met := isWanted[class]
		if !met {
			wanted = class.Is(t.request.Class)
			isWanted[class], known[class.Name()] = wanted, true
		}
		if !met && wanted && class.Name() != t.request.Class {
			t.columns.addClassColumn()
		}
		if wanted {
			ofClass = append(ofClass, l)
			t.see(l, reader.of(l.object))
		}
	})
	return ofClass, err
}

func (s *session) objectTable(inFrame nextFrame, t *tabulator[listed], ofClass []listed) (tableAnswer, error) {
	answer, rows, err := t.finish()
	if err != nil {
		return answer, err
	}
	answer.IDs = idsOf(rows)
	if len(rows) == 0 && len(ofClass) > 0 {
		answer.Hint, err = s.whyNone(inFrame, t.query, ofClass)
		return answer, err
	}
	columns := t.columns.names()
	err = s.scan(inFrame, inWindow(t.request.window, rows), func(l listed) {
		answer.Rows = append(answer.Rows, s.objectRow(l, columns))
	})
	return answer, err
}
