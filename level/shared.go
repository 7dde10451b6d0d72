package level

import (
	"maps"
	"slices"
	"sync"

	"github.com/propbag/propbag/internal/parsed"
)

// Shared lets a game's levels parse each class, templates and prefab file only once, and use the
// same catalogues (see [Level.Catalogue]). Give each load the same one, as [Options.Shared]. The
// zero value is ready for use.
//
// A load still reads each file, and reuses what was parsed only if the bytes are the same. The
// levels may load and run on different goroutines, with one exception: reloading any of them may
// change the catalogues of all, so nothing may read those meanwhile.
type Shared struct {
	parsed parsed.Cache

	// mu is held while catalogues are opened.
	mu         sync.Mutex
	catalogues []*Level
}

// loadsLike reports whether two levels would make the same of a file.
func (l *Level) loadsLike(other *Level) bool {
	a, b := &l.options, &other.options
	sameClasses := a.Registry == b.Registry && a.ClassFile == b.ClassFile && (a.Classes == nil) == (b.Classes == nil) && slices.Equal(a.Classes, b.Classes)
	sameTemplates := a.Templates == b.Templates && slices.Equal(a.TemplateFiles, b.TemplateFiles)
	return l.fs.Equal(other.fs) && maps.Equal(a.Mounts, b.Mounts) && sameClasses && sameTemplates && a.Strict == b.Strict && a.Limits == b.Limits
}
