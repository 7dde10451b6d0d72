package console

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/propbag/propbag/level"
)

func (c *Console) diff(input) (string, error) {
	changes, err := c.level.Blueprint().Pending()
	if err != nil {
		return "", err
	}
	if c.seen = changes; len(changes) == 0 {
		return "nothing to save\n", nil
	}
	var out strings.Builder
	for _, change := range changes {
		if change.Missing {
			fmt.Fprintf(&out, "%s was moved or deleted; \"overwrite\" would write it again:\n", change.Name)
		} else if change.Conflict {
			fmt.Fprintf(&out, "someone else has changed %s; \"overwrite\" would do this to their version:\n", change.Name)
		}
		out.WriteString(strings.ReplaceAll(udiff.Unified(change.Name, change.Name, change.Before, change.After), "\r\n", "\n"))
	}
	return out.String(), nil
}

func (c *Console) save(input) (string, error) { return c.write(nil) }

func (c *Console) overwrite(input) (string, error) { return c.write(c.seen) }

func (c *Console) write(seen []level.FileChange) (string, error) {
	if c.BeforeSave != nil {
		if err := c.BeforeSave(); err != nil {
			return "", err
		}
	}
	b := c.level.Blueprint()
	changes, err := b.Pending()
	if err == nil {
		err = b.Overwrite(seen)
	}
	if err != nil {
		return "", c.advise(err)
	}
	if c.seen = nil; len(changes) == 0 {
		return "nothing to save\n", nil
	}
	var out strings.Builder
	for _, change := range changes {
		out.WriteString("saved " + change.Name + "\n")
	}
	return out.String(), nil
}

// advise adds the ways out of a conflict to its error.
func (c *Console) advise(err error) error {
	const wholesale = `see "diff", then "overwrite" to keep your version or "revert" to take theirs`
	c.conflicts = nil
	switch conflict, isConflict := errors.AsType[*level.ConflictError](err); {
	case isConflict:
		c.conflicts = conflict.Conflicts
		return fmt.Errorf(`%w; settle each in turn with "keep ours" or "keep theirs", or %s`, err, wholesale)
	case errors.Is(err, level.ErrChanged) && errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf(`%w; see "diff", then "overwrite" to write it again`, err)
	case errors.Is(err, level.ErrChanged) || errors.Is(err, level.ErrUnsaved):
		return fmt.Errorf("%w; %s", err, wholesale)
	}
	return err
}

func (c *Console) keep(in input) (string, error) {
	side := map[string]level.Side{"ours": level.Ours, "theirs": level.Theirs}[in.operand]
	if side == level.Unsettled {
		return "", errors.New(`keep takes "ours" for the edit, or "theirs" for the file's change`)
	} else if len(c.conflicts) == 0 {
		return "", errors.New(`there is no conflict to settle; "save" and "reload" list them`)
	}
	c.level.Blueprint().Settle(c.conflicts[0], side)
	c.conflicts = c.conflicts[1:]
	if len(c.conflicts) > 0 {
		return fmt.Sprintf("next: %v\n", c.conflicts[0]), nil
	}
	return "all are settled; now \"save\" or \"reload\"\n", nil
}

func (c *Console) reload(input) (string, error) {
	if reloaded, err := c.level.Reload(); !reloaded {
		return "no file has changed\n", c.advise(err)
	}
	return "reloaded\n", nil
}

func (c *Console) revert(input) (string, error) {
	text := "reloaded\n"
	if c.level.Blueprint().Unsaved() {
		text = "reloaded, and dropped the unsaved edits\n"
	}
	return text, c.level.Revert()
}
