package match

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/report"
)

// Trail is the brief sketches that lead to one object: for each file on the way, its
// own or its instance's, and those of the groups that it can't be found without.
//
// In its text each sketch starts with the class and any name, as "lamp:red". A "/" leads
// to a child and a "//" into an instance's prefab. A trail through a file starts with
// "/" if its first object is a child of the root.
type Trail [][]step

type step struct {
	Sketch
	underRoot bool
}

// Trail describes an object of the file, or of a prefab at any depth.
func (f *File) Trail(o *Object) Trail {
	var trail Trail
	for ; o != nil && o.Parent != nil && o != f.root.instance; o = o.instance {
		file := f.Holding(o)
		var steps []step
		for above := o; above != file.root; above = above.Parent {
			s := step{file.Sketch(above, Brief), above.Parent == file.root}
			// A parent that a name or an id finds takes little room, and gives the place a meaning.
			isEnough := s.standsAlone() && (s.deep == 0 || !file.isKnownByName(above.Parent))
			if isEnough && s.deep != 0 && !s.underRoot && file.byOwnValues(above.Parent.badge()) != nil {
				s.above = above.Parent.badge()
			}
			steps = append(steps, s)
			if isEnough {
				break
			}
		}
		slices.Reverse(steps)
		trail = append(trail, steps)
	}
	slices.Reverse(trail)
	return trail
}

func (f *File) isKnownByName(o *Object) bool {
	return o != f.root && (f.nameReach(o) == inFile || f.idsOf(o) != ids{})
}

// byOwnValues returns the one object that has a badge, if it has values, or nil.
func (f *File) byOwnValues(badge mark) *Object {
	if badge == 0 {
		return nil
	}
	if same := f.withBadge(badge); len(same) == 1 && len(same[0].Values) > 0 {
		return same[0]
	}
	return nil
}

// Failure puts the trail's object before a reason for not finding it.
func (t Trail) Failure(reason error) error {
	return fmt.Errorf("%v %w", t.last(), reason)
}

func (t Trail) last() Sketch {
	steps := t[len(t)-1]
	return steps[len(steps)-1].Sketch
}

// IsPlain reports whether the trail's object can be known by itself, by its uid or its values.
func (t Trail) IsPlain() bool {
	s := t.last()
	return len(t) == 1 && (s.uid != "" || s.deep != 0 && len(s.traits.contents) == 0 && s.standsAlone())
}

// Classes returns the class of each object that the trail describes.
func (t Trail) Classes() []string {
	var classes []string
	for _, s := range slices.Concat(t...) {
		classes = append(classes, s.Class)
	}
	return classes
}

// Follow returns the object that a trail leads to.
func (f *File) Follow(t Trail) (Found, error) {
	var found Found
	certain := true
	for i, steps := range t {
		if i > 0 {
			f = f.Prefab(found.Object)
		}
		if f == nil {
			return Found{}, t.Failure(ErrGone)
		}
		var err error
		parent := f.byOwnValues(steps[0].above)
		if steps[0].underRoot {
			parent = f.root
		}
		for _, s := range steps {
			found, err = f.Find(s.Sketch, parent) // without its parent, an object may still be found
			parent, certain = found.Object, certain && found.Certain
		}
		if err != nil {
			return Found{}, t.Failure(err)
		}
	}
	return Found{found.Object, certain}, nil
}

func (t Trail) String() string {
	files := make([]string, len(t))
	for i, steps := range t {
		var words []string
		for j, s := range steps {
			if j > 0 || s.underRoot && s.ids == (ids{}) {
				words = append(words, "/")
			}
			head := escape(s.Class)
			if s.Name != "" {
				head += ":" + escape(s.Name)
			}
			words = append(words, head)
			if text := s.Text(); text != "" {
				words = append(words, text)
			}
		}
		files[i] = strings.Join(words, " ")
	}
	return strings.Join(files, " // ")
}

// ParseTrail reads what [Trail.String] has written.
func ParseTrail(text string) (Trail, error) {
	var trail Trail
	for file := range strings.SplitSeq(strings.Join(strings.Fields(text), " "), " // ") {
		file, underRoot := strings.CutPrefix(file, "/ ")
		var steps []step
		for spelled := range strings.SplitSeq(file, " / ") {
			s, err := parseStep(spelled)
			if err != nil {
				return nil, err
			}
			steps = append(steps, step{s, underRoot && len(steps) == 0})
		}
		trail = append(trail, steps)
	}
	return trail, nil
}

func parseStep(text string) (Sketch, error) {
	head, rest, _ := strings.Cut(text, " ")
	class, name, _ := strings.Cut(head, ":")
	class, badClass := url.QueryUnescape(class)
	name, badName := url.QueryUnescape(name)
	if class == "" || badClass != nil || badName != nil {
		return Sketch{}, fmt.Errorf("%s is no class", report.Quote(head))
	}
	s, err := ParseSketch(class, name, rest)
	if err == nil && s.deep == 0 && s.nameReach == nowhere && s.ids == (ids{}) {
		err = fmt.Errorf("%s says too little", report.Quote(text))
	}
	return s, err
}
