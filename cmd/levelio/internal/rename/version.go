package rename

import (
	"math"

	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/tree"
)

// version is a level as it loads before or after a rename. No rename adds, removes or
// moves an element, so an element is the same in both if it has the same number.
type version struct {
	*load.Loader
	numbers map[*fileset.File]map[source.Handle]int
	models  prefab.Models
	targets map[*tree.Node]*prefab.Targets
}

// loadVersion loads a level with other bytes for some of its files, by their identities.
func loadVersion(host load.Host, contents map[string]string) (*version, error) {
	given := map[string]string{}
	for _, f := range host.Loader().Files().All() {
		if raw, differs := contents[game.Identity(f.Path)]; differs {
			given[f.Path] = raw
		}
	}
	v := &version{
		Loader: host.Loader(), numbers: map[*fileset.File]map[source.Handle]int{},
		models: prefab.Models{}, targets: map[*tree.Node]*prefab.Targets{},
	}
	var err error
	if len(given) > 0 {
		v.Loader, err = host.LoadWith(given)
	}
	return v, err
}

// elementKey tells an element from all others, in either version.
type elementKey struct {
	path   string
	number int
}

func (v *version) keyOf(n *tree.Node) elementKey {
	element := v.ElementOf(n)
	f := element.File
	if v.numbers[f] == nil {
		numbers := map[source.Handle]int{}
		stream := f.Document().Stream(math.MaxInt32, nil)
		for tag := stream.Next(); tag != nil; tag = stream.Next() {
			numbers[tag.At] = len(numbers)
		}
		v.numbers[f] = numbers
	}
	return elementKey{f.Path, v.numbers[f][element.Tags[0]]}
}

func (v *version) targetsOf(instance *tree.Node) *prefab.Targets {
	if v.targets[instance] == nil {
		v.targets[instance] = v.models.TargetsOf(instance)
	}
	return v.targets[instance]
}

// counterparts returns the later node of each earlier one. What an override adds has none
// while the override applies to another object, or to nothing.
func counterparts(before, after *version) map[*tree.Node]*tree.Node {
	later := map[*tree.Node]*tree.Node{}
	var pair func(a, b *tree.Node)
	pair = func(a, b *tree.Node) {
		later[a] = b
		if a.First == nil {
			return
		}
		children := map[elementKey]*tree.Node{}
		for child := range b.Children(0) {
			children[after.keyOf(child)] = child
		}
		for child := range a.Children(0) {
			if same := children[before.keyOf(child)]; same != nil {
				pair(child, same)
			}
		}
	}
	pair(before.Tree().Root(), after.Tree().Root())
	return later
}
