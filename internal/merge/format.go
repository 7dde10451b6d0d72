package merge

import (
	"github.com/propbag/propbag/classdef"
)

// Format is a level format whose files can be merged by their structure.
type Format interface {
	// Outline takes a text apart. Its lines end in "\n", unless the file mixes line ends.
	// It is called for the three versions at once.
	Outline(text string, c Context) (*Outline, error)
}

// Numbering is a [Format] whose files number things, so that two sides may have
// given one number to different ones.
type Numbering interface {
	// Align renumbers the texts, given by [Side], so that a number means the same in all.
	// The base may be empty. With an error the file is merged by lines.
	Align(texts [3]string, c Context) (Aligned, error)
}

// Aligned is three versions in which equal numbers mean equal things.
type Aligned struct {
	Texts [3]string
	// Notes say what a user should know of the renumbering.
	Notes []string
	// Finish puts the numbers of a merged text in order.
	Finish func(merged string) (string, error)
	// Review is a Finish that may find conflicts of its own. Settle reports one, which its
	// Object and Property must tell from the others, and returns the side to take.
	Review func(merged string, settle func(Conflict) Side) (string, error)
}

// Context is what a format is told of the file.
type Context struct {
	Name string
	// Class returns the game's class of a name, or nil.
	Class func(name string) *classdef.Class
	// Bytes, Depth and Objects are the limits of a load.
	Bytes          int64
	Depth, Objects int
}

// Outline is a file that has been taken apart.
type Outline struct {
	// File is the whole text. Its keyed children include the root.
	File   *Node
	Syntax Syntax
}

// Syntax puts the nodes of one kind of file together again.
type Syntax interface {
	// Join returns the text of a container.
	Join(frame Frame, parts []Part, indent string) string
	// Reindent returns a text of a node's as it is spelled where the node has another Indent.
	Reindent(n *Node, text, indent string) string
}

// Part is a child of a merged container.
type Part struct {
	// Node is the version whose layout the part has.
	Node      *Node
	Gap, Text string
}

// Verbatim is the syntax of a file that is one value.
type Verbatim struct{}

// Join is never called, since such a file has no container.
func (Verbatim) Join(Frame, []Part, string) string { return "" }

// Reindent changes nothing.
func (Verbatim) Reindent(_ *Node, text, _ string) string { return text }
