package inspector

import (
	"net/http"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/inspector/internal/query"
)

type searchRequest struct {
	window
	Query string `json:"query"`
	// Object has the only objects to look at. Those that are gone are passed over.
	Object targets `json:"object"`
}

type searchAnswer struct {
	Count   int   `json:"count"`
	IDs     []int `json:"ids"`
	Objects []hit `json:"objects"`
	// Hint says why nothing was found.
	Hint string `json:"hint,omitempty"`
}

// hit is an object, and the value for which it is listed.
type hit struct {
	object
	Property string `json:"property,omitempty"`
	Value    string `json:"value,omitempty"`
}

func numbersOf(v bag.Value) []float64 {
	f := fieldOf(v)
	return f.numbers()
}

func parseQuery(text string) (*query.Query, error) {
	q, err := query.Parse(text, numbersOf)
	if err != nil {
		return nil, failure{http.StatusBadRequest, "bad-query", err}
	}
	return q, nil
}

// subjects makes objects into what a query tests. Each is good until the next is made.
type subjects struct{ values []bag.Value }

func (s *subjects) of(o level.Object) query.Subject {
	s.values = s.values[:0]
	for v := range bag.List(o) {
		if v.Flags&classdef.Hidden == 0 {
			s.values = append(s.values, v)
		}
	}
	return query.Subject{Class: o.Properties().Class(), Values: s.values}
}

func (s *session) search(r searchRequest) (staged, error) {
	q, err := parseQuery(r.Query)
	if err != nil {
		return nil, err
	}
	if err := r.check(); err != nil {
		return nil, err
	}
	among, err := s.resolvePresent(r.Object)
	if err != nil {
		return nil, err
	} else if r.Object == nil {
		among = s.everything()
	}
	return func(inFrame nextFrame) (any, error) {
		var reader subjects
		found := make([]listed, 0, len(among)) // so that no frame pays for its growth
		err := s.scan(inFrame, among, func(l listed) {
			if _, fits := q.Match(reader.of(l.object)); fits {
				found = append(found, l)
			}
		})
		answer := searchAnswer{Count: len(found), IDs: idsOf(found), Objects: []hit{}}
		switch {
		case err != nil:
		case len(found) == 0 && len(among) > 0:
			answer.Hint, err = s.whyNone(inFrame, q, among)
		case len(inWindow(r.window, found)) > 0:
			err = inFrame(func() { answer.Objects = s.hits(q, inWindow(r.window, found)) })
		}
		return answer, err
	}, nil
}

// resolvePresent is resolveAll for the rows that a page has in sight, of which play may have just
// removed some. It leaves out such ids.
func (s *session) resolvePresent(list targets) ([]listed, error) {
	var objects []listed
	count := 0
	for _, t := range list {
		if t.more >= mostLimit-count {
			return nil, badRequest("this list may have %d objects at most", mostLimit)
		}
		count += t.more + 1
		for i := range t.more + 1 {
			o, err := s.resolve(target{id: t.id + i, address: t.address})
			if err == nil {
				objects = append(objects, listed{s.mirror.idOf(o), o})
			} else if t.id == 0 {
				return nil, err
			}
		}
	}
	return objects, nil
}

func (s *session) hits(q *query.Query, found []listed) []hit {
	var reader subjects
	hits := []hit{}
	for _, l := range found {
		if s.mirror.present(l.object) {
			reason, _ := q.Match(reader.of(l.object))
			hits = append(hits, hit{s.identify(l.object), reason.Name, reason.Text})
		}
	}
	return hits
}

// whyNone looks through some objects again, for what a query may be a typo of.
func (s *session) whyNone(inFrame nextFrame, q *query.Query, among []listed) (hint string, err error) {
	var reader subjects
	doubt := q.Doubt()
	if err := s.scan(inFrame, among, func(l listed) { doubt.See(reader.of(l.object)) }); err != nil {
		return "", err
	}
	return doubt.Verdict()
}
