package tiled_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

// caveEdits are made in both twins. The lines are those that change in TMX.
var caveEdits = []struct {
	name   string
	change func(*editor)
	lines  string
}{
	{"a value", setting("hoard.coins", "7"), `
-     <property name="coins" type="int" value="500"/>
+     <property name="coins" type="int" value="7"/>`},
	{"an inherited value gets its type and its place", func(e *editor) {
		e.set("hoard.lock", "iron key")
		e.set("hoard.facing", "west")
		e.set("hoard.script", "../scripts/a.lua")
		e.set("hoard.weight", "3")
	}, `
-     <property name="facing" type="int" propertytype="Facing" value="1"/>
+     <property name="facing" type="int" propertytype="Facing" value="3"/>
+     <property name="lock" propertytype="Lock" value="iron key"/>
+     <property name="script" type="file" value="../scripts/a.lua"/>
+     <property name="weight" type="float" value="3"/>`},
	{"new properties take their types from their texts", func(e *editor) {
		for name, text := range map[string]string{"a": "true", "b": "-3", "c": "0.5", "d": "#11223344", "e": `007 <&">`, "f": "two\nlines", "custom.id": "x"} {
			e.set("pool."+name, text)
		}
	}, `
+    <properties>
+     <property name="a" type="bool" value="true"/>
+     <property name="b" type="int" value="-3"/>
+     <property name="c" type="float" value="0.5"/>
+     <property name="d" type="color" value="#44112233"/>
+     <property name="e" value="007 &lt;&amp;&quot;&gt;"/>
+     <property name="f">two
+lines</property>
+     <property name="id" value="x"/>
+    </properties>`},
	{"a member keeps the inherited value's others", setting("loot.glow.tint", "#01020304"), `
-   <object id="2" template="../templates/rich.tx" x="0" y="32"/>
+   <object id="2" template="../templates/rich.tx" x="0" y="32">
+    <properties>
+     <property name="glow" type="class" propertytype="Glow">
+      <properties>
+       <property name="radius" type="float" value="9"/>
+       <property name="tint" type="color" value="#04010203"/>
+      </properties>
+     </property>
+    </properties>
+   </object>`},
	{"the last member goes", unsetting("hoard.glow.tint"), `
-     <property name="glow" type="class" propertytype="Glow">
-      <properties>
-       <property name="tint" type="color" value="#80ff0000"/>
-      </properties>
-     </property>
+     <property name="glow" type="class" propertytype="Glow"/>`},
	{"lists", func(e *editor) {
		e.set("pit.tags", "deep 4")
		e.set("pit.drops.length", "2")
		e.set("pit.drops.1.radius", "1")
	}, `
+      <item type="class" propertytype="Glow">
+       <properties>
+        <property name="radius" type="float" value="1"/>
+       </properties>
+      </item>
-      <item value="wet, cold"/>
-      <item type="int" value="3"/>
+      <item value="4"/>`},
	{"lines become one", setting("pit.verse", "Down"), `
-     <property name="verse">Down &amp; down,
-  past the café
-
-to the end.</property>
+     <property name="verse" value="Down"/>`},
	{"the last property goes", unsetting("sign.custom.text"), `
-    <properties>
-     <property name="text" value="a note"/>
-    </properties>`},
	{"attributes", func(e *editor) {
		e.set("/level.backgroundcolor", "#102030")
		e.set("inside.visible", "false")
		e.set("things.color", "#ff000080")
		e.set("mist.image", "art/fog.png")
		e.set("loot.name", "spoils")
		e.unset("pool.rotation")
	}, `
-<map version="1.10" orientation="orthogonal" renderorder="right-down" width="3" height="2" tilewidth="16" tileheight="16" infinite="0" backgroundcolor="#80102030" nextlayerid="5" nextobjectid="8">
+<map version="1.10" orientation="orthogonal" renderorder="right-down" width="3" height="2" tilewidth="16" tileheight="16" infinite="0" backgroundcolor="#102030" nextlayerid="5" nextobjectid="8">
- <group id="2" name="inside" opacity="0.5">
+ <group id="2" name="inside" visible="0" opacity="0.5">
-   <image source="mist.png" width="8" height="4"/>
+   <image source="art/fog.png" width="8" height="4"/>
-  <objectgroup id="4" name="things">
+  <objectgroup color="#80ff0000" id="4" name="things">
-   <object id="2" template="../templates/rich.tx" x="0" y="32"/>
+   <object id="2" template="../templates/rich.tx" name="spoils" x="0" y="32"/>
-   <object id="7" name="pool" x="8" y="8" width="6" height="4" rotation="45" visible="0">
+   <object id="7" name="pool" x="8" y="8" width="6" height="4" visible="0">`},
	{"one side of a template's size", setting("loot.width", "10"), `
-   <object id="2" template="../templates/rich.tx" x="0" y="32"/>
+   <object id="2" template="../templates/rich.tx" x="0" y="32" width="10" height="48"/>`},
	{"shapes", func(e *editor) {
		e.set("pit.polygon", "0 0, 1 2.5")
		e.set("sign.text", "Come in")
		e.set("sign.text.pixelsize", "9")
		e.unset("pool.ellipse")
		e.set("pool.point", "true")
	}, `
-    <polygon points="0,0 8.5,-4 3,6"/>
+    <polygon points="0,0 1,2.5"/>
-    <text wrap="1" color="#40112233">Keep
-out</text>
+    <text pixelsize="9" wrap="1" color="#40112233">Come in</text>
-    <ellipse/>
+    <point/>`},
	{"spawn", func(e *editor) {
		e.spawn("things", "chest", level.Values{"name": "box", "x": "4", "coins": "2"})
		e.spawn("things", "chest", level.Values{"templatefile": "../" + templateOf[e.twin()], "y": "5"})
	}, withCounters(5, 10, `
+   <object id="8" name="box" type="chest" x="4" y="0">
+    <properties>
+     <property name="coins" type="int" value="2"/>
+    </properties>
+   </object>
+   <object id="9" template="../templates/rich.tx" x="0" y="5"/>`)},
	{"spawn layers", func(e *editor) {
		e.spawn("/level", "layer", level.Values{"name": "roof"})
		e.spawn("/level", "Sky", level.Values{"layertype": "imagelayer"})
		e.spawn("/level", "objectgroup", level.Values{"name": "foes"})
		e.spawn("foes", "object", level.Values{"text": "Boo", "text.bold": "true"})
	}, withCounters(8, 9, `
+ <layer id="5" name="roof" width="3" height="2">
+  <data encoding="csv">
+0,0,0,
+0,0,0
+</data>
+ </layer>
+ <imagelayer id="6" class="Sky"/>
+ <objectgroup id="7" name="foes">
+  <object id="8" x="0" y="0">
+   <text bold="1">Boo</text>
+  </object>
+ </objectgroup>`)},
	{"remove", func(e *editor) { e.remove("pool"); e.remove("mist") }, `
-  <imagelayer id="3" name="mist" visible="0" repeatx="1">
-   <image source="mist.png" width="8" height="4"/>
-  </imagelayer>
-   </object>
-   <object id="7" name="pool" x="8" y="8" width="6" height="4" rotation="45" visible="0">
-    <ellipse/>`},
	{"move", func(e *editor) { e.move("pool", "things", "hoard"); e.move("mist", "/level", "ground") }, `
+ <imagelayer id="3" name="mist" visible="0" repeatx="1">
+  <image source="mist.png" width="8" height="4"/>
+ </imagelayer>
-  <imagelayer id="3" name="mist" visible="0" repeatx="1">
-   <image source="mist.png" width="8" height="4"/>
-  </imagelayer>
+   <object id="7" name="pool" x="8" y="8" width="6" height="4" rotation="45" visible="0">
+    <ellipse/>
+   </object>
-   </object>
-   <object id="7" name="pool" x="8" y="8" width="6" height="4" rotation="45" visible="0">
-    <ellipse/>`},
	{"a duplicate keeps its template", func(e *editor) { e.duplicate("loot"); e.set("loot2.x", "1") }, withCounters(5, 9, `
+   <object id="8" template="../templates/rich.tx" name="loot2" x="1" y="32"/>`)},
}

