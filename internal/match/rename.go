package match

import (
	"slices"
	"strings"
)

// lineage is the key of the first so many of the names that an object has had.
func lineage(o *Object, length int) className {
	names := append(slices.Clone(o.FormerNames), o.Name)
	return className{o.Class, strings.Join(names[:length], "\x00")}
}

// byLineage joins an old object to the one whose former names are the names that it has had.
// That outranks the name itself, which another object may have taken since.
func (p *pairing) byLineage() {
	renamed := slices.DeleteFunc(slices.Clone(p.fresh.objects), func(o *Object) bool { return len(o.FormerNames) == 0 })
	if len(renamed) == 0 {
		return
	}
	whole := func(o *Object) className { return lineage(o, len(o.FormerNames)+1) }
	olds, heirs := groupBy(p.old.objects, whole), map[*Object][]*Object{}
	for _, fresh := range renamed {
		if len(olds[whole(fresh)]) > 0 { // it was renamed before the old version
			continue
		}
		for length := len(fresh.FormerNames); length > 0; length-- {
			if same := olds[lineage(fresh, length)]; len(same) == 1 && same[0].Name != "" {
				heirs[same[0]] = append(heirs[same[0]], fresh)
				break
			}
		}
	}
	for _, old := range p.old.objects {
		if len(heirs[old]) == 1 && p.mayJoin(old, heirs[old][0]) {
			p.join(old, heirs[old][0])
		}
	}
}

// byFormerName is for former names that are not complete, as people write them.
func (p *pairing) byFormerName() {
	for _, fresh := range p.fresh.objects {
		for _, name := range slices.Backward(fresh.FormerNames) {
			old := p.old.named(fresh.Class, name)
			if len(old) == 1 && p.mayJoin(old[0], fresh) && len(singles(p.fresh.formerlyNamed(fresh.Class, name))) == 1 {
				p.join(old[0], fresh)
			}
		}
	}
}

func (f *File) formerlyNamed(class, name string) []*Object {
	if f.byFormerName == nil {
		f.byFormerName = map[className][]*Object{}
		for _, o := range f.objects {
			for _, former := range slices.Compact(slices.Sorted(slices.Values(o.FormerNames))) {
				if key := (className{o.Class, former}); former != o.Name {
					f.byFormerName[key] = append(f.byFormerName[key], o)
				}
			}
		}
	}
	return f.byFormerName[className{class, name}]
}

// rekeyed returns values of a class under the keys that their properties have now.
func (f *File) rekeyed(class string, values []trait) []trait {
	keys := f.keysOf(class)
	if len(keys) == 0 {
		return values
	}
	values = slices.Clone(values)
	for i := range values {
		if key := keys[values[i].key]; key != "" {
			values[i].key = key
		}
	}
	return values
}

// keysOf returns the key of each name that a renamed property of a class has or had.
func (f *File) keysOf(class string) map[string]string {
	if keys, known := f.keys[class]; known {
		return keys
	}
	keys := map[string]string{}
	for _, o := range f.ofClass(class) {
		for _, v := range o.Values {
			if v.Property != nil && v.Property.Name() != v.key() && keys[v.Property.Name()] == "" {
				for _, name := range append(v.Property.FormerNames(), v.Property.Name()) {
					keys[name] = v.key()
				}
			}
		}
	}
	f.keys[class] = keys
	return keys
}
