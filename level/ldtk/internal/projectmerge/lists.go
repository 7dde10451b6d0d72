package projectmerge

import (
	"cmp"
	"image"
	"slices"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
)

// blend merges derived values, any of which may be nil. Maps merge key by key, and where
// the sides disagree a deletion wins, or else ours.
func blend(versions [3]*node) *node {
	ours, theirs := versions[merge.Ours], versions[merge.Theirs]
	side, sure := merge.Pick(meaningOf(versions[merge.Base]), meaningOf(ours), meaningOf(theirs))
	switch {
	case versions[merge.Base] == nil && (ours == nil || theirs == nil):
		return cmp.Or(ours, theirs)
	case ours == nil || theirs == nil:
		return nil
	case sure || ours.Kind != datatree.Map || theirs.Kind != datatree.Map:
		return versions[side]
	}
	merged := &node{Kind: datatree.Map}
	for _, it := range slices.Concat(ours.Items, theirs.Items) {
		if value := blend(membersOf(versions, it.Key.Text)); value != nil && get(merged, it.Key.Text) == nil {
			merged.Put(it.Key.Text, value)
		}
	}
	return merged
}

func membersOf(versions [3]*node, key string) (members [3]*node) {
	for side, version := range versions {
		members[side] = get(version, key)
	}
	return members
}

// pairItems returns the keys of our items and then of theirs, and each key's versions.
func pairItems(lists [3][]*node, keyOf func(*node) string) (keys []string, items map[string][3]*node) {
	items = map[string][3]*node{}
	for _, side := range [...]merge.Side{merge.Ours, merge.Theirs, merge.Base} {
		for _, item := range lists[side] {
			key := keyOf(item)
			versions, isKnown := items[key]
			if !isKnown {
				keys = append(keys, key)
			}
			versions[side] = item
			items[key] = versions
		}
	}
	return keys, items
}

// setKeys has the keys of lists whose order means nothing. A rule's tileIds are not among them.
var setKeys = []string{"optionalRules", "flags", "tags", "requiredTags", "excludedTags", "uiFilterTags", "allowedRefTags", "tileIds"}

// markSet lets a list merge item by item.
func markSet(n *merge.Node, list *node, owner *object) {
	n.Rules = cmp.Or(n.Rules, new(merge.Rules))
	n.Rules.Join = func(j merge.Joining) (string, bool) {
		values, ok := owner.in.valuesIn(j)
		var lists [3][]*node
		for side, value := range values {
			lists[side] = itemsOf(value)
		}
		var kept []*node
		keys, items := pairItems(lists, func(item *node) string { return meaningOf(item) })
		for _, key := range keys {
			if item := blend(items[key]); item != nil && !j.Lacks(idOf(targetKinds[n.Name], textOf(item))) {
				kept = append(kept, item)
			}
		}
		return owner.in.respelled(n, list, kept), ok
	}
}

func listsOf(versions [3]*node, key string) (lists [3][]*node) {
	for side, list := range membersOf(versions, key) {
		lists[side] = itemsOf(list)
	}
	return lists
}

func nodesOf(versions [3]*object) (nodes [3]*node) {
	for side, o := range versions {
		if o != nil {
			nodes[side] = o.node
		}
	}
	return nodes
}

func (r *review) blendNeighbours() (patches []splice.Patch) {
	inBoth := func(id string) bool { return r.sides[merge.Ours].has(id) && r.sides[merge.Theirs].has(id) }
	levelOf := func(item *node) string { return idOf(kindLevel, textOf(get(item, "levelIid"))) }
	for _, level := range r.merged.all(kindLevel) {
		lists := listsOf(nodesOf(r.versionsOf(level.id)), "__neighbours")
		keys, items := pairItems(lists, func(item *node) string { return levelOf(item) + "\n" + textOf(get(item, "dir")) })
		var neighbours []*node
		for _, key := range keys {
			item := cmp.Or(items[key][merge.Ours], items[key][merge.Theirs])
			if inBoth(level.id) && inBoth(levelOf(item)) { // a side that lacks either level has no say
				item = blend(items[key])
			}
			if item != nil && !r.isDeleted(levelOf(item)) {
				neighbours = append(neighbours, item)
			}
		}
		if r.merged.byID[level.id] != nil {
			patches = append(patches, level.set("__neighbours", newList(neighbours...))...)
		}
	}
	return patches
}

