// Package vet finds typos in a game's Go code without running it. Its [Analyzer] is what
// "levelio vet" runs, and works in any driver of golang.org/x/tools/go/analysis.
//
// It reports:
//
//   - a constant property name that the object's class lacks
//   - a getter whose type doesn't fit the property's kind
//   - a prop tag for which bag.Declare would panic
//   - a constant class or template name that the game's files don't have
//
// It learns an object's class from the calls of Init and bag.Declare on its Go type, and says
// nothing of an object whose class it can't know, such as a level.Object.
package vet

import (
	"flag"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/gocode"
	"github.com/propbag/propbag/internal/report"
)

// Analyzer reports the mistakes that the package's overview lists. Its flag "assets" names
// the folder of the game's files. Without it they are looked for below the Go package's
// folder, and then below each folder above that, up to the module's.
var Analyzer = &analysis.Analyzer{
	Name:      "propbag",
	Doc:       "find misspelt property, class and template names, getters of the wrong kind, and wrong prop tags",
	Flags:     flags(),
	FactTypes: []analysis.Fact{new(knowledge)},
	Run:       run,
}

const assetsFlag = "assets"

func flags() (set flag.FlagSet) {
	set.String(assetsFlag, "", "the `folder` that has the game's levels, templates and classes")
	return set
}

// checker is one run over one package.
type checker struct {
	*analysis.Pass
	known *knowledge
	files *gameFiles
	// outline tells of the module's other packages. They are read when first needed.
	outline func() *gocode.Outline
	// values has the expression that each variable is given, if it is never given another.
	values variables
	// reported keeps a key that is used often from being blamed for each use.
	reported map[token.Pos]bool
	// brokenFiles has those that were reported.
	brokenFiles map[string]bool
}

func run(pass *analysis.Pass) (any, error) {
	known, usesPropbag := importedKnowledge(pass)
	if !usesPropbag {
		return nil, nil //nolint:nilnil // an analyzer without a result returns this
	}
	c := &checker{Pass: pass, known: known, values: assignedOnce(pass), reported: map[token.Pos]bool{}, brokenFiles: map[string]bool{}}
	c.eachCall(c.learnTextForm)
	c.eachCall(c.learn)
	c.learnKeys()
	pass.ExportPackageFact(known)

	c.files = newGameFiles(pass, known)
	c.outline = sync.OnceValue(func() *gocode.Outline {
		return gocode.ReadOutline(folderOf(pass), isLibrary, func(pkg string) bool { return known.Packages[pkg] })
	})
	c.checkTags()
	c.eachCall(c.checkCall)
	return nil, c.files.err
}

// suggest reports a name that is none of the candidates, with the nearest of them as a fix.
func (c *checker) suggest(at ast.Expr, name string, candidates []string, message string) {
	all := slices.Values(candidates)
	d := analysis.Diagnostic{Pos: at.Pos(), End: at.End(), Message: message + diag.DidYouMean(name, all)}
	// A named constant may serve other classes too, so only a literal is replaced.
	if literal, ok := ast.Unparen(at).(*ast.BasicLit); ok && diag.Suggest(name, all) != "" {
		d.SuggestedFixes = replacing(literal, strconv.Quote(diag.Suggest(name, all)))
	}
	c.report(d)
}

// cannotCheck reports whether a broken file may have a name, and says so once for each file.
func (c *checker) cannotCheck(at ast.Expr, name string, problems diag.List) bool {
	if len(problems) == 0 {
		return false
	}
	if first := problems[0]; !c.brokenFiles[first.Pos.File] {
		c.brokenFiles[first.Pos.File] = true
		c.Reportf(at.Pos(), "can't check %s, since a file is broken: %v: %s", report.Quote(name), first.Pos, first.Message)
	}
	return true
}

func replacing(old ast.Node, text string) []analysis.SuggestedFix {
	edit := analysis.TextEdit{Pos: old.Pos(), End: old.End(), NewText: []byte(text)}
	return []analysis.SuggestedFix{{Message: "Write " + text, TextEdits: []analysis.TextEdit{edit}}}
}

func (c *checker) report(d analysis.Diagnostic) {
	if !c.reported[d.Pos] {
		c.reported[d.Pos] = true
		c.Report(d)
	}
}

func (c *checker) inTestFile(n ast.Node) bool {
	return strings.HasSuffix(c.Fset.File(n.Pos()).Name(), "_test.go")
}
