package match

import "slices"

// File indexes the objects of one file: a level's own, or a prefab's in one instance.
// It fills its indexes when they are first needed, and so serves one goroutine.
type File struct {
	root    *Object
	objects []*Object

	byUID, byID  map[string][]*Object
	byName       map[className][]*Object
	byFormerName map[className][]*Object
	byFamily     map[*Object]map[string][]*Object
	byClass      map[string][]*Object
	censuses     map[string]*census
	keys         map[string]map[string]string
	byContent    *holderIndex
	byDeep       *holderIndex
	byBadge      *holderIndex
	ranks        map[*Object]rank
	prefabs      map[*Object]*File
}

type className struct{ class, name string }

// NewFile indexes the objects below a root. They must not change afterwards.
func NewFile(root *Object) *File {
	root.digestAll()
	f := &File{root: root, censuses: map[string]*census{}, keys: map[string]map[string]string{}}
	root.walk(func(o *Object) {
		o.order = len(f.objects)
		f.objects = append(f.objects, o)
	})
	return f
}

// Root returns the object that all others of the file are below.
func (f *File) Root() *Object { return f.root }

// Prefab returns the file that one of this file's objects brings in, or nil.
func (f *File) Prefab(instance *Object) *File {
	if instance.Prefab != nil && f.prefabs[instance] == nil {
		if f.prefabs == nil {
			f.prefabs = map[*Object]*File{}
		}
		f.prefabs[instance] = NewFile(instance.Prefab)
	}
	return f.prefabs[instance]
}

// Holding returns the file that has an object: this one, or a prefab at any depth.
func (f *File) Holding(o *Object) *File {
	if o.instance == f.root.instance {
		return f
	}
	return f.Holding(o.instance).Prefab(o.instance)
}

// Around returns the file with that path which has an object, or has an instance around
// it. It returns nil if there is none.
func (f *File) Around(o *Object, path string) *File {
	for o != nil && o.file != path {
		o = o.instance
	}
	if o == nil {
		return nil
	}
	return f.Holding(o)
}

// Telling returns the objects of which the file says more than their class.
func (f *File) Telling() []*Object {
	return slices.DeleteFunc(slices.Clone(f.objects), func(o *Object) bool { return o.Name == "" && len(o.Values) == 0 })
}

// indexed returns an index of the file's objects, which it fills on the first call.
// Objects whose key is the zero value are left out.
func indexed[K comparable](f *File, index *map[K][]*Object, key func(*Object) K) map[K][]*Object {
	if *index == nil {
		*index = groupBy(f.objects, key)
	}
	return *index
}

func groupBy[K comparable](objects []*Object, key func(*Object) K) map[K][]*Object {
	var none K
	groups := map[K][]*Object{}
	for _, o := range objects {
		if k := key(o); k != none {
			groups[k] = append(groups[k], o)
		}
	}
	return groups
}

func uidOf(o *Object) string   { return o.UID }
func classOf(o *Object) string { return o.Class }
func idOf(o *Object) string    { return o.ID }

func nameOf(o *Object) className {
	if o.Name == "" {
		return className{}
	}
	return className{o.Class, o.Name}
}

func (f *File) withUID(uid string) []*Object { return indexed(f, &f.byUID, uidOf)[uid] }
func (f *File) withID(id string) []*Object   { return indexed(f, &f.byID, idOf)[id] }

func (f *File) named(class, name string) []*Object {
	return indexed(f, &f.byName, nameOf)[className{class, name}]
}

func (f *File) ofClass(class string) []*Object {
	return indexed(f, &f.byClass, classOf)[class]
}

func (f *File) childrenOfClass(parent *Object, class string) []*Object {
	if parent == nil { // the sketch's own is not known
		return nil
	}
	if f.byFamily[parent] == nil {
		if f.byFamily == nil {
			f.byFamily = map[*Object]map[string][]*Object{}
		}
		f.byFamily[parent] = groupBy(parent.Children, classOf)
	}
	return f.byFamily[parent][class]
}

// withDeep returns the objects that have the same values and contents.
func (f *File) withDeep(m mark) []*Object {
	if f.byDeep == nil {
		f.byDeep = newHolderIndex(f.objects, len(f.objects), func(o *Object, yield func(digest)) { yield(digest(o.deep.mark())) })
	}
	return f.byDeep.of(digest(m))
}

func (f *File) withBadge(m mark) []*Object {
	if f.byBadge == nil {
		f.byBadge = newHolderIndex(f.objects, len(f.objects), func(o *Object, yield func(digest)) { yield(digest(o.badge())) })
	}
	return f.byBadge.of(digest(m))
}

