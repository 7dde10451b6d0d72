package tiled_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

func needTiled(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("tiled"); err == nil {
		return
	}
	if os.Getenv("PROPBAG_REQUIRE_TILED") == "1" {
		t.Fatal("tiled is not installed")
	}
	t.Skip("tiled is not installed")
}

// exported is a map, a layer or an object in Tiled's JSON.
type exported struct {
	ID                            int
	Name                          string
	X, Y, Width, Height, Rotation json.Number
	Opacity                       json.Number
	Visible                       bool
	Layers, Objects               []exported
	Properties                    []exportedProperty
}

type exportedProperty struct {
	Name, Type string
	Value      any
}

// export has Tiled open a map, and returns that with all that its objects inherit from
// templates and tiles.
func export(t *testing.T, path string) (exported, error) {
	t.Helper()
	home, out := t.TempDir(), path+".exported.json"
	cmd := exec.CommandContext(t.Context(), "tiled", "--detach-templates", "--resolve-types-and-properties", "--export-map", "json", path, out)
	cmd.Env = append(os.Environ(), "QT_QPA_PLATFORM=offscreen", "HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_DATA_HOME="+home, "XDG_RUNTIME_DIR="+home)
	if printed, err := cmd.CombinedOutput(); err != nil {
		return exported{}, fmt.Errorf("%w: %s", err, printed)
	}
	data, err := os.ReadFile(out)
	if err != nil {
		return exported{}, err
	}
	var m exported
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return m, decoder.Decode(&m)
}

// verdict is where a level differs from Tiled's export of its file.
type verdict struct {
	lvl      *level.Level
	compared int
	faults   []string
}

func judge(lvl *level.Level, m exported) *verdict {
	v := &verdict{lvl: lvl}
	v.thing(lvl.Root(), m)
	return v
}

func (v *verdict) thing(o level.Object, x exported) {
	v.properties(o, "", x.Properties)
	theirs := slices.Concat(x.Layers, x.Objects)
	i := 0
	for child := range v.lvl.Children(o) {
		if v.lvl.Info(child).InPrefab || child.Properties().Class().Name() == "chunk" {
			continue
		}
		if i < len(theirs) {
			v.attributes(child, theirs[i], x.Objects != nil)
			v.thing(child, theirs[i])
		}
		i++
	}
	if i != len(theirs) {
		v.faults = append(v.faults, fmt.Sprintf("%s has %d children, and in Tiled %d", v.lvl.Path(o), i, len(theirs)))
	}
}

func (v *verdict) attributes(o level.Object, x exported, isObject bool) {
	v.value(o, "name", x.Name)
	v.value(o, "visible", fmt.Sprint(x.Visible))
	if _, err := bag.Lookup(o, "id"); err == nil { // else Tiled makes one up
		v.value(o, "id", fmt.Sprint(x.ID))
	}
	if !isObject {
		v.value(o, "opacity", x.Opacity.String())
		return
	}
	for name, number := range map[string]json.Number{"x": x.X, "y": x.Y, "width": x.Width, "height": x.Height, "rotation": x.Rotation} {
		v.value(o, name, number.String())
	}
}

// properties leaves out what Tiled can't tell without the project, which it is not given.
func (v *verdict) properties(o level.Object, prefix string, list []exportedProperty) {
	for _, p := range list {
		name := prefix + p.Name
		if _, err := bag.Lookup(o, "custom."+name); err == nil {
			name = "custom." + name
		}
		text := fmt.Sprint(p.Value)
		ours, _ := bag.Read[string](o, name)
		declared := o.Properties().Class().Property(name)
		index, notIndex := strconv.Atoi(text)
		members, isMembers := p.Value.(map[string]any)
		_, isList := p.Value.([]any)
		switch {
		case isMembers:
			for member, value := range members {
				v.properties(o, name+".", []exportedProperty{{Name: member, Value: value}})
			}
		case isList || p.Type == "class" || p.Value == nil || p.Name == "tags" || p.Name == "drops": // Tiled has lists since 1.12
		case notIndex == nil && declared != nil && index >= 0 && index < len(declared.Choices()):
			v.value(o, name, declared.Choices()[index])
		case (p.Type == "color" || p.Type == "" && text != ours) && len(text) == len("#AARRGGBB"):
			v.value(o, name, "#"+text[3:]+text[1:3])
		case p.Type == "file" && filepath.Clean(text) == filepath.Clean(ours), strings.ReplaceAll(ours, ", ", ",") == text:
			v.compared++
		default:
			v.value(o, name, text)
		}
	}
}

func (v *verdict) value(o level.Object, name, theirs string) {
	v.compared++
	ours, _ := bag.Read[string](o, name)
	if !nearly(ours, theirs) && !sameNumber(ours, theirs) && ours+"ff" != theirs {
		v.faults = append(v.faults, fmt.Sprintf("%s.%s is %q, and in Tiled %q", v.lvl.Path(o), name, ours, theirs))
	}
}

func sameNumber(a, b string) bool {
	x, errX := json.Number(a).Float64()
	y, errY := json.Number(b).Float64()
	return errX == nil && errY == nil && x == y
}

func TestTiledReadsEachKindOfEditAsTheLevelDoes(t *testing.T) {
	needTiled(t)
	var picture strings.Builder // without which Tiled knows no tile's size
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 64, 48))); err != nil {
		t.Fatal(err)
	}
	pictures := files{"tilesets/things.png": picture.String()}
	edits := map[string]func(*editor){"push": func(e *editor) { e.push("hoard.coins"); e.push("hoard.facing") }}
	for _, c := range caveEdits {
		edits[c.name] = c.change
	}
	for kind, change := range edits {
		for _, name := range twins {
			t.Run(kind+" in "+filepath.Ext(name), func(t *testing.T) {
				folder := samples(t, pictures).onDisk(t)
				lvl := openIn(t, folder, name)
				edit(t, lvl, change)
				save(t, lvl)
				m, err := export(t, filepath.Join(folder, name))
				if err != nil {
					t.Fatal(err)
				}
				for _, fault := range judge(lvl, m).faults {
					t.Error(fault)
				}
			})
		}
	}
}
