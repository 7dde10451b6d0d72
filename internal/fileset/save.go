package fileset

import (
	"fmt"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/internal/source"
)

// Write is one file of a save.
type Write struct {
	File *File
	// Revision is what to write, and Blueprint is that without any play.
	Revision, Blueprint source.Revision
	// Replaces has the bytes that the file must have on disk.
	Replaces string
}

// Save writes files in order, each atomically. It writes nothing unless each can be
// encoded and is still as expected. The last is checked even if it needs no writing.
func Save(writes []Write) error {
	encoded := make([]string, len(writes))
	for i, w := range writes {
		text, err := w.File.Encode(w.Revision)
		if err != nil {
			return err
		}
		encoded[i] = text.String()
		if encoded[i] == w.Replaces && i < len(writes)-1 {
			continue
		}
		if err := atomicfile.Verify(w.File.Stored, w.Replaces); err != nil {
			return fmt.Errorf("save %s: %w", diag.Printable(w.File.Name), err)
		}
	}
	for i, w := range writes {
		if encoded[i] != w.Replaces {
			if err := atomicfile.Replace(w.File.Stored, w.Replaces, encoded[i]); err != nil {
				return err
			}
		}
		f := w.File
		f.onDisk, f.saved, f.written = encoded[i], w.Blueprint, nil
		if f.Changes(w.Revision) {
			f.written = w.Revision
		}
	}
	return nil
}
