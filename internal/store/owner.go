package store

// link is the owner of a Go object in a level.
type link struct {
	self any
	node *Node
}

// extra is the owner of an object that has bound variables, or anything [rare].
type extra struct {
	link
	binding *binding
	// base is the one address that the bound variables are found from, or an array of several.
	base address
	rare *rare
}

// rare holds what few objects need, so that the others don't pay for it.
type rare struct {
	batches     int
	changed     []string
	temporaries []*temporary
	// asksWhy and readsText say what the hook has been seen to do.
	asksWhy, readsText bool
	// held has, by property, what the bound variables that hold objects were last given.
	held map[string]held
}

func (r *Record) link() link {
	switch owner := r.owner.(type) {
	case *Node:
		return link{node: owner}
	case *link:
		return *owner
	case *extra:
		return owner.link
	}
	return link{self: r.owner}
}

// Node returns the record's place in a level, or nil.
func (r *Record) Node() *Node { return r.link().node }

// Self returns the outermost object, or nil if none was attached.
func (r *Record) Self() any { return r.link().self }

func (r *Record) setSelf(self any) { r.setLink(link{self, r.Node()}, nil) }

func (r *Record) setNode(n *Node, links *block[link]) { r.setLink(link{r.Self(), n}, links) }

// setLink takes a new link from a block, if it needs one and is given one.
func (r *Record) setLink(l link, links *block[link]) {
	switch owner := r.owner.(type) {
	case *link:
		*owner = l
	case *extra:
		owner.link = l
	default:
		switch {
		case l.node == nil:
			r.owner = l.self
		case l.self == nil:
			r.owner = l.node
		case links == nil:
			r.owner = &link{l.self, l.node}
		default:
			fresh := &links.take(1)[0]
			*fresh, r.owner = l, fresh
		}
	}
}

func (r *Record) extra() *extra {
	e, ok := r.owner.(*extra)
	if !ok {
		e = &extra{link: r.link()}
		r.setLink(link{}, nil) // a link in a block would keep the node's load alive
		r.owner = e
	}
	return e
}

func (r *Record) rare() *rare {
	e := r.extra()
	if e.rare == nil {
		e.rare = new(rare)
	}
	return e.rare
}

// nothingRare is never written.
var nothingRare rare

// peekRare is [Record.rare] for reading only.
func (r *Record) peekRare() *rare {
	if e, ok := r.owner.(*extra); ok && e.rare != nil {
		return e.rare
	}
	return &nothingRare
}

// noteIndirect follows a change to the bound fields or the temporary properties.
func (r *Record) noteIndirect() {
	r.flags &^= indirect
	if r.extra().binding != nil || len(r.peekRare().temporaries) > 0 {
		r.flags |= indirect
	}
}
