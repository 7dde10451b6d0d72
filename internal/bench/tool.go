package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/beevik/etree"
)

// measureTool times whole runs of levelio, which it builds first.
func measureTool(b *bench) {
	program := filepath.Join(b.work, "levelio.exe")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, "github.com/propbag/propbag/cmd/levelio").CombinedOutput(); err != nil {
		check(fmt.Errorf("building levelio, which takes Go and a working folder in the module: %w\n%s", err, out))
	}
	some := b.objects / 100
	original := filepath.Join(b.scene, levelFile)
	tuned := b.edited(func(all []*etree.Element) { tune(all, some) })
	rearranged := b.edited(func(all []*etree.Element) { rearrange(all, some/3) })

	s := b.inTurn(
		running(program, 0, func(r toolReport) bool { return r.Checked > 0 }, "check", "--json", original),
		running(program, 0, func(r toolReport) bool { return len(r.Classes) == len(mix) }, "infer", "--json", original),
		running(program, 1, func(r toolReport) bool { return len(r.Changes) >= some }, "diff", "--json", original, tuned),
		running(program, 1, func(r toolReport) bool { return len(r.Changes) >= some/3*3 }, "diff", "--json", original, rearranged),
	)
	b.within("levelio infer", s[1], "levelio check", s[0], 6)
	b.within("levelio diff, with 1% changed", s[2], "levelio check", s[0], 6)
	b.within("levelio diff, with 1% added, removed or moved", s[3], "levelio check", s[0], 6)
}

// toolReport has what the commands print as JSON.
type toolReport struct {
	Checked          int
	Classes, Changes []json.RawMessage
}

// running times a command, which must end with an exit code and print a report that is whole.
func running(program string, code int, isWhole func(toolReport) bool, args ...string) side {
	return side{args[0], func(w stopwatch) sample {
		var out bytes.Buffer
		command := exec.Command(program, args...)
		command.Stdout, command.Stderr = &out, os.Stderr
		var err error
		s := w.once(func() { err = command.Run() })
		if command.ProcessState.ExitCode() != code {
			check(fmt.Errorf("levelio %s should exit with %d: %w", args[0], code, err))
		}
		var report toolReport
		check(json.Unmarshal(out.Bytes(), &report))
		if !isWhole(report) {
			check(fmt.Errorf("levelio %s has left work undone: %.200s", args[0], &out))
		}
		return s
	}}
}

// edited returns the path of a copy of the main level, after an edit of its elements.
func (b *bench) edited(edit func(all []*etree.Element)) string {
	doc := readDocument(b.scene, levelFile)
	edit(elementsOf(doc.Root(), nil))
	files := map[string]string{levelFile: must(doc.WriteToString())}
	for _, name := range []string{classFile, templatesFile} {
		files[name] = string(must(os.ReadFile(filepath.Join(b.scene, name))))
	}
	return filepath.Join(b.folderOf(files), levelFile)
}

func tune(all []*etree.Element, count int) {
	for _, e := range spread(all, count) {
		e.CreateAttr("pos", movedTo)
	}
}

// rearrange removes so many objects, adds as many, and moves as many to another group.
func rearrange(all []*etree.Element, count int) {
	var leaves, groups []*etree.Element
	for _, e := range all {
		if len(e.ChildElements()) == 0 {
			leaves = append(leaves, e)
		} else if e.Tag == "group" {
			groups = append(groups, e)
		}
	}
	for i, e := range spread(leaves, 3*count) {
		farGroup := groups[(len(groups)/2+i*len(groups)/(3*count))%len(groups)]
		switch i % 3 {
		case 0:
			e.Parent().RemoveChild(e)
		case 1:
			farGroup.CreateElement(e.Tag).CreateAttr("pos", fmt.Sprintf("%d 77 77", i))
		default:
			farGroup.AddChild(e)
		}
	}
}
