package merge

import (
	"slices"
	"strings"
)

// need is a changed value's use of an object that the other side has deleted or renamed.
type need struct {
	Use
	object *entry
	// user is the side whose value it is.
	user Side
}

func provided(n *Node) []string {
	if n == nil {
		return nil
	}
	if n.Has(Named) && n.Name != "" {
		return append([]string{n.Name}, n.rules().Provides...)
	}
	return n.rules().Provides
}

// findNeeds finds the values of one side that use what the other has taken away.
func findNeeds(files [3]*Node, user Side) {
	lost := lostKeys(files, user)
	if len(lost) == 0 {
		return
	}
	var visit func(e *entry)
	visit = func(e *entry) {
		old, now := e.nodes[Base], e.nodes[user]
		if sameText(old, now) {
			return
		}
		if now.isContainer() {
			e.linkKeyed()
			for _, child := range now.Children {
				if child.isSolid() {
					visit(child.entry)
				}
			}
		} else if uses := now.rules().Uses; uses != nil && !sameValue(old, now) {
			for _, use := range uses(now, old) {
				if object := lost[use.Key]; object != nil {
					e.addNeed(need{use, object, user})
				}
			}
		}
	}
	visit(files[user].entry)
}

// lostKeys returns the objects by the keys that they provide in the base and for the user,
// and that nothing will provide if the other side has its way.
func lostKeys(files [3]*Node, user Side) map[string]*entry {
	lost := map[string]*entry{}
	files[Base].EachObject(func(n *Node) {
		versions := n.entry.nodes
		if sameText(n, versions[user.other()]) {
			return
		}
		for _, key := range provided(n) {
			if !slices.Contains(provided(versions[user.other()]), key) && slices.Contains(provided(versions[user]), key) {
				lost[key] = n.entry
			}
		}
	})
	if len(lost) == 0 {
		return nil
	}
	for _, side := range bothSides {
		files[side].EachObject(func(n *Node) {
			for _, key := range provided(n) {
				if lost[key] != nil && (side != user || !slices.Contains(provided(n.entry.nodes[Base]), key)) {
					delete(lost, key)
				}
			}
		})
	}
	return lost
}

func (e *entry) addNeed(n need) {
	e.needs = append(e.needs, n)
	e.mixed = true
	e.mixAbove()
	if n.object.deleter() == Base {
		return
	}
	n.object.mixAbove()
	top := n.object
	for top.goesWith() != nil {
		top = top.goesWith()
	}
	if top.usedBy == nil {
		top.usedBy = e
	}
}

// lacks reports whether a value needs an object by a key, and the result is without it.
// With "" any key counts.
func (r *rendering) lacks(e *entry, key string) bool {
	return slices.ContainsFunc(e.needs, func(n need) bool {
		return (key == "" || n.Key == key) && n.object.deleter() != Base && !r.isAlive(n.object)
	})
}

// lacksEssential reports whether a new object can't be without something that the result lacks.
func (r *rendering) lacksEssential(e *entry) bool {
	if e.nodes[Base] != nil || !e.mixed {
		return false
	}
	lacking := false
	e.any().eachValue("", func(_ string, v *Node) {
		lacking = lacking || v.Has(Essential) && r.lacks(entryOf(v), "")
	})
	return lacking
}

// followRenames returns a value's text with the new names of the objects that it needs.
func (r *rendering) followRenames(e *entry, text string) string {
	for _, n := range e.needs {
		renamer := n.user.other()
		renamed := n.object.nodes[renamer]
		if renamed == nil {
			continue
		}
		followed, ok := replaceName(text, n.Key, renamed.Name)
		describe := func() Conflict {
			return r.conflictAt(e, "uses "+r.object(n.object.nodes[n.user])+", which "+renamer.String()+" has made "+r.object(renamed))
		}
		if ok && !n.Guess && !n.object.doubtful || r.settle(question{e, ofRename, n.Key}, describe) == renamer {
			text = followed
		}
	}
	return text
}

// replaceName replaces the last whole name in a value's text. It leaves the text as it is
// unless the new name needs no quotes or escapes in any format.
func replaceName(text, old, fresh string) (string, bool) {
	if fresh == "" || strings.TrimFunc(fresh, isNameRune) != "" {
		return text, false
	}
	for end := len(text); ; {
		at := strings.LastIndex(text[:end], old)
		if at < 0 {
			return text, false
		}
		before, after := text[:at], text[at+len(old):]
		if before == strings.TrimRightFunc(before, isNameRune) && after == strings.TrimLeftFunc(after, isNameRune) {
			return before + fresh + after, true
		}
		end = at + len(old) - 1
	}
}

func isNameRune(r rune) bool {
	return r == '_' || r == '-' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r > 0xBF
}

// followUIDs gives our uid to what describes an object by the one that theirs has stamped on it.
func followUIDs(text string, replaced map[string]string) string {
	if len(replaced) == 0 {
		return text
	}
	pieces := strings.Split(text, "@")
	for i := 1; i < len(pieces); i++ {
		rest := strings.TrimLeftFunc(pieces[i], isNameRune)
		if ours, ok := replaced[strings.TrimSuffix(pieces[i], rest)]; ok {
			pieces[i] = ours + rest
		}
	}
	return strings.Join(pieces, "@")
}
