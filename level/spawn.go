package level

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Values are the properties of a new object, as text. "template" names its
// template, and for an object of class "instance", "file" names its prefab.
type Values map[string]string

// Props are the properties of a new object, like [Values], but as Go values. Each may be
// anything that [bag.Bag.Set] takes, including an object for a reference.
type Props map[string]any

// Spawn adds an object as the last child of parent, or with nil of the root, and
// runs its hook. It refuses what Set would, and then adds nothing.
func (l *Level) Spawn(parent Object, class string, values Values) (Object, error) {
	return SpawnAs[Object](l, parent, class, values.props())
}

// SpawnAs is like [Level.Spawn], but takes Go values and returns the object as a T. It fails if
// the class's objects are of another type. With [Object] as T, any class fits.
func SpawnAs[T Object](l *Level, parent Object, class string, props Props) (T, error) {
	return spawnAs[T](l, parent, class, props, false)
}

// SpawnTransient is like [SpawnAs], for an object that is never saved: neither it nor anything
// below it gets into a level file, a save game or the blueprint. A reference that was set
// to it is saved as empty. Reloads keep it, and updates carry it.
func SpawnTransient[T Object](l *Level, parent Object, class string, props Props) (T, error) {
	return spawnAs[T](l, parent, class, props, true)
}

func spawnAs[T Object](l *Level, parent Object, class string, props Props, transient bool) (none T, err error) {
	n, p, err := l.createWith(parent, class, props)
	if err != nil {
		return none, err
	}
	o, fits := objectOf(n).(T)
	if !fits {
		return none, fmt.Errorf("an object of class %q is a %T, and no %v", n.Class(), objectOf(n), reflect.TypeFor[T]())
	}
	l.tree.Sweep()
	if transient {
		l.tree.MakeTransient(n)
	}
	l.tree.Spawn(n, p)
	l.pinProps(n, props)
	if l.heard() {
		nodes := []*node{n}
		if n.First != nil {
			nodes = slices.Collect(tree.Current.Walk(n))
		}
		l.appear(nodes, store.BySpawn)
	}
	return o, nil
}

func (v Values) props() Props {
	props := make(Props, len(v))
	for name, text := range v {
		props[name] = text
	}
	return props
}

// create returns a new subtree, and the parent that it is not yet linked to.
func (l *Level) create(parent Object, class string, values Values) (n, p *node, err error) {
	return l.createWith(parent, class, values.props())
}

func (l *Level) createWith(parent Object, class string, props Props) (n, p *node, err error) {
	p, err = l.nodeOf(cmp.Or(parent, l.Root()))
	if err != nil {
		return nil, nil, err
	}
	n, err = l.loader.NewObject(class)
	if err != nil {
		return nil, nil, err
	}
	file, _ := props[prefab.FileAttr].(string)
	l.loader.LearnParameters(n, file)
	names := make([]string, 0, 8)
	for name := range props {
		names = append(names, name)
	}
	slices.Sort(names)
	var arguments []string
	for _, name := range names {
		if file != "" && prefab.IsInstance(n.Class()) && isObjectOrNil(props[name]) {
			arguments = append(arguments, name)
			continue
		}
		needsNoDeclaration := name == prefab.FileAttr && prefab.IsInstance(n.Class()) || l.loader.IsBuiltin(name)
		if needsNoDeclaration && n.Rec.Table().Class.Property(name) == nil {
			n.Rec.Put(n.Rec.Table().Intern(name), store.Given(""))
		}
		if err := l.give(n, name, props[name]); err != nil {
			return nil, nil, err
		}
	}
	if err := l.loader.ExpandSpawn(n); err != nil {
		return nil, nil, err
	}
	if err := l.giveArguments(n, arguments, props); err != nil {
		return nil, nil, err
	}
	return n, p, l.loader.Fits(n, p)
}

func isObjectOrNil(value any) bool {
	_, isObject := value.(Object)
	return isObject || value == nil
}

// giveArguments gives a new instance the values whose texts depend on what its parameters set,
// which is known only once it has its prefab's objects.
func (l *Level) giveArguments(instance *node, names []string, props Props) error {
	for _, name := range names {
		o, _ := props[name].(Object)
		if err := l.giveArgument(instance, name, o); err != nil {
			return err
		}
		l.loader.PassAgain(instance)
	}
	return nil
}

func (l *Level) giveArgument(instance *node, name string, o Object) error {
	if Of(o) == l && l.catalogueOf(instance.Rec, name) == nil {
		return l.give(instance, name, o)
	}
	var target *store.Record
	if !isNil(o) {
		target = recordOf(o)
	}
	slot, text, err := instance.Rec.Prepare(name, target)
	if err == nil {
		instance.Rec.Put(slot, store.Given(text))
	}
	return err
}

// give puts a value into a node that is not linked yet.
func (l *Level) give(n *node, name string, value any) error {
	if target, isObject := value.(Object); isObject && Of(target) == l {
		if _, err := l.nodeOf(target); err != nil {
			return n.Rec.Blame(name, err)
		}
		value = l.Path(target) // until pinProps can spell it from the new object's place
	}
	if _, isList := value.([]Object); !isList && !isObjectOrNil(value) {
		if given, err := n.Rec.Give(name, value); given {
			return err
		}
	}
	if text, isText := value.(string); isText {
		slot, text, err := n.Rec.Prepare(name, text)
		if err == nil {
			n.Rec.Put(slot, store.Given(text))
		}
		return err
	}
	return n.Unheard(func() error { return objectOf(n).Properties().Set(name, value) })
}

// pinProps keeps a new object's references on the objects that they were given as.
func (l *Level) pinProps(n *node, props Props) {
	for name, value := range props {
		if target, isObject := value.(Object); isObject && Of(target) == l {
			slot, text, _ := n.Rec.Prepare(name, recordOf(target)) // give has checked it
			n.Rec.Store(slot, store.Given(text))
			l.loader.PassAgain(n)
		}
	}
}
