package level

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/names"
)

// Companions returns the paths of the class file and the templates files that
// [Open] would read for a level, which need not exist.
func Companions(path string, options Options) (classFile string, templateFiles []string) {
	st, err := diskStorage(path, options.Root)
	if err != nil {
		return "", nil
	}
	l := newLevel(st, st.clean(path), options)
	return l.classPath(), l.templatePaths()
}

func (l *Level) classPath() string {
	if l.options.Classes != nil {
		return ""
	}
	if l.options.ClassFile != "" {
		return l.storage.clean(l.options.ClassFile)
	}
	return l.nearest("classes", []Format{XML()})
}

func (l *Level) templatePaths() []string {
	if l.options.Templates != nil {
		return nil
	}
	var paths []string
	for _, name := range l.options.TemplateFiles {
		paths = append(paths, l.storage.clean(name))
	}
	if len(paths) == 0 {
		if found := l.nearest("templates", Formats()); found != "" {
			paths = append(paths, found)
		}
	}
	return paths
}

// nearest finds a file such as templates.xml beside the level or above it.
func (l *Level) nearest(base string, formats []Format) string {
	var wanted []string
	for _, f := range formats {
		// A templates.csv is somebody's table, not templates.
		if name := f.Name(); name == "xml" || name == "json" || name == "yaml" {
			for _, extension := range f.Extensions() {
				for _, disguise := range disguises {
					wanted = append(wanted, base+extension+disguise)
				}
			}
		}
	}
	st := l.storage
	for folder := range st.upFrom(st.dir(l.path)) {
		present := slices.DeleteFunc(st.list(folder), func(name string) bool {
			return len(name) < len(base) || !strings.EqualFold(name[:len(base)], base)
		})
		for i, name := range wanted {
			// Not every file system can list a folder, so the plain name is tried anyway.
			if spelled, ok := names.Match(name, slices.Values(present)); ok {
				name = spelled
			} else if i > 0 {
				continue
			}
			if path := st.join(folder, name); st.isFile(path) && l.claims(path) {
				return path
			}
		}
	}
	return ""
}

// claims is false of a templates.json, say, that belongs to some other program.
func (l *Level) claims(path string) bool {
	if extensionOf(path) == ".xml" {
		return true
	}
	raw, err := l.storage.read(path, l.options.Limits.Bytes)
	return err != nil || DetectFormat(path, []byte(raw)) != nil
}
