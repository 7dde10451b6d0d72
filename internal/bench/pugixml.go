package main

import (
	_ "embed"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed pugixml/parse.cpp
var pugixmlSource string

// pugixml compiles the C++ peer, which only parses. It returns false without
// g++ or the library.
func (b *bench) pugixml() (side, bool) {
	program := filepath.Join(b.work, "pugixml.exe")
	compile := exec.Command("g++", "-O2", "-x", "c++", "-", "-o", program, "-lpugixml")
	compile.Stdin = strings.NewReader(pugixmlSource)
	return side{"pugixml", func(stopwatch) (s sample) {
		out := must(exec.Command(program, filepath.Join(b.scene, levelFile)).Output())
		must(fmt.Sscan(string(out), &s.cost, &s.sum))
		return s
	}}, compile.Run() == nil
}
