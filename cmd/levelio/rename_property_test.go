package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// randomObjects has few names and values, so that namesakes and twins are common.
func randomObjects(r *rand.Rand, prefab string, depth int) string {
	var text strings.Builder
	for range 2 + r.IntN(3) {
		class := []string{"lamp", "lamp", "lmp", "switch", "group", "instance"}[r.IntN(6)]
		name := []string{"", "", ` name="a"`, ` name="b"`, ` name="c"`}[r.IntN(5)]
		switch {
		case class == "instance" && prefab != "":
			fmt.Fprintf(&text, `<instance%s file=%q/>`, name, prefab)
		case class == "group" && depth < 2:
			fmt.Fprintf(&text, `<group%s>%s</group>`, name, randomObjects(r, prefab, depth+1))
		case class != "group" && class != "instance":
			fmt.Fprintf(&text, `<%s%s pos="%d"/>`, class, name, r.IntN(3))
		}
	}
	return text.String()
}

func randomGame(t *testing.T, r *rand.Rand) (files []string) {
	t.Helper()
	project(t, map[string]string{"classes.xml": meaningClasses})
	prefab := ""
	for _, file := range []string{"inner.xml", "middle.xml", "outer.xml"} {
		text := `<lmp pos="7"/><lamp pos="8"/>` + randomObjects(r, prefab, 0)
		if prefab != "" {
			text += `<instance file="` + prefab + `"/>`
		}
		writeFile(t, file, "<level>"+text+"</level>")
		lvl := openedLevel(t, file)
		objects := slices.Collect(lvl.All())[1:]
		for _, o := range objects {
			switch class := o.Properties().Class().Name(); {
			case r.IntN(2) == 0, class == "instance":
			case class == "switch":
				must(t, o.Properties().Set("target", objects[r.IntN(len(objects))]))
			default:
				must(t, o.Properties().Set("glow", r.IntN(1000)))
			}
		}
		must(t, lvl.Save())
		files, prefab = append(files, file), file
	}
	return files
}

func TestNoRenameChangesAMeaning(t *testing.T) {
	const games = 40
	done := 0
	for seed := range uint64(games) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			files := randomGame(t, r)
			file := files[r.IntN(len(files))]
			lvl := openedLevel(t, file)
			children := slices.Collect(lvl.Children(lvl.Root()))
			at := lvl.Path(children[r.IntN(len(children))])
			meaning := meaningOf(t, "outer.xml")
			for _, args := range []string{"object " + file + " " + at + " " + []string{"a", "d"}[r.IntN(2)], "class lmp lamp", "property lamp.pos place"} {
				before := renameSnapshot(t, ".")
				if result := levelio(t, strings.Fields("rename "+args+" .")...); result.code != 0 {
					renameSame(t, renameSnapshot(t, "."), before)
					continue
				}
				done++
				if now := meaningOf(t, "outer.xml"); !slices.Equal(now, meaning) {
					t.Fatalf("rename %s: the level meant %q, and now %q; the files were %v", args, meaning, now, before)
				}
			}
		})
	}
	if done < 2*games {
		t.Errorf("only %d of %d renames were carried out", done, 3*games)
	}
}
