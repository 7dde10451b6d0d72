package level

// Native returns the root's [Element.Native]. It speaks for the whole file, also where that is a
// prefab, whose root is no object.
func (a *adapter) Native() any { return a.entries[0].Native }
