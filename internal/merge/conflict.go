package merge

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/report"
)

// Side is one of a file's three versions.
type Side uint8

// The sides. As a choice, Base settles nothing.
const (
	Base Side = iota
	Ours
	Theirs
)

var bothSides = [...]Side{Ours, Theirs}

func (s Side) other() Side { return Ours + Theirs - s }

func (s Side) String() string { return [...]string{"base", "ours", "theirs"}[s] }

// Conflict is something that the two sides can't both have their way in.
type Conflict struct {
	Object, Property string
	Cause            string
	// Values has the texts by [Side], and nil where a side has none.
	Values [3]*string
	// IsOfValue is true if choosing a side decides nothing but the Values.
	IsOfValue bool
}

// sideWord finds the sides in a Cause. It takes in each quoted name, so as to pass over it.
var sideWord = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\bours\b|\btheirs\b`)

// SwapSides returns a conflict's Cause as the other side would word it.
func SwapSides(cause string) string {
	others := map[string]string{Ours.String(): Theirs.String(), Theirs.String(): Ours.String()}
	return sideWord.ReplaceAllStringFunc(cause, func(word string) string { return cmp.Or(others[word], word) })
}

// ChangedTwoWays is the usual Cause.
const ChangedTwoWays = "changed in two ways"

// question tells one conflict from the others, however often it is met.
type question struct {
	about *entry
	kind  questionKind
	part  string
}

type questionKind uint8

const (
	ofValue questionKind = iota
	ofDeletion
	ofParent
	ofCycle
	ofOrder
	ofRename
	ofBundle
	ofDoubt
	ofFile
)

// conflicts numbers the conflicts of a merge in the order in which they are first met.
type conflicts struct {
	list      []Conflict
	questions []question
	indexes   map[question]int
}

func (c *conflicts) indexOf(q question, describe func() Conflict) int {
	i, known := c.indexes[q]
	if !known {
		if c.indexes == nil {
			c.indexes = map[question]int{}
		}
		i = len(c.list)
		c.indexes[q] = i
		found := describe()
		found.IsOfValue = q.kind == ofValue && q.about != nil
		c.list, c.questions = append(c.list, found), append(c.questions, q)
	}
	return i
}

func (c *conflicts) areOnlyDoubts() bool {
	return len(c.list) > 0 && !slices.ContainsFunc(c.questions, func(q question) bool { return q.kind != ofDoubt })
}

// judge answers the questions of one rendering.
type judge struct {
	*conflicts
	choices []Side
	// otherwise is the answer where there is no choice, and undecided records that it was given.
	otherwise Side
	undecided bool
}

func (j *judge) settle(q question, describe func() Conflict) Side {
	if i := j.indexOf(q, describe); i < len(j.choices) && j.choices[i] != Base {
		return j.choices[i]
	}
	j.undecided = true
	return j.otherwise
}

// namer words the places of nodes. It counts the siblings of a container once.
type namer struct{ ranks map[*Node]int }

// conflictAt returns a conflict about a value, an object or a comment.
func (w *namer) conflictAt(e *entry, cause string) Conflict {
	n := e.any()
	c := Conflict{Object: w.object(n), Property: propertyOf(n), Cause: cause}
	if n.Role == Object {
		return c
	}
	for side, version := range e.nodes {
		if version != nil {
			c.Values[side] = shown(version)
		}
	}
	return c
}

func shown(n *Node) *string {
	if n.isContainer() {
		return &n.Text
	}
	return &n.Value
}

// propertyOf returns the dotted name of a value within its object.
func propertyOf(n *Node) string {
	if n.Role == Comment {
		return "(comment)"
	}
	var path []string
	for ; n != nil && n.Role != Object; n = n.Parent {
		if n.Name != "" {
			path = append(path, n.Name)
		}
	}
	slices.Reverse(path)
	return strings.Join(path, ".")
}

// object names the object that a node is or is in: by class and name, or else by its place.
func (w *namer) object(n *Node) string {
	for n != nil && n.Role != Object {
		n = n.Parent
	}
	if n == nil {
		return ""
	}
	if n.Name != "" {
		return n.Key + " " + report.Quote(n.Name)
	}
	id := ""
	n.eachValue("", func(_ string, v *Node) {
		if v.Has(IsID) {
			id = v.Value
		}
	})
	if id != "" {
		return n.Key + " " + id
	}
	place := fmt.Sprintf("%s[%d]", n.Key, w.rank(n))
	if above := w.object(n.Parent); above != "" {
		return above + "/" + place
	}
	return place
}

// parent names what an object stands in.
func (w *namer) parent(n *Node) *string {
	if n == nil {
		return nil
	}
	return new("in " + cmp.Or(w.object(n.Parent), "the root"))
}

// rank returns an object's place among the siblings of its class, from 1.
func (w *namer) rank(n *Node) int {
	if w.ranks[n] == 0 {
		if w.ranks == nil {
			w.ranks = map[*Node]int{}
		}
		counts := map[string]int{}
		for _, sibling := range n.Parent.Children {
			if sibling.Role == Object {
				counts[sibling.Key]++
				w.ranks[sibling] = counts[sibling.Key]
			}
		}
	}
	return w.ranks[n]
}

// place names a value with its object.
func (w *namer) place(value *Node) string {
	if object := w.object(value); object != "" {
		return propertyOf(value) + " of " + object
	}
	return propertyOf(value)
}
