// Package rewrite writes the files that a command such as rename or stamp has planned to change. It
// checks that all of them can be written before it writes any.
package rewrite

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/internal/game"
)

// Plan is what a command will write.
type Plan struct {
	Files []File
	// Problems has the reasons not to write, as errors, and warnings.
	Problems diag.List
	// Indivisible is true if some files mean something else without the others.
	Indivisible bool
}

// Write replaces the files one by one, once it has seen that each can be. It
// returns how many stay replaced: after a failure an indivisible plan is taken back.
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
		if err := atomicfile.Replace(f.Path, f.Old, f.New); err != nil {
			return p.takeBack(i), fmt.Errorf("%s: %w", f.Path, err)
		}
	}
	return len(p.Files), nil
}

// takeBack restores the written files of an indivisible plan, and counts those that are left.
func (p Plan) takeBack(written int) int {
	for ; p.Indivisible && written > 0; written-- {
		if f := p.Files[written-1]; atomicfile.Replace(f.Path, f.New, f.Old) != nil {
			break
		}
	}
	return written
}

func (f File) writable() error {
	if info, err := os.Stat(f.Path); err == nil && info.Mode().Perm()&0o222 == 0 {
		return fmt.Errorf("%s is read-only", f.Path)
	}
	file, err := atomicfile.Open(f.Path, os.O_RDWR)
	if err != nil {
		return err
	}
	same, err := atomicfile.Holds(file, f.Old)
	if err = errors.Join(err, file.Close()); err != nil || !same {
		return fmt.Errorf("%s: %w", f.Path, cmp.Or(err, atomicfile.ErrChanged))
	}
	probe, err := os.CreateTemp(filepath.Dir(game.Identity(f.Path)), ".levelio-*")
	if err != nil {
		return fmt.Errorf("the folder of %s takes no new file: %w", f.Path, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}
