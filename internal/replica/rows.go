package replica

import (
	"slices"

	"github.com/propbag/propbag/internal/delta"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
	"github.com/propbag/propbag/internal/wire"
)

// A server's packed value goes straight into its bound variable, which then counts as assigned to.
// Any other becomes a text, and takes the way of all changes, with all of their checks.

// write is a packed value that is to go into a variable.
type write struct {
	variable *variable
	value    wire.Value
}

// readRows sorts the rows into writes, and deltas that it adds to the update and returns. It follows
// the vetting of the other deltas.
func (in *incoming) readRows() []*delta.Delta {
	if !in.reader.More() {
		return nil
	}
	in.log.completeWatch(in.level)
	in.writes, in.log.writes = in.log.writes, nil // until they are made, since a listener may apply another update
	first, byObject := len(in.root.Children), map[*object]*delta.Delta{}
	for number, cells := range in.reader.Rows() {
		o := in.log.objectNumbered(in.numbering, number)
		if o == nil || in.addWrites(o, cells) {
			continue
		}
		if byObject[o] == nil {
			byObject[o] = in.addDelta(number)
		}
		for _, c := range cells {
			text, _ := o.record.Table().Class.Property(c.Name).Encode(c.Value.Interface()) // all that is packed has a text
			byObject[o].Changes = append(byObject[o].Changes, store.Named{Name: c.Name, Override: store.Given(text)})
		}
	}
	return in.root.Children[first:]
}

func (in *incoming) addDelta(number int) *delta.Delta {
	d := delta.NewInUpdate()
	if loaded := len(in.numbering.nodes); number <= loaded {
		d.Number = number
	} else {
		d.ID = number - loaded
	}
	in.root.Children = append(in.root.Children, d)
	return d
}

// addWrites adds all of a row's cells or none, so that the object's hook runs once.
func (in *incoming) addWrites(o *object, cells []wire.Cell) bool {
	if in.from != Server || in.log.serving || !o.isCurrent || in.isFound != nil && in.isFound[o.record] {
		return false
	}
	first := len(in.writes)
	for i := range cells {
		v := o.variableFor(&cells[i])
		if v == nil {
			in.writes = in.writes[:first]
			return false
		}
		in.writes = append(in.writes, write{v, cells[i].Value})
	}
	return true
}

// variableFor returns the variable that can take a cell without any remark, or nil.
func (o *object) variableFor(c *wire.Cell) *variable {
	for i := range o.variables {
		v := &o.variables[i]
		if v.needsNoText && v.isPackable() && v.property.Name() == c.Name && v.layout.Holds(&c.Value) && c.Value.Within(v.property.Range()) {
			return v
		}
	}
	return nil
}

// makeWrites writes the variables, and returns the changes that a hook or a listener must hear of.
func (in *incoming) makeWrites() (changes []tree.Change) {
	var (
		names   []string
		changed *object
	)
	for i := range in.writes {
		v, r := in.writes[i].variable, in.writes[i].variable.object.record
		isHeard := in.level.HasListeners || r.HasHook()
		if !in.makeWrite(v, &in.writes[i].value) || !isHeard {
			continue
		}
		if names == nil {
			names = make([]string, 0, len(in.writes))
		}
		if v.object != changed {
			changed, names = v.object, names[len(names):]
			changes = append(changes, tree.Change{Node: r.Node()})
		}
		names = append(names, v.property.Name())
		changes[len(changes)-1].Properties = slices.Clip(names)
	}
	if in.writes != nil {
		clear(in.writes)
		in.log.writes = in.writes[:0]
	}
	return changes
}

// makeWrite reports whether the variable has changed.
func (in *incoming) makeWrite(v *variable, value *wire.Value) bool {
	changes := v.layout.Load(v.address) != *value
	v.layout.Store(v.address, value)
	// A value that equals the stored one would not count as the object's own. And listeners would hear
	// again of one that is left in its variable, when a save finds it there.
	if in.level.HasListeners || v.isStored(value) {
		v.object.record.Store(v.slot, store.Given(v.text()))
	}
	return changes
}