// withCounters puts the change of the cave's next ids before some lines.
func withCounters(layer, object int, lines string) string {
	const tag = `<map version="1.10" orientation="orthogonal" renderorder="right-down" width="3" height="2" tilewidth="16" tileheight="16" infinite="0" ` +
		`backgroundcolor="#80102030" nextlayerid="%d" nextobjectid="%d">`
	return fmt.Sprintf("\n-"+tag+"\n+"+tag, 5, 8, layer, object) + lines
}

func TestEditsChangeOnlyTheirOwnBytes(t *testing.T) {
	game := samples(t, nil)
	for _, c := range caveEdits {
		t.Run(c.name, func(t *testing.T) {
			tmx, tmj := game.rewritten(t, twins[0], c.change), game.rewritten(t, twins[1], c.change)
			wantLines(t, game[twins[0]], tmx, c.lines)
			wantSame(t, game.with(twins[0], tmx).clean(t, twins[0]), game.with(twins[1], tmj).clean(t, twins[1]))
		})
	}
}

func TestSettingAndThenUnsettingRestoresTheFile(t *testing.T) {
	game := samples(t, nil)
	for at, text := range map[string]string{
		"loot.coins": "3", "loot.glow.radius": "1", "loot.glow.tint": "#00000000", "/level/group/objectgroup/chest[3].glow.radius": "1",
		"loot.width": "5", "loot.rotation": "5", "pool.note": "a\nb", "hoard.zeal": "1", "hoard.glow.radius": "4",
		"/level.title": "Cave", "ground.opacity": "0.5", "ground.note": "x", "mist.note": "x", "sign.text.bold": "true",
		"/level/group/objectgroup/chest[3].glow.tint": "#00000000", "/level/group/objectgroup/chest[3].rotation": "90",
	} {
		for _, name := range twins {
			changed := game.with(name, game.rewritten(t, name, setting(at, text)))
			lvl := changed.load(t, name)
			edit(t, lvl, unsetting(at))
			if back := written(t, lvl); back != game[name] {
				t.Errorf("%s in %s leaves\n%s", at, name, changedLines(game[name], back))
			}
		}
	}
}

