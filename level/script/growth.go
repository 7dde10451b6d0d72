package script

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/partname"
	"github.com/propbag/propbag/level"
)

// A script can fill memory through the level as well as through its own values, so
// what it adds there is estimated and charged to it.
const (
	objectBytes   = 400
	overrideBytes = 64
)

func (b *binding) grow(l *lua.LState, bytes int64) {
	if b.charge != nil {
		b.charge(l, bytes)
	}
}

// changeProperty makes a change, and charges the difference to the script.
func (b *binding) changeProperty(l *lua.LState, o level.Object, name string, change func() error) {
	before := propertyBytes(o, name)
	check(l, change())
	b.grow(l, propertyBytes(o, name)-before)
}

// propertyBytes estimates a property, and a list or a map of records with all its parts.
func propertyBytes(o level.Object, name string) int64 {
	whole, _ := bag.Lookup(o, name)
	bytes := valueBytes(whole)
	if holdsRecords(whole.Property) {
		for v := range bag.List(o) {
			if _, isPart := partname.Below(v.Name, whole.Name); isPart {
				bytes += valueBytes(v)
			}
		}
	}
	return bytes
}

// valueBytes is zero for a value that the object shares with its class or template.
func valueBytes(v bag.Value) int64 {
	if v.Layer != bag.Override {
		return 0
	}
	return int64(overrideBytes + len(v.Name) + len(v.Text))
}

// treeBytes estimates an object and all below it.
func (b *binding) treeBytes(o level.Object) int64 {
	bytes := int64(objectBytes)
	for v := range bag.List(o) {
		bytes += valueBytes(v)
	}
	for child := range b.level.Children(o) {
		bytes += b.treeBytes(child)
	}
	return bytes
}
