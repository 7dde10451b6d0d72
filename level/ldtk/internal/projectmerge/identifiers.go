package projectmerge

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
)

var kindsWithUniqueNames = []kind{kindWorld, kindLevel, kindLayerDef, kindEntityDef, kindFieldDef, kindTileset, kindEnum}

// scopedName is an identifier, which LDtk allows once among siblings of a kind.
type scopedName struct {
	parent     *object
	kind       kind
	identifier string
}

// settleIdentifiers finds two things that the sides have given one identifier. Both stay,
// and the one that isn't chosen gets another.
func (r *review) settleIdentifiers() (patches []splice.Patch) {
	holders := map[scopedName]*object{}
	var pairs [][2]*object
	for _, o := range r.merged.objects {
		name := scopedName{o.parent, o.kind, o.text("identifier")}
		switch {
		case !slices.Contains(kindsWithUniqueNames, o.kind):
		case holders[name] != nil:
			pairs = append(pairs, [2]*object{holders[name], o})
		default:
			holders[name] = o
		}
	}
	for _, pair := range pairs {
		versions := [3]*object{nil, pair[0], pair[1]}
		if !r.hasNamed(merge.Ours, pair[0]) {
			versions = [3]*object{nil, pair[1], pair[0]}
		}
		if r.hasNamed(merge.Ours, versions[merge.Theirs]) || r.hasNamed(merge.Theirs, versions[merge.Ours]) {
			continue // a side had both already
		}
		free := scopedName{pair[0].parent, pair[0].kind, pair[0].name()}
		yielding := automaticallyNamed(versions)
		stem, first := free.identifier+"_", 2
		if letters := strings.TrimRight(free.identifier, "0123456789"); yielding != nil && letters != free.identifier {
			stem, first = letters, numberOf(newString(free.identifier[len(letters):]))
		}
		for n := first; holders[free] != nil; n++ {
			free.identifier = fmt.Sprint(stem, n)
		}
		holders[free] = pair[0]
		if yielding == nil {
			yielding = versions[otherThan(r.settle(nameConflict(versions, free.identifier)))]
		}
		patches = append(patches, rename(yielding, free.identifier)...)
	}
	return patches
}

// automaticallyNamed returns a level whose identifier nobody has chosen, theirs first, or nil.
// One with a file of its own can't be renamed without that file.
func automaticallyNamed(versions [3]*object) *object {
	for _, side := range [...]merge.Side{merge.Theirs, merge.Ours} {
		if level := versions[side]; level.text("useAutoIdentifier") == "true" && !level.in.isSplit() {
			return level
		}
	}
	return nil
}

// hasNamed reports whether a side has an object under the same identifier and parent.
func (r *review) hasNamed(side merge.Side, o *object) bool {
	own := r.sides[side].byID[o.id]
	return own != nil && own.name() == o.name() && own.parent.id == o.parent.id
}

func nameConflict(versions [3]*object, free string) merge.Conflict {
	ours := versions[merge.Ours]
	c := merge.Conflict{
		Object: ours.title(), Property: "identifier",
		Cause:  fmt.Sprintf("both sides have given it to different ones; the chosen one keeps it and the other becomes %q", free),
		Values: [3]*string{nil, &ours.id, &versions[merge.Theirs].id},
	}
	if above := ours.parent; above.kind == kindWorld || above.kind == kindEntityDef {
		c.Object += " of " + above.title()
	}
	if ours.kind == kindLevel && ours.in.isSplit() {
		c.Cause += ", whose own file must be put in place by hand"
	}
	return c
}

func rename(o *object, identifier string) []splice.Patch {
	patches := o.set("identifier", newString(identifier))
	if file := o.text("externalRelPath"); o.kind == kindLevel && file != "" {
		folder, name := path.Split(file)
		patches = append(patches, o.set("externalRelPath", newString(folder+strings.Replace(name, o.name(), identifier, 1)))...)
	}
	return patches
}

// followEnums spells the types of field definitions with their enums' merged names.
func (r *review) followEnums() (patches []splice.Patch) {
	for _, field := range r.merged.all(kindFieldDef) {
		before, name, isEnum := strings.Cut(field.text("__type"), "Enum.")
		if !isEnum || field.get("type") == nil {
			continue
		}
		eachReference("type", field.get("type"), field.kind, func(ref reference) {
			if enum := r.merged.byID[ref.id()]; enum != nil {
				after := name[len(strings.TrimSuffix(name, ">")):]
				patches = append(patches, field.set("__type", newString(before+"Enum."+enum.name()+after))...)
			}
		})
	}
	return patches
}