func TestWhatTiledCannotHoldIsRefusedAtTheEdit(t *testing.T) {
	game := samples(t, files{"maps/part.xml": `<level><lamp name="lamp"/></level>`})
	for want, change := range map[string]func(*editor){
		`chest "hoard": coins: it is an int of 32 bits in Tiled, which can't hold "3000000000"`: setting("hoard.coins", "3000000000"),
		`x: it is a float in Tiled, which can't hold "left"`:                                    setting("pool.x", "left"),
		`glow.tint: it is a colour of 8 bits a channel`:                                         setting("hoard.glow.tint", "2 0 0"),
		`the project's class Glow has no such member; did you mean "radius"`:                    setting("hoard.glow.radus", "1"),
		`it is a class in Tiled; set its members`:                                               setting("hoard.glow", "1"),
		`no item 4; set its length first`:                                                       setting("pit.drops.4.radius", "1"),
		`an id stays as it is`:                                                                  setting("pool.id", "70"),
		`it follows from gid`:                                                                   setting("hoard.gid.flipx", "true"),
		`gid 99 is tile 94`:                                                                     setting("hoard.gid", "99"),
		`width: it follows from the rest of the file`:                                           setting("/level.width", "9"),
		`a level has none in Tiled`:                                                             setting("/level.name", "cave"),
		`"topdwon" is none of topdown, index; did you mean`:                                     setting("things.draworder", "topdwon"),
		`orientation: it has no default`:                                                        unsetting("/level.orientation"),
		`both width and height are above 0`:                                                     setting("loot.width", "0"),
		`name: Tiled would read "loot", not ""`:                                                 setting("hoard.name", ""),
		`an object has one shape, and this has polygon`:                                         setting("pit.ellipse", "true"),
		`is no list of points`:                                                                  setting("pit.polygon", "1 2 3"),
		`the template "none.tx" can't be read`:                                                  setting("pool.templatefile", "none.tx"),
		`a Tiled map holds only layers`:                                                         func(e *editor) { e.spawn("/level", "chest", nil) },
		`an object in Tiled holds no others`:                                                    func(e *editor) { e.move("pool", "pit", "") },
		`an object layer in Tiled holds only objects`:                                           func(e *editor) { e.move("ground", "things", "") },
		`can't choose one`:                                                                      func(e *editor) { e.spawn("things", "chest", level.Values{"id": "3"}) },
		`a Tiled template has none`:                                                             func(e *editor) { e.push("hoard.x") },
		`overrides as a whole`:                                                                  func(e *editor) { e.push("hoard.glow.tint") },
		`no place for changes to a prefab's objects`: func(e *editor) {
			e.spawn("things", "instance", level.Values{"file": "part.xml"})
			e.set("lamp.lit", "true")
		},
	} {
		for _, name := range twins {
			lvl := game.load(t, name)
			err := tryEdit(t, lvl, func(e *editor) {
				e.set("lever.y", "1")
				change(e)
			})
			if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), name+":") {
				t.Errorf("%s: got %v, want a place and %q", name, err, want)
			}
			if lvl.Blueprint().Unsaved() {
				t.Errorf("%s: the edit that is refused for %q has left changes", name, want)
			}
		}
	}
}

