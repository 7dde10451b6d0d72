package workshop

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/level"
)

func hostOf(lvl *level.Level) load.Host {
	host, _ := (*store.Record)(lvl.Root().Properties()).Table().Host.(load.Host) // as every level's is
	return host
}

func loaderOf(lvl *level.Level) *load.Loader { return hostOf(lvl).Loader() }

// PathOf returns the path of a level's own file.
func PathOf(lvl *level.Level) string { return loaderOf(lvl).Main().Path }

// IsInstance reports whether an object is an instance that names a prefab.
func IsInstance(o level.Object) bool {
	return prefab.IsInstance(o.Properties().Class().Name()) && referenceOf(o) != ""
}

func referenceOf(instance level.Object) string {
	text, _ := (*store.Record)(instance.Properties()).TextOf(prefab.FileAttr) // an instance need not have a file
	return text
}

// PrefabOf returns the path of an instance's prefab. With fs.ErrNotExist it is where that was expected.
func PrefabOf(lvl *level.Level, instance level.Object) (string, error) {
	loader := loaderOf(lvl)
	from := cmp.Or(loader.ElementOf((*store.Record)(instance.Properties()).Node()).File, loader.Main())
	return loader.Files().Resolve(from, referenceOf(instance))
}

// PrefabsOf returns the paths of the prefabs that a level brings in, at any depth.
func PrefabsOf(lvl *level.Level) []string {
	type use struct{ from, file string }
	tried, paths := map[use]bool{}, map[string]bool{}
	for o := range lvl.All() {
		if !IsInstance(o) {
			continue
		}
		u := use{lvl.Info(o).Pos.File, referenceOf(o)}
		if tried[u] {
			continue
		}
		tried[u] = true
		if found, err := PrefabOf(lvl, o); err == nil {
			paths[found] = true
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

// CataloguesOf returns the paths of the catalogues that a level's classes name.
func CataloguesOf(lvl *level.Level) []string {
	var paths []string
	for _, c := range loaderOf(lvl).Catalogues() {
		if c.Path != "" {
			paths = append(paths, c.Path)
		}
	}
	return paths
}

// KindOf returns what a file's own text shows it to be. A prefab shows by its parameters, or by its
// root as in Teardown.
func KindOf(lvl *level.Level) Kind {
	switch root := names.Fold(lvl.Root().Properties().Class().Name()); {
	case root == "tileset":
		return Tileset
	case root == "prefab", len(loaderOf(lvl).Parameters()) > 0:
		return Prefab
	}
	return Level
}

// LoadWith returns why a level would not load if some files had other texts, by their [Real] paths.
func LoadWith(lvl *level.Level, texts map[string]string) error {
	given := map[string]string{}
	for _, f := range loaderOf(lvl).Files().All() {
		if text, ok := texts[Real(f.Stored)]; ok {
			given[f.Path] = text
		}
	}
	_, err := hostOf(lvl).LoadWith(given)
	return err
}

// InPrefabFolder reports whether the name of one of a file's folders says that it is a prefab.
func (t *Tool) InPrefabFolder(file string) bool {
	folders := strings.Split(strings.ToLower(path.Dir(t.Name(file))), "/")
	return slices.Contains(folders, "prefabs") || slices.Contains(folders, "prefab")
}

// Reference returns the text by which an instance in one file names a prefab. It goes through a
// mount where it can.
func (t *Tool) Reference(from, prefabPath string) string {
	for _, prefix := range slices.Sorted(maps.Keys(t.Options.Mounts)) {
		folder, err := filepath.Abs(t.Options.Mounts[prefix])
		if err == nil && Within(folder, prefabPath) {
			return path.Join(strings.Trim(prefix, `/\`), relativeTo(folder, prefabPath))
		}
	}
	return relativeTo(filepath.Dir(from), prefabPath)
}

// relativeTo returns a path as seen from a folder, with slashes.
func relativeTo(folder, file string) string {
	if relative, err := filepath.Rel(folder, file); err == nil {
		file = relative
	}
	return filepath.ToSlash(file)
}