// idsOf returns those of an object's ids that are unique in the file. Others are no evidence.
func (f *File) idsOf(o *Object) ids {
	var unique ids
	if o.UID != "" && len(f.withUID(o.UID)) == 1 {
		unique.uid = o.UID
	}
	if o.ID != "" && len(f.withID(o.ID)) == 1 {
		unique.id = o.ID
	}
	return unique
}

// rulesOut reports whether ids say that an object of the file is not an old one. In a file
// with uids, one without any is new. A uid outranks a format's id, which a merge may change.
func (f *File) rulesOut(old ids, o *Object) bool {
	if old.uid != "" && len(indexed(f, &f.byUID, uidOf)) > 0 {
		return o.UID != old.uid
	}
	return old.id != "" && o.ID != "" && o.ID != old.id
}

func (f *File) censusOf(class string) *census {
	if f.censuses[class] == nil {
		f.censuses[class] = newCensus(f.ofClass(class))
	}
	return f.censuses[class]
}

// contentHolders returns the objects that add a mark to the contents of their groups.
func (f *File) contentHolders(m mark) []*Object {
	if f.byContent == nil {
		f.byContent = newHolderIndex(f.objects, valueCount(f.objects), func(o *Object, yield func(digest)) {
			o.eachContentMark(func(m mark) { yield(digest(m)) })
		})
	}
	return f.byContent.of(digest(m))
}

// rank is an object's place from 0 among its siblings of one class, and among its twins:
// those that are the same in values and contents too.
type rank struct{ place, of, twin, twins int }

func (f *File) rankOf(o *Object) rank {
	if r, known := f.ranks[o]; known {
		return r
	}
	if f.ranks == nil {
		f.ranks = map[*Object]rank{}
	}
	ofClass, twins := map[string]int{}, map[digest]int{}
	for _, sibling := range o.Parent.Children {
		f.ranks[sibling] = rank{place: ofClass[sibling.Class], twin: twins[sibling.deep]}
		ofClass[sibling.Class]++
		twins[sibling.deep]++
	}
	for _, sibling := range o.Parent.Children {
		r := f.ranks[sibling]
		r.of, r.twins = ofClass[sibling.Class], twins[sibling.deep]
		f.ranks[sibling] = r
	}
	return f.ranks[o]
}

// fewObjects is how many objects are all compared with an old one. Of more, only those
// are that share its rarest traits, so that the cost of one stays the same in any level.
const fewObjects = 128

// resembling returns the objects of a class that are worth comparing with some traits.
func (f *File) resembling(class string, old *traits) []*Object {
	c := f.censusOf(class)
	if len(c.members) <= fewObjects {
		return c.members
	}
	var lists [][]*Object
	for i := range old.values {
		if holders := c.holders.of(old.values[i].digest()); len(holders) > 0 {
			lists = append(lists, holders)
		}
	}
	slices.SortStableFunc(lists, func(a, b []*Object) int { return len(a) - len(b) })
	const enough = 8
	var found []*Object
	for _, list := range lists {
		if len(found) < enough && len(list) <= fewObjects {
			found = append(found, list...)
		}
	}
	if len(found) == 0 && len(lists) > 1 { // no value is rare, but two together may be, as on a grid
		found = c.holdingBoth(lists[0], lists[1])
	}
	found = append(found, f.containing(class, old.contents)...)
	seen := make(map[*Object]bool, len(found))
	return slices.DeleteFunc(found, func(o *Object) bool {
		repeated := seen[o]
		seen[o] = true
		return repeated
	})
}

// holdingBoth returns the first few members that are in two lists of holders.
func (c *census) holdingBoth(a, b []*Object) []*Object {
	const longest = 16 * fewObjects
	var both []*Object
	for i, j := 0, 0; i < min(len(a), longest) && j < min(len(b), longest) && len(both) < fewObjects/8; {
		switch {
		case a[i].order < b[j].order:
			i++
		case a[i].order > b[j].order:
			j++
		default:
			both = append(both, a[i])
			i++
			j++
		}
	}
	return both
}

// containing returns groups of a class that hold some rare contents.
func (f *File) containing(class string, contents []mark) []*Object {
	const rare, highest = 4, 8
	var groups []*Object
	for _, m := range contents {
		holders := f.contentHolders(m)
		if len(holders) > rare || len(groups) > fewObjects {
			continue
		}
		for _, holder := range holders {
			for above, steps := holder.Parent, 0; above != f.root && steps < highest; above, steps = above.Parent, steps+1 {
				if above.Class == class {
					groups = append(groups, above)
				}
			}
		}
	}
	return groups
}