// asTiledWrites is a map in the layout of Tiled's own JSON.
const asTiledWrites = `{ "height":1,
 "layers":[
        {
         "id":1,
         "name":"a",
         "objects":[
                {
                 "id":1,
                 "name":"o",
                 "rotation":0,
                 "visible":true,
                 "x":0
                }],
         "type":"objectgroup"
        }, 
        {
         "id":2,
         "name":"b",
         "objects":[],
         "type":"objectgroup"
        }],
 "nextobjectid":2,
 "width":1
}`

func TestNewJSONIsLaidOutAsTiledDoes(t *testing.T) {
	game := files{"m.tmj": asTiledWrites}
	wantLines(t, asTiledWrites, game.rewritten(t, "m.tmj", func(e *editor) {
		e.set("o.a", "é/")
		e.set("o.b", "2")
		e.spawn("b", "sign", level.Values{"text": "Hi", "text.wrap": "true"})
	}), `
+                 "properties":[
+                        {
+                         "name":"a",
+                         "type":"string",
+                         "value":"\u00e9\/"
+                        }, 
+                        {
+                         "name":"b",
+                         "type":"int",
+                         "value":2
+                        }],
-         "objects":[],
+         "objects":[
+                {
+                 "height":0,
+                 "id":2,
+                 "name":"",
+                 "rotation":0,
+                 "text":
+                    {
+                     "text":"Hi",
+                     "wrap":true
+                    },
+                 "type":"sign",
+                 "visible":true,
+                 "width":0,
+                 "x":0,
+                 "y":0
+                }],
- "nextobjectid":2,
+ "nextobjectid":3,`)

	moved := game.with("m.tmj", game.rewritten(t, "m.tmj", func(e *editor) { e.move("o", "b", "") }))
	wantLines(t, asTiledWrites, moved.rewritten(t, "m.tmj", func(e *editor) { e.move("o", "a", "") }), "")
}

