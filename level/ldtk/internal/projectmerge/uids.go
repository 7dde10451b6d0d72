package projectmerge

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
)

// targetKinds has what each key with a uid, or a list of them, refers to.
var targetKinds = map[string]kind{
	"tilesetUid": kindTileset, "tilesetId": kindTileset, "tilesetDefUid": kindTileset, "__tilesetDefUid": kindTileset,
	"autoTilesetDefUid": kindTileset, "overrideTilesetUid": kindTileset, "iconTilesetUid": kindTileset,
	"layerDefUid": kindLayerDef, "autoSourceLayerDefUid": kindLayerDef, "autoTilesKilledByOtherLayerUid": kindLayerDef,
	"allowedRefsEntityUid": kindEntityDef, "biomeFieldUid": kindFieldDef, "tagsSourceEnumUid": kindEnum,
	"levelId": kindLevel, "levelUid": kindLevel, "optionalRules": kindRuleGroup,
}

// uid is the number of a definition, a rule or a level.
type uid struct {
	kind   kind
	number string
}

func (u uid) id() string { return idOf(u.kind, u.number) }

func uidOf(o *object) uid { return uid{o.kind, o.text("uid")} }

// reference is a single value that is a uid, or has one in it.
type reference struct {
	uid
	at *node
}

// eachReference visits the uids in the value of a key of an object.
func eachReference(key string, v *node, owner kind, visit func(reference)) {
	whole := func(k kind, values ...*node) {
		for _, n := range values {
			if textOf(n) != "" {
				visit(reference{uid{k, n.Text}, n})
			}
		}
	}
	switch {
	case v == nil:
	case targetKinds[key] != "":
		whole(targetKinds[key], oneOrMany(v)...)
	case key == "defUid" && owner == kindEntity:
		whole(kindEntityDef, v)
	case key == "defUid":
		whole(kindFieldDef, v)
	case key == "type" && textOf(get(v, "id")) == "F_Enum":
		whole(kindEnum, itemsOf(get(v, "params"))...)
	case key == "type" && strings.HasPrefix(textOf(v), "F_Enum("):
		visit(reference{uid{kindEnum, strings.Trim(v.Text[len("F_Enum"):], "()")}, v})
	case key == "autoLayerTiles":
		for _, tile := range itemsOf(v) {
			whole(kindRule, ruleOf(tile))
		}
	default:
		for _, it := range v.Items {
			inner := ""
			if it.Key != nil && key != "fields" { // the toc has users' names as keys there
				inner = it.Key.Text
			}
			eachReference(inner, it.Value, owner, visit)
		}
	}
}

// renumber returns the patches that give things other uids, and make the references follow.
func (v *version) renumber(given map[uid]string) (patches []splice.Patch) {
	if len(given) == 0 {
		return nil
	}
	follow := func(r reference) {
		if number, ok := given[r.uid]; ok {
			patches = append(patches, splice.Replace(r.at.Start, r.at.End, strings.Replace(v.text[r.at.Start:r.at.End], r.number, number, 1)))
		}
	}
	for _, o := range v.objects {
		if o.kind.isNumbered() && o.text("uid") != "" {
			follow(reference{uidOf(o), o.get("uid")})
		}
		for _, it := range o.node.Items {
			if kindsIn[o.kind][it.Key.Text] == "" {
				eachReference(it.Key.Text, it.Value, o.kind, follow)
			}
		}
	}
	return patches
}

// freeUID returns the first number that no version has given out.
func freeUID(versions ...*version) (next int) {
	for _, v := range versions {
		next = max(next, v.root.number("nextUid"))
		for _, o := range v.objects {
			if o.kind.isNumbered() {
				next = max(next, o.number("uid")+1)
			}
		}
	}
	return next
}

// uidClash is two things that the sides have added under one uid.
type uidClash struct {
	ours, theirs *object
	fresh        string
}

// added returns the numbered things of a side that the base lacks.
func (a *alignment) added(side merge.Side) []*object {
	return slices.DeleteFunc(slices.Clone(a.sides[side].objects), func(o *object) bool {
		return !o.kind.isNumbered() || o.text("uid") == "" || a.sides[merge.Base].has(o.id)
	})
}

