package merge

// additionKey is what makes an object that theirs has added the same as one of ours.
type additionKey struct {
	parent, after         *entry
	class, name, uid, aim string
	digest                uint64
}

// uniteAdditions gives one entry to an object that both sides have added.
func uniteAdditions(files [3]*Node) {
	var added [3][]*Node
	for _, side := range bothSides {
		files[side].EachObject(func(n *Node) {
			if n.entry.nodes[Base] == nil {
				added[side] = append(added[side], n)
			}
		})
	}
	if len(added[Ours]) == 0 || len(added[Theirs]) == 0 {
		return
	}
	u := uniting{takenNames: map[string]bool{}, waiting: map[additionKey][]*entry{}, indexed: map[*entry]bool{}, neighbours: map[*Node]*entry{}}
	files[Base].EachObject(func(n *Node) { u.takenNames[n.Name] = true })
	for _, n := range added[Ours] {
		if uid := objectOf(n).UID; uid != "" {
			u.wait(additionKey{uid: uid}, n.entry)
		}
	}
	for _, n := range added[Theirs] { // parents come first, and so are united when their children ask
		u.unite(n)
	}
}

type uniting struct {
	// takenNames are those of the base. A name that is in use is no sign of one object.
	takenNames map[string]bool
	waiting    map[additionKey][]*entry
	indexed    map[*entry]bool
	// neighbours has, for each new object, the nearest before it that both sides have kept there.
	neighbours map[*Node]*entry
}

func (u *uniting) findNeighbours(parent *entry) {
	for _, side := range bothSides {
		var last *entry
		for _, n := range parent.nodes[side].Children {
			switch {
			case n.Role != Object:
			case n.entry.nodes[Base] == nil:
				u.neighbours[n] = last
			case n.entry.parentIn(side.other()) == parent:
				last = n.entry
			}
		}
	}
}

func (u *uniting) wait(key additionKey, e *entry) { u.waiting[key] = append(u.waiting[key], e) }

// keysOf returns an object's keys, the strongest first.
func (u *uniting) keysOf(n *Node, parent *entry) []additionKey {
	keys := []additionKey{{parent: parent, digest: digest(n)}}
	if o := objectOf(n); o.Name == "" && o.ID == "" { // equal ones at two places are two
		keys[0].after = u.neighbours[n]
	}
	switch {
	case n.Has(Unites):
		keys = append(keys, additionKey{parent: parent, class: n.Key, name: n.Name, aim: n.Value})
	case n.Has(Named) && n.Name != "" && !u.takenNames[n.Name]:
		keys = append(keys, additionKey{parent: parent, name: n.Name})
	}
	return keys
}

func (u *uniting) unite(theirs *Node) {
	if uid := objectOf(theirs).UID; uid != "" && u.take(additionKey{uid: uid}, theirs) {
		return
	}
	parent := entryOf(theirs.Parent)
	if parent.nodes[Ours] == nil {
		return
	}
	if !u.indexed[parent] {
		u.indexed[parent] = true
		u.findNeighbours(parent)
		for _, n := range parent.nodes[Ours].Children {
			if n.Role != Object || n.entry.nodes[Base] != nil {
				continue
			}
			for _, key := range u.keysOf(n, parent) {
				u.wait(key, n.entry)
			}
		}
	}
	for _, key := range u.keysOf(theirs, parent) {
		if u.take(key, theirs) {
			theirs.entry.doubtful = key.digest == 0 && !theirs.Has(Unites)
			return
		}
	}
}

func (u *uniting) take(key additionKey, theirs *Node) bool {
	for len(u.waiting[key]) > 0 {
		e := u.waiting[key][0]
		u.waiting[key] = u.waiting[key][1:]
		if e.nodes[Theirs] == nil {
			e.join(Theirs, theirs)
			return true
		}
	}
	return false
}
