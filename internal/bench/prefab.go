package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/propbag/propbag/level"
)

const prefabObjects = 10

// prefabLevels returns the folders of a level of n instances, and of the same
// objects written out with a group for each instance.
func (b *bench) prefabLevels(n int) (instances, written string) {
	g := newGenerator(0)
	box := classNamed("box")
	var parts, brief, full strings.Builder
	for i := range prefabObjects {
		name := ""
		if i%3 == 0 {
			name = fmt.Sprintf(` name="part%d"`, i)
		}
		fmt.Fprintf(&parts, "\t\t<box%s pos=%q size=%q template=%q friction=%q/>\n",
			name, g.value(box, "pos"), g.value(box, "size"), g.value(box, "template"), g.value(box, "friction"))
	}
	for i := range n {
		placing := fmt.Sprintf(`name="tower%d" pos=%q`, i, g.value(box, "pos"))
		fmt.Fprintf(&brief, "\t<instance %s file=\"tower.xml\"/>\n", placing)
		fmt.Fprintf(&full, "\t<group %s>\n%s\t</group>\n", placing, &parts)
	}
	instances = b.withLevel(underRoot(brief.String()))
	check(os.WriteFile(filepath.Join(instances, "tower.xml"), []byte(underRoot(parts.String())), 0o644))
	return instances, b.withLevel(underRoot(full.String()))
}

func underRoot(children string) string { return "<level name=\"root\">\n" + children + "</level>\n" }

func measureInstances(b *bench) {
	n := b.objects / prefabObjects
	instances, written := b.prefabLevels(n)
	s := b.compare(loading(ours, instances), loading("written out", written))
	b.within(fmt.Sprintf("load of %s instances of %d objects", grouped(n), prefabObjects), s[0], "written out", s[1], 1)
}

// measureReload changes every template, and so half the objects.
func measureReload(b *bench) {
	path := filepath.Join(b.scene, templatesFile)
	before := string(must(os.ReadFile(path)))
	after := strings.ReplaceAll(before, `density="`, `density="1`)
	s := b.compare(
		side{ours, func(w stopwatch) sample {
			lvl := indexed(b.scene)
			check(os.WriteFile(path, []byte(after), 0o644))
			s := w.once(func() {
				if !must(lvl.Reload()) {
					check(errors.New("a reload missed the change to the templates"))
				}
			})
			return s.giving(totalDensity(lvl))
		}},
		side{"load", func(w stopwatch) sample {
			var lvl *level.Level
			s := w.once(func() { lvl = indexed(b.scene) })
			check(os.WriteFile(path, []byte(before), 0o644))
			return s.giving(totalDensity(lvl))
		}},
	)
	b.within("reload of the templates", s[0], "load", s[1], 1.0/3)
}

func totalDensity(lvl *level.Level) (sum float64) {
	for o := range lvl.All() {
		if p := o.Properties(); p.Class().Property("density") != nil {
			sum += p.Float("density")
		}
	}
	return sum
}
