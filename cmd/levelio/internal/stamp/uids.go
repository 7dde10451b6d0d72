package stamp

import (
	"math"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/cmd/levelio/internal/rewrite"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
)

// census is the uids that a file has, and its objects without one.
type census struct {
	taken map[string]bool
	// first is the uid that new ones are modelled on.
	first   string
	lacking []source.Child
}

// censusOf goes by elements, since an object below an override that applies to nothing
// is in the file and not in the level.
func censusOf(doc source.Document, withRoot bool) census {
	c := census{taken: map[string]bool{}}
	roles := []prefab.Role{prefab.Object}
	stream := doc.Stream(math.MaxInt32, nil)
	for tag := stream.Next(); tag != nil; tag = stream.Next() {
		role := prefab.RoleOf(roles[tag.Depth], tag.Class)
		roles = append(roles[:tag.Depth+1], role)
		if !role.IsObject() || tag.Depth == 0 && !withRoot {
			continue
		}
		uid, _ := source.FindAttr(tag.Attrs, store.UID)
		if uid.Name != store.UID || uid.Text == "" {
			c.lacking = append(c.lacking, source.Child{At: tag.At, Class: tag.Class})
			continue
		}
		c.taken[uid.Text] = true
		if c.first == "" {
			c.first = uid.Text
		}
	}
	return c
}

// newUID returns a uid that the file doesn't have, or an error if the declaration refuses it.
func (c census) newUID(declared *classdef.Property) (string, error) {
	for {
		if uid := match.NewUID(declared, c.first); !c.taken[uid] {
			c.taken[uid] = true
			return uid, declared.Check(uid)
		}
	}
}

// missingUIDs returns the changes that stamp a level's own file, and a warning for each
// class whose declaration is in the way.
func missingUIDs(loader *load.Loader, withRoot bool) ([]source.Change, diag.List) {
	var (
		changes  []source.Change
		warnings report.Collector
	)
	file, warned := loader.Main(), map[string]bool{}
	c, reader := censusOf(file.Document(), withRoot), file.Document().Reader()
	for _, object := range prefab.WithoutDeclarations(c.lacking, loader.Parameters()) {
		declared := declaredUID(loader, object.Class)
		uid, err := c.newUID(declared)
		if err == nil && (declared == nil || declared.Name() == store.UID) {
			changes = append(changes, rewrite.Set(object.At, reader.Attrs(object.At), store.UID, uid))
		} else if !warned[object.Class] {
			warned[object.Class] = true
			warnings.Addf(file.Locate(object.At), diag.Warning, diag.Unused,
				"objects of class %s are passed over, since it declares %s for another use", report.Quote(object.Class), report.Quote(declared.Name()))
		}
	}
	return changes, warnings.List()
}

// declaredUID returns the property that a class would take a uid for, or nil.
func declaredUID(loader *load.Loader, class string) *classdef.Property {
	declared := loader.GameClass(class)
	if declared == nil {
		return nil
	}
	table := loader.Tables().Table(declared.Name())
	if table == nil {
		return declared.Property(store.UID)
	}
	if slot, known := table.Lookup(store.UID); known {
		return table.Property(slot)
	}
	return nil
}
