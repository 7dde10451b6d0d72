package match

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// parse reads objects such as "g,name=a( crate,pos=1_0_0 ) lamp", and lists them in order.
// The key "#" is a format's id, and "_" in a value is a space.
func parse(text string) (root *Object, all []*Object) {
	root = new(Object)
	parent := root
	for word := range strings.FieldsSeq(text) {
		if word == ")" {
			parent = parent.Parent
			continue
		}
		word, opens := strings.CutSuffix(word, "(")
		parts := strings.Split(word, ",")
		o := &Object{Class: parts[0]}
		for _, part := range parts[1:] {
			if key, value, _ := strings.Cut(part, "="); key == "#" {
				o.ID = value
			} else {
				o.Put(Value{Name: key, Text: strings.ReplaceAll(value, "_", " ")})
			}
		}
		parent.Add(o, "")
		all = append(all, o)
		if opens {
			parent = o
		}
	}
	return root, all
}

// paired returns for each old object the index of its partner, or -1.
func paired(before, after string) []int {
	oldRoot, old := parse(before)
	freshRoot, fresh := parse(after)
	Pair(oldRoot, freshRoot)
	var places []int
	for _, o := range old {
		places = append(places, indexOf(fresh, o.Partner))
	}
	return places
}

func indexOf(all []*Object, o *Object) int {
	if o == nil {
		return -1
	}
	if all[o.order] != o {
		panic("the order of a file is wrong")
	}
	return o.order
}

// followed is like paired, by the text of each old object's trail.
func followed(t interface{ Fatalf(string, ...any) }, before, after string) []int {
	oldRoot, old := parse(before)
	freshRoot, fresh := parse(after)
	oldFile, freshFile := NewFile(oldRoot), NewFile(freshRoot)
	var places []int
	for _, o := range old {
		text := oldFile.Trail(o).String()
		trail, err := ParseTrail(text)
		if err != nil {
			t.Fatalf("the trail %q can't be read: %v", text, err)
		}
		found, _ := freshFile.Follow(trail)
		places = append(places, indexOf(fresh, found.Object))
	}
	return places
}

func TestBothWaysOfMatchingWeighTheSameEvidence(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"an id, whatever else", "c,uid=p,x=1 c,uid=q,x=2", "c,uid=q,x=1 c,uid=p,x=2", "[1 0]"},
		{"a format's id, through a rename", "c,#=1,name=a", "g( c,#=1,name=b )", "[1]"},
		{"different ids, though all else is equal", "c,uid=p,name=a c,#=1,x=1", "c,uid=q,name=a c,#=2,x=1", "[-1 -1]"},
		{"an id that a merge has handed on", "c,#=1,name=a", "d,#=1,name=b", "[-1]"},
		{"a new object without a uid among stamped ones", "c,uid=p,x=1 c,uid=q", "c,x=1 c,uid=q", "[-1 1]"},
		{"a stamp", "c,x=1 c,x=2", "c,x=2,uid=p c,x=1,uid=q", "[1 0]"},
		{"a name, whatever the values", "c,name=a,x=1 c,name=b,x=2", "c,name=b,x=1 c,name=a,x=2", "[1 0]"},
		{"a name, in a new group", "c,name=a", "g( c,name=a )", "[1]"},
		{"a name among siblings", "g,name=l( c,name=a,x=1 ) g,name=r( c,name=a,x=2 )", "g,name=l( c,name=a,x=2 ) g,name=r( c,name=a,x=1 )", "[0 1 2 3]"},
		{"a former name", "c,name=a c,name=z", "c,name=z c,name=b,formerNames=a", "[1 0]"},
		{"never across classes", "c,name=a", "d,name=a", "[-1]"},
		{"another spelling of a number", "c,x=10 c,x=20", "c,x=5 c,x=2e1 c,x=10.0", "[2 1]"},
		{"values don't trade places", "d c,x=1,y=2", "c,x=2,y=1 c,x=7,y=9 d", "[2 -1]"},
		{"a nudge", "c,pos=1_0_0 c,pos=2_0_0 c,pos=3_0_0", "c,pos=0_0_0 c,pos=1_0_0 c,pos=2.1_0_0 c,pos=3_0_0", "[1 2 3]"},
		{"a new coin in an old one's place", "c,pos=1_0_0 c,pos=2_0_0 c,pos=3_0_0", "c,pos=1_0_0 c,pos=50_0_0 c,pos=3_0_0", "[0 -1 2]"},
		{"a common value ties nothing", "c,k=gold,x=1,y=1 c,k=gold,x=2,y=2", "c,k=gold,x=1,y=1 c,k=gold,x=70,y=90", "[0 -1]"},
		{"a lookalike doesn't inherit", "c,x=1,y=5,w=2 c,x=2,y=5,w=2", "c,x=2,y=5,w=2", "[-1 0]"},
		{"moved to another group", "g,name=l( c,x=1,y=7 c,x=2,y=8 ) g,name=r( d )", "g,name=l( c,x=2,y=8 ) g,name=r( d c,x=1,y=7 )", "[0 4 1 2 3]"},
		{"a tuned group, by its contents", "g,tint=red( c,x=1 ) g,tint=tan( c,x=2 )", "g,tint=blue( c,x=2 ) g,tint=pink( c,x=1 )", "[2 3 0 1]"},
		{"a new group that shares nothing", "d g( c,x=1 ) e", "d g( f,y=2 ) e", "[0 -1 -1 3]"},
		{"the first twin tuned", "c,x=1 c,x=1 c,x=1", "c,x=1,y=2 c,x=1 c,x=1", "[0 1 2]"},
		{"a twin added before a neighbour", "d e c", "d c e c", "[0 2 3]"},
		{"a twin removed before a neighbour", "d c e c", "d e c", "[0 -1 1 2]"},
	} {
		if got := fmt.Sprint(paired(c.before, c.after)); got != c.want {
			t.Errorf("%s: Pair gives %s, want %s", c.name, got, c.want)
		}
		if got := fmt.Sprint(followed(t, c.before, c.after)); got != c.want {
			t.Errorf("%s: trails give %s, want %s", c.name, got, c.want)
		}
	}
}

