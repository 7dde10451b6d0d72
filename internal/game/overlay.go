package game

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/level"
)

// SetOverlaysAside makes loads see the game's own files alone, as the commands that rewrite those need.
func (p *Project) SetOverlaysAside() { p.aside, p.Options.Overlays = p.Options.Overlays, nil }

// OverlayFile is a file of an overlay.
type OverlayFile struct {
	File
	// Mirrored is the path in the game that it stands for.
	Mirrored string
}

func (p *Project) overlays() []string { return slices.Concat(p.Options.Overlays, p.aside) }

// filesAround returns the game's files as a load of a level at or below a path would see them.
func (p *Project) filesAround(path string) *gamefs.FS {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "level")
	}
	files, err := gamefs.Disk(path, p.Options.Root)
	if err != nil {
		return gamefs.New(nil) // and each load will say why
	}
	files.UseOverlays(p.Options.Root, p.overlays())
	return files
}

// OverlayFiles returns the overlays' files that are, or stand for those that are, at or below the paths.
func (p *Project) OverlayFiles(paths ...string) []OverlayFile {
	if len(p.overlays()) == 0 || len(paths) == 0 {
		return nil
	}
	files := p.filesAround(paths[0])
	all, _ := p.scan(p.overlays()) // a load reports what it can't read
	var list []OverlayFile
	for _, f := range all {
		stored := files.Clean(f.Path)
		mirrored := files.Mirrored(stored)
		covers := func(path string) bool {
			return isAtOrBelow(files.Clean(path), mirrored) || isAtOrBelow(files.Clean(path), stored)
		}
		if slices.ContainsFunc(paths, covers) {
			list = append(list, OverlayFile{f, NameLike(paths[0], files.Respelled(mirrored))})
		}
	}
	return list
}

func isAtOrBelow(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// mirror takes the overlays' files out of a scan, and adds the levels that they stand for.
func (p *Project) mirror(scanned []File, paths []string) []File {
	if len(p.overlays()) == 0 || len(paths) == 0 {
		return scanned
	}
	files := p.filesAround(paths[0])
	scanned = slices.DeleteFunc(scanned, func(f File) bool { return f.Role != Script && files.OverlayOf(files.Clean(f.Path)) != "" })
	if len(p.aside) > 0 {
		return scanned
	}
	for _, f := range p.OverlayFiles(paths...) {
		if f.Role != Level && f.Role != Patch {
			continue
		}
		if !slices.ContainsFunc(scanned, func(g File) bool { return files.Clean(g.Path) == files.Clean(f.Mirrored) }) {
			scanned = append(scanned, File{Path: f.Mirrored, Role: Level, Named: f.Role == Patch})
		}
	}
	return scanned
}

// Overlaid returns the classes and templates that a level has loaded with, given the game's own.
func (p *Project) Overlaid(lvl *level.Level, path string, own *Setup) *Setup {
	if len(p.Options.Overlays) == 0 {
		return own
	}
	return once(&p.overlaid, filepath.Dir(path), func() *Setup {
		s := &Setup{
			ClassFile: own.ClassFile, TemplateFiles: own.TemplateFiles, Templates: lvl.Templates(),
			ClassesBroken: own.ClassesBroken, TemplatesBroken: own.TemplatesBroken,
		}
		if own.ClassesBroken || own.TemplatesBroken {
			s.Problems = own.Problems
		}
		for _, c := range lvl.Classes() {
			if HostOf(lvl).Loader().GameClass(c.Name()) == c {
				s.Classes = append(s.Classes, c)
				s.classes.Put(c.Name(), c)
			}
		}
		return s
	})
}
