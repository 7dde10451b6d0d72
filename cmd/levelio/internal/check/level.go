package check

import (
	"fmt"
	"slices"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/workshop"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/templates"
)

// outcome is what is left of one level after its check.
type outcome struct {
	path            string
	setup           *game.Setup
	broken, foreign bool
	problems        diag.List
	prefabs         []string
	// read has the overlays' files that the load has used.
	read      []string
	templates map[*templates.Template]bool
	// verdicts and objects are for the scripts.
	verdicts []verdict
	objects  []string
	summary  Level
}

func (c *checker) checkLevels(files []game.File) []outcome {
	var outcomes []outcome
	includers := map[string][]*game.Setup{}
	game.Each(c.project, files, c.checkLevel, func(f game.File, o outcome) {
		if o.foreign {
			c.skipped = append(c.skipped, f.Path)
			return
		}
		for _, path := range o.prefabs {
			includers[c.ids.Of(path)] = append(includers[c.ids.Of(path)], o.setup)
			c.checked[c.ids.Of(path)] = true
		}
		for _, path := range append(o.read, f.Path) {
			c.checked[c.ids.Of(path)] = true
		}
		c.use(o.setup)
		c.scripts.weigh(o)
		o.verdicts, o.objects = nil, nil
		outcomes = append(outcomes, o)
	})
	for _, o := range outcomes {
		// A prefab may refer to objects of the levels that include it, and has their
		// classes and templates. They have checked it in that light.
		setups := includers[c.ids.Of(o.path)]
		for _, d := range o.problems {
			reference := d.Code == diag.UnknownObject && d.Property != ""
			if len(setups) == 0 || o.broken || slices.Contains(setups, o.setup) && !reference {
				c.problems = append(c.problems, d)
			}
		}
	}
	return outcomes
}

func (c *checker) checkLevel(f game.File) outcome {
	o := outcome{path: f.Path, setup: c.project.SetupOf(f)}
	lvl, err := c.project.Open(f.Path, o.setup)
	if o.broken = err != nil; o.broken {
		o.problems = game.Problems(f.Path, err)
	} else if o.foreign = !f.Named && IsForeign(lvl, o.setup); !o.foreign {
		o.setup, o.read = c.project.Overlaid(lvl, f.Path, o.setup), c.overlayFilesOf(lvl)
		// One level can't tell whether another has a use for a template's key.
		o.problems = raiseUnknownNames(slices.DeleteFunc(lvl.Check(), load.IsStrayTemplateKey))
		o.prefabs = game.Prefabs(lvl)
		o.verdicts, o.objects = c.scripts.try(lvl)
		if c.Redundant {
			o.problems = append(o.problems, redundant(lvl)...)
		}
		if c.Unused {
			o.templates = usedTemplates(lvl)
		}
	}
	if o.setup.TemplatesBroken {
		o.problems = slices.DeleteFunc(o.problems, func(d diag.Diagnostic) bool { return d.Code == diag.UnknownTemplate })
	}
	if c.Summaries {
		o.summary = summarize(o, lvl)
	}
	return o
}

func summarize(o outcome, lvl *level.Level) Level {
	summary := Level{Path: o.path, Kind: workshop.Level}
	if o.setup.ClassesBroken || o.setup.TemplatesBroken {
		summary.Failure = game.Errors(o.setup.Problems)
	}
	if o.broken {
		summary.Failure = append(summary.Failure, o.problems...)
		return summary
	}
	summary.Format, summary.Kind = lvl.Format().Name(), workshop.KindOf(lvl)
	summary.Files, summary.Prefabs, summary.Catalogues = lvl.Files(), workshop.PrefabsOf(lvl), workshop.CataloguesOf(lvl)
	return summary
}

// raiseUnknownNames makes a warning of each note about an unknown name. A load keeps those
// to notes only so that files which once loaded strictly still do.
func raiseUnknownNames(list diag.List) diag.List {
	for i, d := range list {
		if d.Severity == diag.Note && (d.Code == diag.UnknownProperty || d.Code == diag.UnknownTemplate) {
			list[i].Severity = diag.Warning
		}
	}
	return list
}

// IsForeign reports whether a file has nothing like the game's classes, and so
// is some other program's XML.
func IsForeign(lvl *level.Level, s *game.Setup) bool {
	if len(s.Classes) == 0 || lvl.Format() != level.XML() {
		return false
	}
	known := []string{"level", "group", "instance"}
	for _, class := range s.Classes {
		known = append(known, class.Name())
	}
	seen := map[string]bool{}
	for o := range lvl.All() {
		name := names.Fold(o.Properties().Class().Name())
		if !seen[name] && (s.Class(name) != nil || slices.Contains(known, name) || diag.Suggest(name, slices.Values(known)) != "") {
			return false
		}
		seen[name] = true
	}
	return true
}

// redundant finds the overrides that could go without changing a value. It leaves out a
// format's own attributes, which its editor writes whatever they are.
func redundant(lvl *level.Level) diag.List {
	var out report.Collector
	builtins := game.BuiltinsByFile{}
	for o := range lvl.All() {
		// Explaining is slow, and needless where nothing but a default lies below.
		layered := lvl.Format() != level.XML() || o.Properties().String("template") != "" || lvl.Info(o).InPrefab
		for v := range bag.List(o) {
			if v.Layer != bag.Override || !layered && (v.Property == nil || !game.Same(v, v.Property.Default())) {
				continue
			}
			origins, _ := bag.Explain(o, v.Name)
			if len(origins) < 2 || builtins.Of(lvl, o).Properties[v.Name] {
				continue
			}
			own, below := origins[len(origins)-1], origins[:len(origins)-1]
			if below[len(below)-1].Unset {
				below = slices.DeleteFunc(below, func(from bag.Origin) bool { return from.Layer >= bag.Prefab })
			}
			if len(below) == 0 {
				continue
			}
			if next := below[len(below)-1]; game.Same(v, next.Text) && out.Admit(diag.Warning, diag.Unused) {
				class, source := o.Properties().Class().Name(), "the default"
				if next.Layer != bag.Default {
					source = "the value of " + next.Layer.String() + " " + report.Quote(next.Source)
				}
				out.Append(diag.Diagnostic{
					Pos: own.Pos, Severity: diag.Warning, Code: diag.Unused, Class: class, Property: v.Name,
					Message: fmt.Sprintf("%s.%s only repeats %s", class, v.Name, source),
				})
			}
		}
	}
	return out.List()
}
