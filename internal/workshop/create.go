package workshop

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// freshFormats are those in which an empty level makes sense. The others' files need their own editors.
var freshFormats = []string{"xml", "json", "yaml"}

// Create writes an empty level or prefab, and returns its path. A name without an extension gets .xml.
// A prefab goes into a folder called prefabs, since nothing else tells of one that is not yet used.
func (t *Tool) Create(name string, kind Kind) (string, error) {
	path, err := t.vacantPath(name, kind)
	if err != nil {
		return "", err
	}
	text, err := levelText(path, etree.NewElement("level"))
	if err != nil {
		return "", err
	}
	return path, atomicfile.Create(path, text)
}

// vacantPath returns the path for a new file, or why it can't have a name.
func (t *Tool) vacantPath(name string, kind Kind) (string, error) {
	name = strings.ReplaceAll(strings.TrimSpace(name), `\`, "/")
	if name == "" || strings.HasSuffix(name, "/") {
		return "", errors.New("the file needs a name")
	}
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return "", fmt.Errorf("%s %w; give a path below %s", report.Quote(name), ErrOutside, report.Quote(filepath.Base(t.Folder)))
	}
	if level.FormatFor(gamefs.Extension(name)) == nil {
		name += ".xml"
	}
	path := t.Path(name)
	if kind == Level && t.InPrefabFolder(path) {
		return "", fmt.Errorf("%s would count as a prefab, by its folder's name", report.Quote(name))
	} else if kind == Prefab && !t.InPrefabFolder(path) {
		path = filepath.Join(filepath.Dir(path), "prefabs", filepath.Base(path))
	}
	if err := vetName(t.Name(path)); err != nil {
		return "", err
	}
	if err := t.Admit(path); err != nil {
		return "", err
	}
	// Names that differ only in letter case are one file on Windows and macOS.
	neighbours, _ := os.ReadDir(filepath.Dir(path)) // the folder may be still to make
	for _, e := range neighbours {
		if strings.EqualFold(e.Name(), filepath.Base(path)) {
			return "", fmt.Errorf("%s is already there", report.Quote(t.Name(filepath.Join(filepath.Dir(path), e.Name()))))
		}
	}
	return path, nil
}

// vetName refuses a name that the list would pass over, that a load would take for something
// else, or that not every system can hold.
func vetName(name string) error {
	if i := strings.IndexFunc(name, func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`<>:"|?*`, r) }); i >= 0 {
		return fmt.Errorf("a file's name can't have %q", []rune(name[i:])[0])
	}
	for part := range strings.SplitSeq(name, "/") {
		if gamefs.IsPassedOver(part) {
			return fmt.Errorf("%s would be hidden from the list", report.Quote(part))
		}
	}
	stem, extension := gamefs.Split(name)
	if strings.EqualFold(stem, "classes") || strings.EqualFold(stem, "templates") {
		return fmt.Errorf("a file called %s holds the game's %s; choose another name", report.Quote(stem), strings.ToLower(stem))
	}
	if !slices.Contains(freshFormats, level.FormatFor(extension).Name()) || !strings.HasSuffix(strings.ToLower(name), extension) {
		return fmt.Errorf("%s can't be made here; a new file ends in .xml, .json or .yaml", report.Quote(name))
	}
	return nil
}

// levelText returns a level's file in the format of its path.
func levelText(path string, root *etree.Element) (string, error) {
	format := level.FormatFor(gamefs.Extension(path))
	if format == level.XML() {
		return xmlText(root)
	}
	lvl, err := level.FromEtree(filepath.Base(path), root, level.Options{Registry: new(level.Registry)})
	if err != nil {
		return "", err
	}
	var text strings.Builder
	_, err = lvl.Export(&text, format)
	return text.String(), err
}

func xmlText(root *etree.Element) (string, error) {
	document := etree.NewDocumentWithRoot(root)
	document.IndentTabs()
	if len(root.Child) == 0 {
		root.SetText("\n") // so that the first object gets a line of its own
	}
	return document.WriteToString()
}
