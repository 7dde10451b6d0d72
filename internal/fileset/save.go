package fileset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/internal/source"
)

// Write is one file of a save.
type Write struct {
	File *File
	// Revision is what to write, and Blueprint is that without any play.
	Revision, Blueprint source.Revision
	// Replaces has the bytes that the file must have on disk, unless Creates says that it must be missing.
	Replaces string
	Creates  bool
	// Merged, unless it is "", is written in place of the revision, which it has someone
	// else's changes to. The file is then stale.
	Merged string
}

// encodedWrite is a write with the bytes of its revision, and those that go to the disk.
type encodedWrite struct {
	Write
	own, raw string
}

func (w encodedWrite) isNeeded() bool { return w.Creates || w.raw != w.Replaces }

// Save writes files in order, each atomically. It writes nothing unless each can be encoded, is
// still as expected and may be written. If one fails all the same, it takes back those before
// it. The last is checked even if it needs no writing.
func Save(writes []Write) error {
	var all, needed []encodedWrite
	for i, w := range writes {
		text, err := w.File.Encode(w.Revision)
		if err != nil {
			return err
		}
		encoded := encodedWrite{Write: w, own: text.String()}
		encoded.raw = cmp.Or(w.Merged, encoded.own)
		all = append(all, encoded)
		if encoded.isNeeded() {
			needed = append(needed, encoded)
		}
		if w.Creates || !encoded.isNeeded() && i < len(writes)-1 {
			continue
		}
		if err := atomicfile.Verify(w.File.Stored, w.Replaces); err != nil {
			return fmt.Errorf("save %s: %w", diag.Printable(w.File.Name), err)
		}
	}
	if err := writeAll(needed); err != nil {
		return err
	}
	for _, w := range all {
		f := w.File
		f.onDisk, f.saved, f.carried, f.written = w.own, w.Blueprint, nil, nil
		f.unwritten = false
		if f.Changes(w.Revision) {
			f.written = w.Revision
		}
	}
	return nil
}

func writeAll(writes []encodedWrite) error {
	for i, w := range writes {
		if i == 0 || w.Creates { // the first fails before anything is written
			continue
		}
		if err := atomicfile.Probe(w.File.Stored); err != nil {
			return err
		}
	}
	for i, w := range writes {
		var err error
		if w.Creates {
			err = atomicfile.Create(w.File.Stored, w.raw)
		} else {
			err = atomicfile.Replace(w.File.Stored, w.Replaces, w.raw)
		}
		if err != nil {
			return errors.Join(err, takeBack(writes[:i]))
		}
	}
	return nil
}

// takeBack gives files that were replaced their bytes again. One that was created stays.
func takeBack(written []encodedWrite) error {
	var errs []error
	for _, w := range slices.Backward(written) {
		if w.Creates {
			continue
		}
		if err := atomicfile.Replace(w.File.Stored, w.raw, w.Replaces); err != nil {
			errs = append(errs, fmt.Errorf("%s was written, and can't be put back: %w", diag.Printable(w.File.Name), err))
		}
	}
	return errors.Join(errs...)
}
