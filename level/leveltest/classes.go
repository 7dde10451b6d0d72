package leveltest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/level"
)

const updateVariable = "LEVELTEST_UPDATE"

// CheckClasses fails the test unless the class file at path declares the
// registry's classes as Go does, so that tools see what the game sees. A nil
// registry is the default one.
//
// With LEVELTEST_UPDATE=1 in the environment it creates or updates the file
// instead. Only what differs is rewritten: comments, layout and the classes that
// Go doesn't declare all stay. A list of records that the file lacks is only logged.
func CheckClasses(t T, path string, registry *level.Registry) {
	t.Helper()
	if registry == nil {
		registry = level.DefaultRegistry()
	}
	update, _ := strconv.ParseBool(os.Getenv(updateVariable))
	if updated, err := keepInStep(t, path, registry.Classes(), update); err != nil {
		t.Errorf("%v", err)
	} else if updated {
		t.Logf("updated %s", path)
	}
}

func keepInStep(t T, path string, inGo []*classdef.Class, update bool) (updated bool, err error) {
	if len(inGo) == 0 {
		return false, errors.New("no class is registered; does the test import the packages that register them?")
	}
	var exported strings.Builder
	if err := classdef.Write(&exported, inGo...); err != nil {
		return false, err
	}
	const hint = "run the test with " + updateVariable + "=1 to write it"
	data, err := os.ReadFile(path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && update:
		return true, atomicfile.Write(path, exported.String())
	case missing:
		return false, fmt.Errorf("%s is missing; %s", path, hint)
	case err != nil:
		return false, err
	}
	c, err := compare(path, string(data), exported.String(), inGo)
	switch {
	case err != nil || len(c.reasons) == 0:
		return false, err
	case !update && !slices.ContainsFunc(c.reasons, func(d diag.Diagnostic) bool { return d.Severity > diag.Note }):
		t.Logf("%s lacks lists of records that Go has; %s\n%s", path, hint, c)
		return false, nil
	case !update:
		return false, fmt.Errorf("%s is out of step with Go; %s\n%s", path, hint, c)
	}
	text, err := c.file.File.Form.Encode(c.amended())
	if err != nil {
		return false, err
	}
	if c, err = compare(path, text, exported.String(), inGo); err != nil {
		return false, err
	} else if len(c.reasons) > 0 {
		return false, fmt.Errorf("%s is left as it is, since it needs a change by hand; after an update this would remain:\n%s", path, c)
	}
	return true, atomicfile.Replace(path, string(data), text)
}

// comparison is how a class file departs from the one that Go would write.
type comparison struct {
	file, wanted *xmlsrc.Element
	stale        map[*xmlsrc.Element]bool // of the file's classes
	reasons      diag.List
}

func compare(path, text, wanted string, inGo []*classdef.Class) (*comparison, error) {
	var syntax report.Collector
	c := &comparison{
		file: xmlsrc.ParseBytes(path, []byte(text), &syntax), wanted: xmlsrc.ParseBytes(path, []byte(wanted), &syntax),
		stale: map[*xmlsrc.Element]bool{},
	}
	if err := syntax.List().Err(); err != nil {
		return nil, err
	}
	_, list, broken := classdef.Read(path, []byte(text), inGo...)
	if !c.file.Is("classes") {
		return nil, broken
	}
	differs := map[diag.Position]bool{}
	for _, d := range list {
		if d.Severity == diag.Error || d.Code == diag.BadDeclaration {
			c.reasons, differs[d.Pos] = append(c.reasons, d), true
		}
	}
	present := byName(c.file, "class")
	for _, want := range c.wanted.Children {
		if !want.Is("class") { // a record that differs makes its classes differ
			continue
		}
		name, parent := trimmed(want, "name"), trimmed(want, "extends")
		switch have := present[name]; {
		case have == nil:
			c.because(diag.Position{File: path}, "the file lacks class %q", name)
		case trimmed(have, "extends") != parent:
			c.because(have.Pos(), "class %q extends %q in Go and %q in the file", name, parent, trimmed(have, "extends"))
			c.stale[have] = true
		default:
			// An error hides differences, and so does the end of a long list of them.
			c.stale[have] = differs[have.Pos()] || broken != nil || len(list) > 0 && list[len(list)-1].Pos.Line == 0
		}
	}
	return c, nil
}

func (c *comparison) because(pos diag.Position, format string, args ...any) {
	c.reasons = append(c.reasons, diag.Diagnostic{Pos: pos, Severity: diag.Warning, Message: fmt.Sprintf(format, args...)})
}

func (c *comparison) String() string {
	var lines []string
	for _, d := range c.reasons {
		lines = append(lines, d.String())
	}
	return strings.Join(lines, "\n")
}

func trimmed(e *xmlsrc.Element, attribute string) string {
	text, _ := e.Attr(attribute)
	return strings.TrimSpace(text)
}

func byName(parent *xmlsrc.Element, tag string) map[string]*xmlsrc.Element {
	children := map[string]*xmlsrc.Element{}
	for _, e := range parent.Children {
		if e.Is(tag) {
			children[trimmed(e, "name")] = e
		}
	}
	return children
}
