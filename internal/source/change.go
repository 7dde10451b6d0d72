package source

// Op is what a [Change] does to its element.
type Op uint8

// The operations. Each says which of the change's fields it uses.
const (
	// SetAttr gives the attribute Attr the Text.
	SetAttr Op = iota
	// AddAttr adds an attribute with a Name and a Text, after the others.
	AddAttr
	// DeleteAttr removes the attribute Attr.
	DeleteAttr
	// Delete removes the element with all that is inside it.
	Delete
	// Insert puts Drafts right after the child After, or with zero first in the
	// element. They are laid out like the element Before, which will follow them.
	Insert
	// Append puts Drafts after all that the element has.
	Append
	// Collapse says that other changes have deleted all that was inside the element,
	// so that it may be written in its shortest form.
	Collapse
	// SetClass gives the element the class Name.
	SetClass
)

// Change is one difference between a document and what it should say. The changes
// of one list are independent: each goes by the handles of the unchanged document.
type Change struct {
	Op            Op
	Element, Attr Handle
	After, Before Handle
	Name, Text    string
	Drafts        []Draft
}

// Draft is an element to be inserted.
type Draft struct {
	// Existing, unless it is zero, is an element of the document that is copied here
	// with the changes inside it. The other fields are then unused.
	Existing Handle
	Class    string
	Attrs    []Value
	Text     string
	Children []Draft
	// Original, unless it is zero, is the element that this one is a duplicate of.
	Original Handle
	// Inherited has the layers that the format gave a new element that has no Original.
	Inherited []*Layer
}
