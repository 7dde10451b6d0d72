package vet

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/propbag/propbag/classdef"
)

// knowledge is what a package and all that it imports declare. A driver may store it, so
// the fields are exported.
type knowledge struct {
	// Declarations go by their place in the source.
	Declarations map[string]declaration
	// Keys go by their variables' qualified names.
	Keys map[string]key
	// TextForms has the types that were given to classdef.RegisterTextForm.
	TextForms map[string]bool
	// Packages has the paths of those that all this is from.
	Packages map[string]bool
}

// AFact marks the type for the driver.
func (*knowledge) AFact() {}

// GobEncode writes JSON, which sorts the maps. A driver wants equal bytes for equal facts.
func (k *knowledge) GobEncode() ([]byte, error) { return json.Marshal(k) }

// GobDecode reads what GobEncode has written.
func (k *knowledge) GobDecode(data []byte) error { return json.Unmarshal(data, k) }

// String is for a driver's debugging output.
func (*knowledge) String() string { return "uses propbag" }

// declaration is one call that gives objects properties.
type declaration struct {
	// Types are the object's Go type and the object types that it embeds, outermost first.
	// Without any, the call may be for any object.
	Types []string
	// Class is empty for a temporary property, or if the name is no constant.
	Class      string
	Properties []property
	// IsPartial is true if the call may declare more than Properties.
	IsPartial   bool
	IsTemporary bool
}

// key is a variable that holds a bag.Key.
type key struct {
	Name string
	Kind classdef.Kind
}

// importedKnowledge joins what the imports know, and reports whether any leads to propbag.
func importedKnowledge(pass *analysis.Pass) (known *knowledge, usesPropbag bool) {
	known = &knowledge{Declarations: map[string]declaration{}, Keys: map[string]key{}, TextForms: map[string]bool{}}
	known.Packages = map[string]bool{pass.Pkg.Path(): true}
	if isLibrary(pass.Pkg.Path()) {
		return known, false
	}
	for _, imported := range pass.Pkg.Imports() {
		var theirs knowledge
		hasFact := pass.ImportPackageFact(imported, &theirs)
		usesPropbag = usesPropbag || hasFact || isLibrary(imported.Path())
		maps.Copy(known.Declarations, theirs.Declarations)
		maps.Copy(known.Keys, theirs.Keys)
		maps.Copy(known.TextForms, theirs.TextForms)
		maps.Copy(known.Packages, theirs.Packages)
	}
	return known, usesPropbag
}

// isLibrary is true of propbag's own packages, whose calls are for any game's objects.
func isLibrary(path string) bool {
	return strings.HasPrefix(path, module) && !strings.HasPrefix(path, module+"examples/") && !isTestData(path)
}

// declarations returns all in a fixed order.
func (k *knowledge) declarations() []declaration {
	var list []declaration
	for _, place := range slices.Sorted(maps.Keys(k.Declarations)) {
		list = append(list, k.Declarations[place])
	}
	return list
}

func (k *knowledge) classNames() []string {
	var classes []string
	for _, d := range k.Declarations {
		if d.Class != "" {
			classes = append(classes, d.Class)
		}
	}
	slices.Sort(classes)
	return slices.Compact(classes)
}
