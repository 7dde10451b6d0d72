package level

import (
	"slices"

	"github.com/propbag/propbag/internal/fileset"
)

// vet asks the format of each file that an edit has changed whether it can hold that.
func (e *Edit) vet() error {
	if len(e.steps) == 0 {
		return nil
	}
	var pushedInto []*fileset.File
	for _, step := range e.steps {
		if push, ok := step.(*pushStep); ok && !slices.Contains(pushedInto, push.file) {
			pushedInto = append(pushedInto, push.file)
		}
	}
	for _, f := range pushedInto {
		if err := e.level.vet(f); err != nil {
			return err
		}
	}
	return e.level.vet(e.level.loader.Main())
}

// vet calls the [documentHooks.Vet] of one of the level's files, if it has one.
func (l *Level) vet(f *fileset.File) error {
	decoded := adapterOf(f)
	if decoded == nil || decoded.hooks.Vet == nil {
		return nil
	}
	revised, _ := l.blueprintOf(f).(*revisedElements) // which is what an adapter makes
	return decoded.hooks.Vet(revised.root)
}