func TestOtherLayoutsAreKept(t *testing.T) {
	for before, after := range map[string]string{
		`{"layers":[{"type":"objectgroup","objects":[{"name":"o"},{"name":"p"}]}]}`: `{"layers":[{"type":"objectgroup","objects":[` +
			`{"name":"o","properties":[{"name":"hp","type":"int","value":1}]}]}]}`,
		`{"layers": [{"type": "objectgroup", "objects": [{"name": "o", "properties": {"z": "a"}, "propertytypes": {"z": "string"}} /* a, b */, {"name": "p"}]}]}`: `{"layers": [{"type": "objectgroup", "objects": [` +
			`{"name": "o", "properties": {"hp": 1, "z": "a"}, "propertytypes": {"hp": "int", "z": "string"}} /* a, b */ ]}]}`,
		"<map>\r\n\t<objectgroup>\r\n\t\t<object name='o' /> <!-- kept -->\r\n\t\t<object name='p' />\r\n\t</objectgroup>\r\n</map>": "<map>\r\n\t<objectgroup>\r\n" +
			"\t\t<object name='o'>\r\n\t\t\t<properties>\r\n\t\t\t\t<property name='hp' type='int' value='1' />\r\n\t\t\t</properties>\r\n\t\t</object> <!-- kept -->\r\n\t</objectgroup>\r\n</map>",
		`<map><objectgroup><object name="o"><point/><properties><!-- kept --></properties></object><object name="p"/></objectgroup></map>`: `<map><objectgroup>` +
			`<object name="o"><point/><properties><!-- kept --><property name="hp" type="int" value="1"/></properties></object></objectgroup></map>`,
	} {
		name := map[byte]string{'{': "m.tmj", '<': "m.tmx"}[before[0]]
		if got := (files{name: before}).rewritten(t, name, func(e *editor) { e.set("o.hp", "1"); e.remove("p") }); got != after {
			t.Errorf("got  %q\nwant %q", got, after)
		}
	}
}

func TestTheGamesDeclarationsGiveTypes(t *testing.T) {
	game := files{
		"classes.xml": `<classes><class name="door"><property name="speed" type="float" default="1"/><property name="to" type="ref"/>
			<property name="tint" type="color" default="#ffffff"/><property name="side" type="enum" choices="in, out" default="in"/>
			<property name="code" type="string"/></class></classes>`,
		"propertytypes.json": `[{"name": "door.side", "type": "enum", "storageType": "string", "values": ["in", "out"]}]`,
		"m.tmx": objects(`
 <object id="1" name="a" type="door"/>
 <object id="2" name="b" type="door">
  <properties>
   <property name="speed" type="int" value="2"/>
  </properties>
 </object>
`),
	}
	text := game.rewritten(t, "m.tmx", func(e *editor) {
		e.set("b.speed", "2.5")
		e.spawn("/level/objectgroup", "door", level.Values{"name": "c", "x": "3", "speed": "4", "to": "a", "tint": "#ff000080", "side": "out", "code": "12"})
		e.set("b.to", "c")
	})
	wantLines(t, game["m.tmx"], text, `
-   <property name="speed" type="int" value="2"/>
+   <property name="speed" type="float" value="2.5"/>
+   <property name="to" type="object" value="3"/>
+  </properties>
+ </object>
+ <object id="3" name="c" type="door" x="3" y="0">
+  <properties>
+   <property name="code" value="12"/>
+   <property name="side" propertytype="door.side" value="out"/>
+   <property name="speed" type="float" value="4"/>
+   <property name="tint" type="color" value="#80ff0000"/>
+   <property name="to" type="object" value="1"/>`)

	game["m.tmx"] = text
	wantLines(t, text, game.rewritten(t, "m.tmx", setting("a.name", "z")), `
- <object id="1" name="a" type="door"/>
+ <object id="1" name="z" type="door"/>`)
	copied := game.with("m.tmx", game.rewritten(t, "m.tmx", func(e *editor) { e.duplicate("/level/objectgroup") }))
	wantValues(t, copied.load(t, "m.tmx"), map[string]string{"b.to": "c", "b2.to": "c2", "c2.to": "a2", "c2.id": "6"})
	if err := tryEdit(t, game.load(t, "m.tmx"), setting("a.to", "nobody")); err == nil || !strings.Contains(err.Error(), "no single object") {
		t.Errorf("a reference to nothing gives %v", err)
	}
}

