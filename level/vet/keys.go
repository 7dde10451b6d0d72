package vet

// This file checks the calls that name a property.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
)

// access says how a function takes a property. The name follows the object.
type access struct {
	object int
	// reads is true if the first result is the property's value.
	reads bool
	// sets is true if a value follows the name.
	sets bool
	// binds is true if a pointer to a variable follows the name.
	binds bool
}

var accesses = map[string]access{
	"bag.Bag.String": {object: receiver, reads: true}, "bag.Bag.Bool": {object: receiver, reads: true},
	"bag.Bag.Int": {object: receiver, reads: true}, "bag.Bag.Float": {object: receiver, reads: true},
	"bag.Bag.Vec2": {object: receiver, reads: true}, "bag.Bag.Vec3": {object: receiver, reads: true},
	"bag.Bag.Color": {object: receiver, reads: true}, "bag.Bag.Duration": {object: receiver, reads: true},
	"bag.Bag.Set": {object: receiver, sets: true}, "bag.Bag.Unset": {object: receiver}, "bag.Bag.Changed": {object: receiver},

	"bag.Get": {reads: true}, "bag.Read": {reads: true}, "bag.Bind": {binds: true}, "bag.Unbind": {}, "bag.Explain": {},
	"level.Ref": {reads: true}, "level.ReadRef": {reads: true},
	"level.Edit.Set": {sets: true}, "level.Edit.Unset": {}, "level.Edit.Inherit": {},
	"level.Edit.PushToTemplate": {}, "level.Edit.PushToPrefab": {},
}

// use is one mention of a property.
type use struct {
	// at is where a finding goes, which for a key may be far from the call.
	at ast.Expr
	// in is the place of the call.
	in   token.Pos
	name string
	// kind is what the value is read as, or Untyped.
	kind classdef.Kind
}

func (c *checker) checkCall(k call) {
	if how, ok := accesses[k.name]; ok {
		c.checkAccess(k, how)
	} else if k.name == "bag.Key.Get" || k.name == "bag.Key.Set" {
		c.checkKey(k)
	} else {
		c.checkNames(k)
	}
}

func (c *checker) checkAccess(k call, how access) {
	u := use{at: k.operand(how.object + 1), in: k.Pos()}
	name, isConstant := c.text(u.at)
	if !isConstant {
		return
	}
	u.name = name
	if how.reads {
		u.kind = c.kindOf(firstResult(c.TypesInfo.TypeOf(k.CallExpr)))
	}
	if how.binds {
		if pointer, ok := c.TypesInfo.TypeOf(k.operand(how.object + 2)).Underlying().(*types.Pointer); ok {
			u.kind = c.kindOf(pointer.Elem())
		}
	}
	c.checkUse(c.classOf(k.operand(how.object)), u)
	if how.sets && names.Alike(name, "template") {
		c.checkTemplate(k.operand(how.object + 2))
	}
}

func firstResult(t types.Type) types.Type {
	if results, ok := t.(*types.Tuple); ok {
		return results.At(0).Type()
	}
	return t
}

// checkKey checks a key against an object that it is used on. A name that no class has is
// blamed where the key is made, if that is in this package.
func (c *checker) checkKey(k call) {
	cl := c.classOf(k.Args[0])
	made, at, isOurs := c.newKey(c.values.follow(k.receiver))
	if !isOurs {
		selector, ok := ast.Unparen(k.receiver).(*ast.SelectorExpr)
		if !ok || c.TypesInfo.Selections[selector] != nil { // a field, and no package's variable
			return
		}
		if made, ok = c.known.Keys[qualified(c.TypesInfo.Uses[selector.Sel])]; !ok {
			return
		}
	}
	declares := func(d declaration) bool { return len(lookup(d.Properties, made.Name)) > 0 }
	if !isOurs || slices.ContainsFunc(c.known.declarations(), declares) {
		at = k.receiver
	}
	c.checkUse(cl, use{at: at, in: k.Pos(), name: made.Name, kind: made.Kind})
}

func (c *checker) classOf(object ast.Expr) *class {
	return c.known.classOfType(c.objectTypes(object), false)
}

// mayHaveFromElsewhere reports whether an object may have a property because of a package that
// this one doesn't import.
func (c *checker) mayHaveFromElsewhere(cl *class, name string) bool {
	outline := c.outline()
	if outline.MayAddTemporary(name) {
		return true
	}
	if !outline.IsExtended(cl.goType) {
		return false
	}
	if outline.MayDeclareProperty(name) {
		return true
	}
	// The game's files may add to the classes that such a package declares.
	unseen := slices.DeleteFunc(slices.Concat(c.files.declaredClasses(), c.files.classesOfLevels()), func(class string) bool {
		return slices.Contains(c.known.classNames(), class) || !outline.MayDeclareClass(class)
	})
	theirs := &class{family: unseen, derived: unseen}
	return len(lookup(slices.Concat(c.files.ofSubclasses(theirs), c.files.ofFormats(theirs)), name)) > 0
}

// checkUse looks in the game's files only for what Go alone makes a mistake, since that is slow.
func (c *checker) checkUse(cl *class, u use) {
	if cl == nil || cl.isPartial {
		return
	}
	properties := cl.properties
	for _, more := range []func(*class) []property{c.files.ofSubclasses, c.files.ofFormats} {
		if fits(lookup(properties, u.name), u.kind) {
			return
		}
		properties = slices.Concat(properties, more(cl))
	}
	switch found := lookup(properties, u.name); {
	case len(found) == 0:
		mayHave := includes(undeclared, u.name) || c.isAskedFor(u) || c.mayHaveFromElsewhere(cl, u.name)
		if mayHave || c.cannotCheck(u.at, u.name, c.files.classFiles().problems) {
			return
		}
		message := fmt.Sprintf("%s has no property %s", diag.Printable(cl.name), report.Quote(u.name))
		c.suggest(u.at, u.name, candidates(properties, u.name), message)
	case !fits(found, u.kind):
		message := diag.Printable(cl.name+"."+u.name) + " " + describeMisfit(found, u.kind)
		c.report(analysis.Diagnostic{Pos: u.at.Pos(), End: u.at.End(), Message: message})
	}
}
