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