func TestIdsInsideADuplicateReferToTheCopies(t *testing.T) {
	game := samples(t, nil)
	for _, name := range twins {
		lvl := game.with(name, game.rewritten(t, name, func(e *editor) { e.duplicate("inside") })).clean(t, name)
		wantValues(t, lvl, map[string]string{"lever.target": "3", "lever2.target": "10", "things2.id": "7", "/level.nextobjectid": "15", "hoard2.lock": "brass key"})
	}
}

func TestAnotherTileIsTakenInByTheNextReload(t *testing.T) {
	eachTwin(t, func(t *testing.T, lvl *level.Level) {
		edit(t, lvl, func(e *editor) {
			e.unset("pool.ellipse")
			e.set("pool.gid", "2")
		})
		if reloaded, err := lvl.Reload(); !reloaded || err != nil {
			t.Fatalf("Reload gives %v, %v", reloaded, err)
		}
		wantValues(t, lvl, map[string]string{"pool.gid": "2", "pool.gid.tileset": "rock"})
	})
}

func TestTemplatesAndTilesetsAreEditedByThemselves(t *testing.T) {
	game := samples(t, nil)
	inTileset := func(e *editor) {
		e.set("/tileset.tileoffset.y", "2")
		e.set("/tileset/chest.coins", "6")
		e.remove("/tileset/chest/frame[1]")
		e.duplicate("/tileset/chest/objectgroup/object")
		e.spawn("/tileset", "wall", level.Values{"id": "5", "solid": "true"})
		e.spawn("/tileset/wall", "frame", level.Values{"tileid": "1", "duration": "50"})
	}
	wantLines(t, game["tilesets/things.tsx"], game.rewritten(t, "tilesets/things.tsx", inTileset), `
+ <tileoffset x="0" y="2"/>
-   <property name="coins" type="int" value="5"/>
+   <property name="coins" type="int" value="6"/>
+   <object id="2" x="1" y="8" width="14" height="16"/>
-   <frame tileid="2" duration="400"/>
+  </animation>
+ </tile>
+ <tile id="5" type="wall">
+  <properties>
+   <property name="solid" type="bool" value="true"/>
+  </properties>
+  <animation>
+   <frame tileid="1" duration="50"/>`)
	game.rewritten(t, "tilesets/things.tsj", inTileset)

	wantLines(t, game["templates/rich.tx"], game.rewritten(t, "templates/rich.tx", setting("loot.glow.radius", "1")), `
-     <property name="radius" type="float" value="9"/>
+     <property name="radius" type="float" value="1"/>`)
	game.rewritten(t, "templates/rich.tj", setting("loot.glow.radius", "1"))

	for _, c := range []struct {
		name, want string
		change     func(*editor)
	}{
		{"templates/rich.tx", "holds one object", func(e *editor) { e.duplicate("loot") }},
		{"templates/rich.tj", `x: Tiled would read "0"`, setting("loot.x", "4")},
		{"templates/rich.tx", "has no custom properties", setting("/level.note", "4")},
		{"tilesets/things.tsx", "describe the tile 2 twice", func(e *editor) { e.duplicate("/tileset/chest") }},
		{"tilesets/things.tsj", "has no tile 8", func(e *editor) { e.spawn("/tileset", "tile", level.Values{"id": "8"}) }},
	} {
		if err := tryEdit(t, game.load(t, c.name), c.change); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestPickingOneOfTheGamesTemplates(t *testing.T) {
	game := files{
		"templates.xml":      `<templates><template name="goblin" hp="3"/><template name="troll" hp="9"/></templates>`,
		"propertytypes.json": `[{"name": "template", "type": "enum", "storageType": "string", "values": ["", "goblin", "troll"]}]`,
		"m.tmx": objects(`
 <object id="1" name="a"/>
 <object id="2" name="b"><properties><property name="template" value="a stencil for the wall"/></properties></object>
`),
	}
	picked := game.with("m.tmx", game.rewritten(t, "m.tmx", setting("a.template", "goblin")))
	if want := `<property name="template" propertytype="template" value="goblin"/>`; !strings.Contains(picked["m.tmx"], want) {
		t.Errorf("got %s, want it to have %s", picked["m.tmx"], want)
	}
	wantValues(t, picked.with("m.tmx", picked.rewritten(t, "m.tmx", setting("a.template", "troll"))).clean(t, "m.tmx"), map[string]string{"a.hp": "9"})
	wantLines(t, game["m.tmx"], picked.rewritten(t, "m.tmx", unsetting("a.template")), "")
	if err := tryEdit(t, game.load(t, "m.tmx"), setting("b.template", "troll")); err == nil || !strings.Contains(err.Error(), "holds other data") {
		t.Errorf("picking over plain data gives %v", err)
	}
}

func TestAReferenceToAnUnnamedObjectIsWrittenAsItsID(t *testing.T) {
	game := files{
		"classes.xml": `<classes><class name="lever"><property name="to" type="ref"/></class></classes>`,
		"m.tmx":       objects(`<object id="1" name="l" type="lever"/><object id="5" x="1"/><object id="6" x="2"/><object id="7" x="3"/>`),
	}
	const second, third = "/level/objectgroup/object[2]", "/level/objectgroup/object[3]"
	lvl := game.load(t, "m.tmx")
	edit(t, lvl, func(e *editor) { e.note(e.Set(find(t, lvl, "l"), "to", find(t, lvl, second))) })
	edit(t, lvl, func(e *editor) { e.remove("/level/objectgroup/object[1]") })
	if text, want := written(t, lvl), `<property name="to" type="object" value="6"/>`; !strings.Contains(text, want) {
		t.Errorf("got %s, want it to have %s", text, want)
	}

	lvl = game.load(t, "m.tmx")
	err := errors.Join(find(t, lvl, "l").Properties().Set("to", find(t, lvl, third)), lvl.Remove(find(t, lvl, second)))
	var played strings.Builder
	if _, errWrite := lvl.WriteTo(&played); err != nil || errWrite != nil {
		t.Fatal(err, errWrite)
	}
	if want := `<property name="to" type="object" value="7"/>`; !strings.Contains(played.String(), want) {
		t.Errorf("after play got %s, want it to have %s", &played, want)
	}
}

func TestALayerOfAnInfiniteMapIsSpawnedAndDuplicatedWithItsChunks(t *testing.T) {
	for name, text := range map[string]string{
		"m.tmx": `<map infinite="1" width="4" height="4"><layer id="1" name="a"><data encoding="csv"><chunk x="0" y="0" width="1" height="1">0</chunk></data></layer></map>`,
		"m.tmj": `{"infinite": true, "layers": [{"type": "tilelayer", "id": 1, "name": "a", "chunks": [{"x": 0, "y": 0, "width": 1, "height": 1, "data": [0]}]}]}`,
	} {
		game := files{name: text}
		game.rewritten(t, name, func(e *editor) { e.duplicate("a"); e.spawn("/level", "layer", nil) })
		if err := tryEdit(t, game.load(t, name), func(e *editor) { e.remove("/level/layer/chunk") }); err == nil || !strings.Contains(err.Error(), "only Tiled changes") {
			t.Errorf("%s: removing a chunk gives %v", name, err)
		}
	}
}

func TestWhatAnEncodingLacksIsEscaped(t *testing.T) {
	game := files{"m.tmx": `<?xml version="1.0" encoding="ISO-8859-1"?>` + objects(`<object name="o"/>`)}
	if text, want := game.rewritten(t, "m.tmx", setting("o.word", "é日")), "value=\"\xe9&#"; !strings.Contains(text, want) {
		t.Errorf("got %q, want it to have %q", text, want)
	}
}
