package ldtk

import (
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/level"
)

const (
	projectExtension = ".ldtk"
	levelExtension   = ".ldtkl"
)

func init() { level.RegisterFormat(format{}) }

// Only returns a format for [level.Options] that loads one level of a project as the
// root, and neither builds the others nor opens their files. The level is given by
// its identifier, by WORLD/IDENTIFIER, or by its iid.
func Only(name string) level.Format { return format{only: name, alone: true} }

type format struct {
	only  string
	alone bool
}

func (format) Name() string         { return "ldtk" }
func (format) Extensions() []string { return []string{projectExtension, levelExtension} }

func (format) Detect(src *level.Source) bool {
	extension := gamefs.Extension(src.Name)
	named := extension == projectExtension || extension == levelExtension
	has := map[string]bool{}
	for key := range datatree.FirstKeys(src.Text, "{") {
		has[key] = true
		if has["jsonVersion"] && has["defs"] || has["layerInstances"] && has["pxWid"] {
			return true
		}
	}
	return named && len(has) > 0 && !has["class"]
}

func (f format) Decode(src *level.Source) (*level.Document, error) {
	r := newReader(src, f)
	root := r.read()
	if err := r.problems.List().Err(); err != nil {
		return nil, err
	}
	doc := &level.Document{Root: root.element}
	hooks := private.Document(doc)
	*hooks = private.DocumentHooks{ClassesAreComplete: true, Vet: r.vet, Complete: r.complete, Rewrite: r.rewrite}
	private.Element(doc.Root).Native = r.newArtist()
	r.declare(doc)
	for _, part := range r.files[1:] {
		hooks.Parts = append(hooks.Parts, part.Source)
	}
	doc.Warnings = r.problems.List()
	return doc, nil
}
