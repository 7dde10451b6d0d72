package level

import "github.com/propbag/propbag/internal/gamefs"

// Companions returns the paths of the class file and the templates files that
// [Open] would read for a level, which need not exist.
func Companions(path string, options Options) (classFile string, templateFiles []string) {
	st, err := gamefs.Disk(path, options.Root)
	if err != nil {
		return "", nil
	}
	l := newLevel(st, st.Clean(path), options)
	return l.classPath(), l.templatePaths()
}

func (l *Level) classPath() string {
	if l.options.Classes != nil {
		return ""
	}
	if l.options.ClassFile != "" {
		return l.storage.Clean(l.options.ClassFile)
	}
	return l.nearest("classes", []Format{XML()})
}

func (l *Level) templatePaths() []string {
	if l.options.Templates != nil {
		return nil
	}
	var paths []string
	for _, name := range l.options.TemplateFiles {
		paths = append(paths, l.storage.Clean(name))
	}
	if len(paths) == 0 {
		if found := l.nearest("templates", Formats()); found != "" {
			paths = append(paths, found)
		}
	}
	return paths
}

// claims is false of a templates.json, say, that belongs to some other program.
func (l *Level) claims(path string) bool {
	if gamefs.Extension(path) == ".xml" {
		return true
	}
	raw, err := l.storage.Read(path, l.options.Limits.Bytes)
	return err != nil || DetectFormat(path, []byte(raw)) != nil
}

// nearest finds a file such as templates.xml beside the level or above it.
func (l *Level) nearest(stem string, formats []Format) string {
	var extensions []string
	for _, f := range formats {
		if name := f.Name(); name == "xml" || name == "json" || name == "yaml" {
			extensions = append(extensions, f.Extensions()...)
		}
	}
	return l.storage.Companion(l.path, stem, extensions, l.claims)
}
