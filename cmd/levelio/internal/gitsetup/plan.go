// Package gitsetup makes git use levelio as the merge and diff driver of a game's data.
package gitsetup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/internal/game"
)

const driver = "level"

// Setting is one value of git's configuration.
type Setting struct{ Key, Value string }

// Git quotes %P itself. The diff's first argument is a path, which may start with a dash.
var settings = []Setting{
	{"merge." + driver + ".name", "levelio's merge of levels, templates and classes"},
	{"merge." + driver + ".driver", "levelio merge --name %P --marker-size %L %O %A %B"},
	{"diff." + driver + ".command", "levelio diff --git --"},
}

// Plan is what a repository lacks.
type Plan struct {
	Settings []Setting
	// Lines go at the end of the .gitattributes in the top folder.
	Lines []string
	// Notes say what is left alone, and why.
	Notes []string

	repository repository
	// attributes is the text of .gitattributes, if it exists.
	attributes string
	exists     bool
}

// NewPlan looks at the files at and below some paths, or without any at the whole repository
// around the working directory. It changes nothing.
func NewPlan(ctx context.Context, project *game.Project, paths []string) (*Plan, error) {
	repo, err := findRepository(ctx, ".")
	if err != nil {
		return nil, err
	}
	p := &Plan{repository: repo}
	if err := errors.Join(p.planSettings(ctx), p.readAttributes()); err != nil {
		return nil, err
	}
	all, err := repo.files(ctx)
	if err != nil {
		return nil, err
	}
	ours, err := p.findData(project, paths, all)
	if err != nil {
		return nil, err
	}
	present, err := repo.drivers(ctx, ours)
	if err != nil {
		return nil, err
	}
	needs := map[string]string{}
	for _, path := range ours {
		if attributes, claimed := p.attributesFor(path, present[path]); claimed {
			needs[path] = attributes
		}
	}
	written := strings.Split(strings.ReplaceAll(p.attributes, "\r\n", "\n"), "\n")
	p.Lines = slices.DeleteFunc(linesFor(all, needs), func(line string) bool { return slices.Contains(written, line) })
	return p, nil
}

func (p *Plan) planSettings(ctx context.Context) error {
	present, err := p.repository.settings(ctx)
	for _, s := range settings {
		switch value := present[s.Key]; {
		case value == "":
			p.Settings = append(p.Settings, s)
		case value != s.Value:
			p.Notes = append(p.Notes, fmt.Sprintf("%s stays %q; unset it to get %q", s.Key, value, s.Value))
		}
	}
	return err
}

func (p *Plan) attributesPath() string { return filepath.Join(string(p.repository), ".gitattributes") }

func (p *Plan) readAttributes() error {
	path := p.attributesPath()
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is no regular file, and git doesn't follow a link there", path)
	}
	data, err := os.ReadFile(path)
	p.attributes, p.exists = string(data), true
	if strings.Contains(p.attributes, "\x00") {
		return fmt.Errorf("%s is not in UTF-8, so git can't read it; save it as that", path)
	}
	return err
}

// attributesFor returns the attributes that a file lacks. It doesn't claim one that has other
// drivers, such as that of LFS, since a pattern would take those away.
func (p *Plan) attributesFor(path string, present drivers) (attributes string, claimed bool) {
	if present.merge != unspecified && present.merge != driver {
		p.Notes = append(p.Notes, fmt.Sprintf("%s is left alone, since its merge attribute is %s", path, present.merge))
		return "", false
	}
	if present.merge == unspecified {
		attributes = " merge=" + driver
	}
	if present.diff == unspecified {
		attributes += " diff=" + driver
	}
	return attributes, true
}

// Apply makes the changes.
func (p *Plan) Apply(ctx context.Context) error {
	if err := p.writeAttributes(); err != nil {
		return err
	}
	for _, s := range p.Settings {
		if _, err := p.repository.git(ctx, "", "config", "--local", s.Key, s.Value); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) writeAttributes() error {
	if len(p.Lines) == 0 {
		return nil
	}
	text, lineEnd := p.attributes, "\n"
	if strings.Contains(text, "\r\n") {
		lineEnd = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += lineEnd
	}
	text += strings.Join(p.Lines, lineEnd) + lineEnd
	if !p.exists {
		return atomicfile.Create(p.attributesPath(), text)
	}
	return atomicfile.Replace(p.attributesPath(), p.attributes, text)
}