var smallLevel = rapid.StringMatching(`((g(,x=[12])?\( ([cd](,name=[ab])?(,x=[12])? ){0,3}\) )|([cd](,name=[ab])?(,x=[12])?(,y=[12])? )){0,8}`)

func TestPairsAreOneToOneAndRepeatable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := smallLevel.Draw(t, "before"), smallLevel.Draw(t, "after")
		places := paired(before, after)
		for i, j := range places {
			if j >= 0 && slices.Index(places, j) != i {
				t.Fatalf("got %v", places)
			}
		}
		if again := paired(before, after); !slices.Equal(places, again) {
			t.Fatalf("got %v and then %v", places, again)
		}
	})
}

func TestInAnUnchangedLevelEveryTrailLeadsToItsOwnObject(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := smallLevel.Draw(t, "level")
		for i, j := range followed(t, text, text) {
			if i != j {
				t.Fatalf("object %d is found at %d", i, j)
			}
		}
	})
}

// Every sibling is tuned, and one is inserted, so that neither digests nor places help.
func TestManyChangedSiblingsHaveNoCliff(t *testing.T) {
	const side = 60
	for name, format := range map[string]string{"in a row": "c,template=%s,pos=%d.%02d_0_0 ", "on a grid": "c,template=%s,x=%d,y=%d "} {
		var before, after strings.Builder
		for i := range side * side {
			if i == side*side/3 {
				fmt.Fprintf(&after, format, "rubber", 9000, 99)
			}
			fmt.Fprintf(&before, format, "steel", i/side, i%side)
			fmt.Fprintf(&after, format, "rubber", i/side, i%side)
		}
		for i, j := range paired(before.String(), after.String()) {
			if want := i + min(i/(side*side/3), 1); j != want {
				t.Fatalf("%s: object %d is paired with %d, want %d", name, i, j, want)
			}
		}
	}
}

func BenchmarkPairChangedSiblings(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		var before, after strings.Builder
		after.WriteString("c,x=-9,y=-9 ")
		for i := range count {
			fmt.Fprintf(&before, "c,template=steel,x=%d,y=%d ", i/316, i%316)
			fmt.Fprintf(&after, "c,template=rubber,x=%d,y=%d ", i/316, i%316)
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if places := paired(before.String(), after.String()); places[count-1] != count {
					b.Fatalf("the last is paired with %d", places[count-1])
				}
			}
		})
	}
}

func FuzzTrail(f *testing.F) {
	f.Add("/ group:top ^^ / crate pos=1,2 a=#k3f9a +t8fvb !u4i3f:50 ~89ra9.9jc1c..1.2 // lamp @x7")
	root, _ := parse("group,name=top( crate,pos=1_2 crate crate ) lamp,uid=x7")
	f.Fuzz(func(t *testing.T, text string) {
		trail, err := ParseTrail(text)
		if err != nil {
			return
		}
		if found, err := NewFile(root).Follow(trail); (err == nil) != (found.Object != nil) {
			t.Fatalf("found %v with the error %v", found.Object, err)
		}
	})
}
