package gocode

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/partname"
)

// Outline is what a module's code may declare. An analyzer has the types of one package and its
// imports. It asks the outline about the other packages, here called unseen, before it blames
// a name. Syntax can't tell for sure, so the answers err towards "may".
//
// A type goes by its package's path, a dot and its name.
type Outline struct {
	// embedders has, for each type, those that embed it.
	embedders map[string][]string
	// extended has the types that an unseen package embeds, or makes and may give a class.
	extended map[string]bool
	// temporaries has only those of unseen packages.
	classes, properties, temporaries words
	// These are true if some name is declared that is no constant. It may be any of the loose ones.
	computesClass, computesProperty bool
	// loose has the strings that stand anywhere but in a lookup.
	loose words
	// constants has the texts of the string constants, by their names without a package.
	constants map[string][]string
}

// words has names by their folded forms.
type words map[string]string

func (w words) add(texts ...string) {
	for _, text := range texts {
		w[names.Fold(text)] = max(text, w[names.Fold(text)]) // the same spelling, in whatever order they come
	}
}

func (w words) has(name string) bool {
	_, ok := w[names.Fold(name)]
	return ok
}

// ReadOutline reads the module around a folder, without its tests and the packages to skip.
// Both functions are given a package's path.
func ReadOutline(folder string, skip, isSeen func(pkg string) bool) *Outline {
	o := &Outline{
		embedders: map[string][]string{}, extended: map[string]bool{}, constants: map[string][]string{},
		classes: words{}, properties: words{}, temporaries: words{}, loose: words{},
	}
	byPackage, packageNames := map[string][]file{}, map[string]string{}
	for _, f := range moduleFiles(folder) {
		if pkg := packagePath(filepath.Dir(f.path)); !skip(pkg) && !strings.HasSuffix(f.path, "_test.go") {
			byPackage[pkg], packageNames[pkg] = append(byPackage[pkg], f), f.Name.Name
			o.readConstants(f)
		}
	}
	for pkg, files := range byPackage {
		declares := false
		for _, f := range files {
			o.readLoose(f)
			o.readProperties(f)
			declares = o.readClasses(f, isSeen(pkg)) || declares
		}
		for _, f := range files {
			o.readTypes(newScope(f, pkg, packageNames), isSeen(pkg), declares)
		}
	}
	return o
}

func packagePath(folder string) string {
	module, _ := game.ModuleFolder(folder)
	data, _ := os.ReadFile(filepath.Join(module, "go.mod"))
	return path.Join(modfile.ModulePath(data), filepath.ToSlash(strings.TrimPrefix(folder, module)))
}

// Classes returns the constant names of the classes that any package declares.
func (o *Outline) Classes() []string { return slices.Sorted(maps.Values(o.classes)) }

// MayDeclareClass reports whether any package may declare a class.
func (o *Outline) MayDeclareClass(name string) bool {
	return o.classes.has(name) || o.computesClass && o.loose.has(name)
}

// MayDeclareProperty reports whether any package may declare a property, for whichever class.
func (o *Outline) MayDeclareProperty(name string) bool {
	has := func(name string) bool { return o.properties.has(name) || o.computesProperty && o.loose.has(name) }
	steps := strings.Split(names.Fold(name), ".")
	last := steps[len(steps)-1] // the steps between may be keys of a map
	return has(name) || has(steps[0]) && (has(last) || last == partname.Length || last == partname.Keys)
}

// MayAddTemporary reports whether an unseen package gives some object a temporary property.
func (o *Outline) MayAddTemporary(name string) bool { return o.temporaries.has(name) }

// IsExtended reports whether an unseen package may give a class to objects of a type, or of
// one that embeds it.
func (o *Outline) IsExtended(goType string) bool {
	family := []string{goType}
	for i := 0; i < len(family); i++ {
		for _, outer := range o.embedders[family[i]] {
			if !slices.Contains(family, outer) {
				family = append(family, outer)
			}
		}
	}
	return slices.ContainsFunc(family, func(member string) bool { return o.extended[member] })
}
