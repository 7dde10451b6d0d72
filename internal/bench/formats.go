package main

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"go.uber.org/zap"
	"go.yaml.in/yaml/v4"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/jsonfile"
	"github.com/propbag/propbag/level/yamlfile"
)

// converted returns the path of a folder's level in a format, beside copies of its classes and templates.
func (b *bench) converted(folder string, format level.Format) string {
	name := "level" + format.Extensions()[0]
	var text strings.Builder
	check(must(load(folder).Export(&text, format)).Err())
	files := map[string]string{name: text.String()}
	for _, name := range []string{classFile, templatesFile} {
		files[name] = string(must(os.ReadFile(filepath.Join(folder, name))))
	}
	return filepath.Join(b.folderOf(files), name)
}

func openLevel(path string) *level.Level {
	return must(level.Open(path, level.Options{Logger: zap.NewNop(), Registry: new(level.Registry)}))
}

// positions is what the same level has in common in each format.
func positions(lvl *level.Level) (sum float64) {
	for o := range lvl.All() {
		sum += float64(1 + len(o.Properties().String("pos")))
	}
	return sum
}

// opening is like [loading] for a file of any name.
func opening(name, path string, sum func(*level.Level) float64) side {
	root := strings.Clone(openLevel(path).Root().Properties().String("name"))
	return side{name, func(w stopwatch) sample {
		var lvl *level.Level
		s := w.once(func() {
			lvl = openLevel(path)
			must(lvl.FindAll(root))
		})
		return s.giving(sum(lvl))
	}}
}

// setAndSave does the work of "levelio set" on the last object.
func setAndSave(path string) {
	lvl := openLevel(path)
	var last level.Object
	for o := range lvl.All() {
		last = o
	}
	check(lvl.Blueprint().Edit("", func(e *level.Edit) error { return e.Set(last, "name", "edited") }))
	check(lvl.Blueprint().Save())
}

// restoring runs work on a file, and then gives that its bytes again. It returns how
// often the file said "edited" in between.
func restoring(path string, work func()) float64 {
	original := must(os.ReadFile(path))
	work()
	edits := bytes.Count(must(os.ReadFile(path)), []byte(`"edited"`))
	check(os.WriteFile(path, original, 0o644))
	return float64(edits)
}

func editing(name, path string) side {
	return side{name, func(w stopwatch) sample {
		var s sample
		edits := restoring(path, func() { s = w.once(func() { setAndSave(path) }) })
		return s.giving(edits)
	}}
}

// allocated returns the bytes that work allocates, which its heap can't exceed at its peak.
func allocated(work func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

// writing times a first save, into memory, of a level with 1% of its objects changed.
func writing(name, path string) side {
	var out bytes.Buffer
	out.Write(must(os.ReadFile(path))) // so that no save pays for growing it
	out.Grow(out.Len())
	return side{name, func(w stopwatch) sample {
		lvl := openLevel(path)
		objects := objectsOf(lvl)
		move(spread(objects, len(objects)/100))
		out.Reset()
		s := w.once(func() { must(lvl.WriteTo(&out)) })
		return s.giving(float64(bytes.Count(out.Bytes(), []byte(`"`+movedTo+`"`))))
	}}
}

func measureJSON(b *bench) {
	inJSON, inXML := b.converted(b.scene, jsonfile.Format()), b.converted(b.scene, level.XML())
	s := b.compare(opening("json", inJSON, positions), opening("xml", inXML, positions))
	b.within("JSON load", s[0], "XML", s[1], 4)
	s = b.compare(editing("json set", inJSON), editing("xml set", inXML))
	b.within("JSON open, edit and save", s[0], "XML", s[1], 5)
	s = b.compare(writing("json save", inJSON), writing("xml save", inXML))
	b.within("JSON save with 1% of the objects changed", s[0], "XML", s[1], 5)

	const mostAnObject = 3000
	var used float64
	restoring(inJSON, func() { used = allocated(func() { setAndSave(inJSON) }) })
	most := float64(mostAnObject * b.objects)
	b.row(comparisonTable, target{"at most " + size(most), used <= most}, "all that a JSON open, edit and save allocates", size(used), "", "")
}

// classesIn counts the objects among the YAML library's nodes.
func classesIn(n *yaml.Node) (count float64) {
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 && child.Value == "class" {
			count++
		}
		count += classesIn(child)
	}
	return count
}

// measureYAML takes a fifth of the objects, since the library alone is slow.
func measureYAML(b *bench) {
	objects := b.objects / 5
	path := b.converted(b.generated(objects), yamlfile.Format())
	s := b.compare(
		opening("yaml", path, func(lvl *level.Level) float64 { return float64(count(lvl)) }),
		side{"yaml library", func(w stopwatch) sample {
			var document yaml.Node
			s := w.once(func() { check(must(yaml.NewLoader(bytes.NewReader(must(os.ReadFile(path))))).Load(&document)) })
			return s.giving(classesIn(&document))
		}},
	)
	b.within("YAML load of "+grouped(objects)+" objects", s[0], "the YAML library, parse only", s[1], 1.5)
}
