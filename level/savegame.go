package level

import (
	"io"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/internal/delta"
	"github.com/propbag/propbag/internal/textfile"
)

// SaveGame writes what play has changed: the current state minus the blueprint,
// less transient objects, and transient, read-only and temporary properties.
func (l *Level) SaveGame(w io.Writer) error {
	_ = l.sync() // a value that has no text is left out, and has been warned of
	text, err := delta.SaveGame(l.forDeltas(), &l.pins)
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	return err
}

// SaveGameTo is [Level.SaveGame] to a file, which it replaces atomically.
func (l *Level) SaveGameTo(path string) error {
	var text strings.Builder
	if err := l.SaveGame(&text); err != nil {
		return err
	}
	return atomicfile.Write(path, text.String())
}

// Restore resets the level and applies a save game; hooks run once, as for
// [Level.Reset]. The level may have been patched since: what no longer fits is
// skipped, and returned and logged as warnings. A save game that is damaged, too
// new or of another level is an error, and changes nothing.
//
// Spawned objects are back before the hooks run, so a hook that spawns should
// not do so for [bag.ByRestore].
func (l *Level) Restore(r io.Reader) (diag.List, error) {
	if l.blueprint.editing {
		return nil, errEditing
	}
	raw, err := textfile.ReadAll(delta.SaveGameFormat.Name, r, 0, l.options.Limits.Bytes)
	if err != nil {
		return nil, err
	}
	doc, err := delta.DecodeSaveGame(l.forDeltas(), raw)
	if err != nil {
		return nil, err
	}
	return l.restore(doc), nil
}

func (l *Level) restore(doc *delta.Document) diag.List {
	b := l.tree.Batch()
	b.Rewind(l.audience.hasListeners())
	restored, skipped := delta.Restore(l.forDeltas(), b, doc, &l.pins)
	l.publishReset(b, restored)
	l.log(skipped)
	return skipped
}

var _ delta.Restorer = (*host)(nil)

func (h *host) CanRestore() error {
	if h.level.blueprint.editing {
		return errEditing
	}
	return nil
}

func (h *host) Restore(doc *delta.Document) diag.List { return h.level.restore(doc) }