func iidOfTocItem(item *node) string {
	return textOf(get(cmp.Or(get(item, "iids"), item), "entityIid"))
}

// blendToc merges the table of contents. Where the file has the entities, they say what is in it.
func (r *review) blendToc() []splice.Patch {
	roots := [3]*object{r.sides[merge.Base].root, r.sides[merge.Ours].root, r.sides[merge.Theirs].root}
	if r.merged.root.kind != kindProject || roots[merge.Ours].source("toc") == roots[merge.Theirs].source("toc") {
		return nil
	}
	tocs := listsOf(nodesOf(roots), "toc")
	names, entries := pairItems(tocs, func(n *node) string { return textOf(get(n, "identifier")) })
	var toc []*node
	for _, name := range names {
		if entry := blend(entries[name]); entry != nil {
			toc = append(toc, entry)
		}
	}
	for _, key := range [...]string{"instances", "instancesData"} {
		var everywhere [3][]*node
		for side, toc := range tocs {
			for _, entry := range toc {
				everywhere[side] = append(everywhere[side], itemsOf(get(entry, key))...)
			}
		}
		_, items := pairItems(everywhere, iidOfTocItem)
		for i, entry := range toc {
			name := textOf(get(entry, "identifier"))
			if r.merged.isSplit() {
				toc[i] = with(entry, key, blendTocItems(listsOf(entries[name], key)))
			} else {
				toc[i] = with(entry, key, r.listEntities(name, items))
			}
		}
	}
	for _, side := range bothSides {
		if old := r.merged.root.get("toc"); old != nil && meaningOf(roots[side].get("toc")) == meaningOf(newList(toc...)) {
			return []splice.Patch{splice.Replace(old.Start, old.End, roots[side].source("toc"))}
		}
	}
	return r.merged.root.set("toc", newList(toc...))
}

func blendTocItems(lists [3][]*node) *node {
	var blended []*node
	iids, items := pairItems(lists, iidOfTocItem)
	for _, iid := range iids {
		if item := blend(items[iid]); item != nil {
			blended = append(blended, item)
		}
	}
	return newList(blended...)
}

// listEntities returns the items of the entities of one definition, in the order of the result.
func (r *review) listEntities(identifier string, items map[string][3]*node) *node {
	var list []*node
	for _, entity := range r.merged.all(kindEntity) {
		versions := items[entity.text("iid")]
		item := cmp.Or(blend(versions), versions[merge.Ours], versions[merge.Theirs])
		if item == nil || entity.text("__identifier") != identifier {
			continue
		}
		at := r.merged.drawnAt(entity.parent.parent).Add(pointOf(entity.get("px")))
		item = with(with(item, "worldX", newInt(at.X)), "worldY", newInt(at.Y))
		item = with(with(item, "widPx", entity.get("width")), "heiPx", entity.get("height"))
		if fields := get(item, "fields"); fields != nil {
			for _, field := range entity.children {
				fields = with(fields, field.name(), field.get("__value"))
			}
			item = with(item, "fields", fields)
		}
		list = append(list, item)
	}
	return newList(list...)
}

// drawnAt returns a level's place in its world, also if that is linear and stores none.
func (v *version) drawnAt(level *object) image.Point {
	var before image.Point
	for _, other := range level.parent.all(kindLevel) {
		if other == level {
			break
		}
		before = before.Add(sizeOf(other)).Add(image.Pt(v.LinearGap, v.LinearGap))
	}
	switch level.parent.text("worldLayout") {
	case "LinearHorizontal":
		return image.Pt(before.X, 0)
	case "LinearVertical":
		return image.Pt(0, before.Y)
	}
	return placeOf(level)
}
