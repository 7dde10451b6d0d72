package game

import "slices"

// find returns the place of an item in the inventory, or -1.
func (h *Hero) find(item *Item) int {
	return slices.IndexFunc(h.Inventory, func(s Stack) bool { return s.Item == item })
}

func (h *Hero) take(found Stack) {
	i := h.find(found.Item)
	if i < 0 {
		h.Inventory = append(h.Inventory, found)
		return
	}
	h.Inventory[i].Count += found.Count
}

// drink uses up the first item that heals. An item is nil if a patch has taken it out of the catalogue.
func (h *Hero) drink() {
	i := slices.IndexFunc(h.Inventory, func(s Stack) bool { return s.Item != nil && s.Item.Heals > 0 })
	if i < 0 || h.Wounds == 0 {
		return
	}
	h.Wounds = max(h.Wounds-h.Inventory[i].Item.Heals, 0)
	h.Inventory[i].Count--
	if h.Inventory[i].Count == 0 {
		h.Inventory = slices.Delete(h.Inventory, i, i+1)
	}
}

func (h *Hero) strength() int {
	damage := h.Damage
	for _, s := range h.Inventory {
		if s.Item != nil {
			damage += s.Item.Damage
		}
	}
	return damage
}
