package game

import (
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/level"
)

// Builtins are the names that the format of one file supplies by itself.
type Builtins struct{ Classes, Properties map[string]bool }

// BuiltinsByFile is [level.Level.Builtins] with a memory, for one level.
type BuiltinsByFile map[string]Builtins

// Of returns the builtins of the file that an object is from.
func (known BuiltinsByFile) Of(lvl *level.Level, o level.Object) Builtins {
	var file string
	if RecordOf(o).Node().Is(store.Inner) {
		file = lvl.Info(o).Pos.File
	}
	if _, asked := known[file]; !asked {
		classes, properties := private.Level(lvl).Builtins(o)
		known[file] = Builtins{setOf(classes), setOf(properties)}
	}
	return known[file]
}

func setOf(list []string) map[string]bool {
	set := make(map[string]bool, len(list))
	for _, name := range list {
		set[name] = true
	}
	return set
}
