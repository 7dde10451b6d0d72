package store

// Unheard calls change, which sets properties of a node that is not linked yet. Neither the
// level nor the object's hook hears of that.
func (n *Node) Unheard(change func() error) error {
	r := n.Rec
	r.PushAll() // or the fields would be taken for what the game has assigned
	r.Await()
	n.Release()
	defer func() {
		n.Hold(r)
		r.flags &^= awaited
	}()
	return change()
}

// GiveItems sets a list or a map of records on such a node, if the value is one. The objects in
// it are spelled first, since that takes the level.
func (n *Node) GiveItems(name string, value any) (isItems bool, err error) {
	r := n.Rec
	changes, err := r.PrepareItems(name, value)
	if changes == nil {
		return err != nil, err
	}
	return true, n.Unheard(func() error {
		r.assignParts(changes...)
		return nil
	})
}
