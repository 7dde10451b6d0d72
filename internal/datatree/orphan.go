package datatree

// orphans returns the comments of removed items, by the index of the next item
// that stays in the collection.
func (p *printer) orphans(old *Node, items []Item) map[int][]Span {
	byNext, staying := map[int][]Span{}, make([]bool, len(old.Items))
	for _, it := range items {
		if it.owner == old {
			staying[it.index] = true
		}
	}
	var list []Span
	for i := range old.Items {
		if staying[i] && list != nil {
			byNext[i], list = list, nil
		} else if !staying[i] {
			list = p.abandoned(list, old.Items[i])
		}
	}
	byNext[len(old.Items)] = list
	return byNext
}

// abandoned appends the comments of an old item that is nowhere any more.
func (p *printer) abandoned(list []Span, it Item) []Span {
	if p.used[itemID{it.owner, it.index}] {
		return list
	}
	s, value := p.slots(it.owner)[it.index], it.Value
	if it.Key == nil && value.Kind == Map && !p.copied[itemID{it.owner, it.index}] {
		list = append(list, p.CommentsIn(s.lead, it.Start)...)
	} else {
		list = p.inside(append(list, p.CommentsIn(s.lead, value.Start)...), value)
	}
	return append(list, p.CommentsIn(value.End, s.end)...)
}

func (p *printer) inside(list []Span, n *Node) []Span {
	if len(n.Items) == 0 || n.Target != nil {
		return append(list, p.CommentsIn(n.Start, n.End)...)
	}
	slots := p.slots(n)
	list = append(list, p.CommentsIn(n.Start, slots[0].lead)...)
	for _, it := range n.Items {
		list = p.abandoned(list, it)
	}
	return append(list, p.CommentsIn(slots[len(slots)-1].end, n.End)...)
}