// alignUIDs gives a new uid to each thing that theirs has added under the uid of another that
// ours has added. That may make further ones differ, by their parent or by what they refer to.
func (a *alignment) alignUIDs() (patches sidePatches) {
	if a.sides[merge.Ours].root.kind == kindLevel {
		a.noteForeignClashes()
		return patches
	}
	ours, added := map[string][]*object{}, a.added(merge.Theirs)
	for _, o := range a.added(merge.Ours) {
		ours[o.text("uid")] = append(ours[o.text("uid")], o)
	}
	clashing := map[string]bool{}
	for count := -1; count < len(clashing); {
		count = len(clashing)
		for _, o := range added {
			rivals := ours[o.text("uid")]
			isSame := func(rival *object) bool { return a.areOneThing(rival, o) && !a.dependsOn(o, clashing) }
			if len(rivals) > 0 && !clashing[o.id] && !slices.ContainsFunc(rivals, isSame) {
				clashing[o.id] = true
			}
		}
	}
	given, next := map[uid]string{}, freeUID(a.sides[:]...)
	for _, o := range added {
		if clashing[o.id] && given[uidOf(o)] == "" {
			given[uidOf(o)] = strconv.Itoa(next)
			a.noteClash(uidClash{ours[o.text("uid")][0], o, given[uidOf(o)]})
			next++
		}
	}
	patches[merge.Theirs] = a.sides[merge.Theirs].renumber(given)
	return patches
}

// dependsOn reports whether a new definition or rule is in one of some others, or refers to one.
func (a *alignment) dependsOn(o *object, others map[string]bool) bool {
	if o.kind == kindLevel || a.sides[merge.Base].text == "" {
		return false
	}
	found := others[o.parent.id]
	eachReference("", o.node, o.kind, func(r reference) { found = found || others[r.id()] })
	return found
}

func (a *alignment) areOneThing(ours, theirs *object) bool {
	switch {
	case ours.id != theirs.id:
		return false
	case ours.kind == kindLevel:
		return true
	case ours.parent.id != theirs.parent.id:
		return false
	case a.sides[merge.Base].text == "": // both have added the file, so nothing is known to be new
		return ours.name() == theirs.name()
	}
	return meaningOf(ours.node) == meaningOf(theirs.node)
}

func (a *alignment) noteClash(c uidClash) {
	if a.sides[merge.Ours].isSplit() || a.sides[merge.Theirs].isSplit() {
		a.clashes = append(a.clashes, c)
		return
	}
	a.note("both sides have added uid %s; their %s is now %s", c.theirs.text("uid"), c.theirs.title(), c.fresh)
}

// settleUIDs asks who keeps each uid that the levels' own files may use.
func (r *review) settleUIDs() []splice.Patch {
	given := map[uid]string{}
	for _, c := range r.clashes {
		old := c.ours.text("uid")
		side := r.settle(merge.Conflict{
			Object: "uid " + old, Values: [3]*string{nil, new(c.ours.title()), new(c.theirs.title())},
			Cause: fmt.Sprintf("added by both sides; the chosen one keeps it and the other gets %s, which must be changed by hand in the levels' own files", c.fresh),
		})
		if side == merge.Theirs {
			given[uidOf(c.ours)], given[uid{c.theirs.kind, c.fresh}] = c.fresh, old
		}
	}
	return r.merged.renumber(given)
}

// noteForeignClashes finds, in a level's own file, the uids that the sides' projects have given to different things.
func (a *alignment) noteForeignClashes() {
	var names [3]map[string]string
	for side, v := range a.sides {
		names[side] = map[string]string{}
		for _, o := range v.objects {
			names[side][o.definitionID()] = o.text("__identifier")
		}
	}
	for _, o := range a.sides[merge.Theirs].objects {
		id, theirs := o.definitionID(), o.text("__identifier")
		if ours := names[merge.Ours][id]; ours != "" && ours != theirs && names[merge.Base][id] == "" {
			a.note("%s is %q in ours and %q in theirs; give each the uid that it has in the merged project", id, ours, theirs)
			delete(names[merge.Ours], id)
		}
	}
}

func (r *review) raiseCounter() []splice.Patch {
	return r.merged.root.set("nextUid", newInt(freeUID(r.merged, r.sides[merge.Ours], r.sides[merge.Theirs])))
}
