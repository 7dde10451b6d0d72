package rename

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/propbag/propbag/cmd/levelio/internal/game"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/atomicfile"
)

// Plan is what a rename will write.
type Plan struct {
	Files []Rewrite
	// Problems has the reasons not to write, as errors, and warnings.
	Problems diag.List
}

// Rewrite is the change of one file.
type Rewrite struct {
	Path string
	// Before and After are the file's text.
	Before, After string
	// Changes counts the names that change.
	Changes  int
	old, new string // its bytes
}

// Write replaces the files one by one, once it has seen that each can be. It
// returns how many it has replaced.
func (p Plan) Write() (int, error) {
	if err := p.Problems.Err(); err != nil {
		return 0, err
	}
	var failed []error
	for _, f := range p.Files {
		failed = append(failed, f.writable())
	}
	if err := errors.Join(failed...); err != nil {
		return 0, err
	}
	for i, f := range p.Files {
		if err := atomicfile.Replace(f.Path, f.old, f.new); err != nil {
			return i, fmt.Errorf("%s: %w", f.Path, err)
		}
	}
	return len(p.Files), nil
}

func (f Rewrite) writable() error {
	if info, err := os.Stat(f.Path); err == nil && info.Mode().Perm()&0o222 == 0 {
		return fmt.Errorf("%s is read-only", f.Path)
	}
	file, err := atomicfile.Open(f.Path, os.O_RDWR)
	if err != nil {
		return err
	}
	same, err := atomicfile.Holds(file, f.old)
	if err = errors.Join(err, file.Close()); err != nil || !same {
		return fmt.Errorf("%s: %w", f.Path, cmp.Or(err, atomicfile.ErrChanged))
	}
	probe, err := os.CreateTemp(filepath.Dir(game.Identity(f.Path)), ".levelio-*")
	if err != nil {
		return fmt.Errorf("the folder of %s takes no new file: %w", f.Path, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}
