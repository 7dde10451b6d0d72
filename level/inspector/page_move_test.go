package inspector_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// These tests are of moving things in the view and the tree.

func (p tab) drawnAt(label string) string {
	p.t.Helper()
	return p.eval(fmt.Sprintf("(await import('./model.js')).model.nodes.find(node => (node.name || node.class) === %q)?.origin", label))
}

func TestASelectedInstanceOrGroupIsDraggedWholeByAnyPart(t *testing.T) {
	g := start(t, setup{})
	original := g.read("yard.xml")
	p := open(t, g.url)
	p.enter("#snap", "1")
	p.choose("right")
	p.drag(p.inView(8, -6), p.inView(6, -3), nil)
	g.await("right.pos", "7 0 -2")
	p.choose("stack")
	p.drag(p.inView(4.5, 4.3), p.inView(6.5, 4.3), nil)
	g.await("stack.pos", "5 0 4")
	p.save()
	equal(t, "the file", g.read("yard.xml"), strings.NewReplacer(`"9 0 -5"`, `"7 0 -2"`, `"3 0 4"`, `"5 0 4"`).Replace(original))
}

func TestNewObjectsHavePositionsAndStandSideBySide(t *testing.T) {
	g := yard(t, "<level>\n\t<group name=\"hall\" pos=\"4 0 4\"/>\n\t<well pos=\"-4 0 -4\"/>\n</level>\n")
	p := open(t, g.url)
	p.choose("hall")
	for _, class := range []string{"group", "instance", "well"} {
		p.click("#add")
		p.enter(".picker input", class)
		if class == "instance" {
			p.enter(".picker input[aria-label*=file]", "prefabs/tower.xml")
		}
		p.awaitSelection(class)
	}
	p.enter("#snap", "1")
	p.drag(p.inView(4, 4), p.inView(2, 3), nil)
	g.await("/level/group[1]/well[1].pos", "-2 0 -1")
	p.save()
	equal(t, "the file", g.read("yard.xml"), `<level>
	<group name="hall" pos="4 0 4">
		<group pos="0 0 0"/>
		<instance file="prefabs/tower.xml" pos="0 0 0"/>
		<well pos="-2 0 -1"/>
	</group>
	<well pos="-4 0 -4"/>
</level>
`)
}

const twoCrates = `<level><floor name="ground" size="30 1 30"/>
	<crate name="a" pos="1.234 0 2.345"/><crate name="b" pos="-5.678 0 6.789"/>
	<group name="turned" pos="-8 0 -8" rot="0 33 0"><crate name="c" pos="1 0 1"/></group></level>`

func (g *game) position(name string) (at [3]float64) {
	g.t.Helper()
	_, err := fmt.Sscan(g.get(name+".pos"), &at[0], &at[1], &at[2])
	check(g.t, err)
	return at
}

func TestSeveralObjectsAreDraggedByOneOffset(t *testing.T) {
	g := yard(t, twoCrates)
	p := open(t, g.url)
	p.choose("a", "b")
	from := p.inView(1.234, 2.345)
	p.drag(from, from.Add(proto.Point{X: 53, Y: 1}), nil)
	p.settle()
	a, b := g.position("a"), g.position("b")
	equal(t, "a has moved", a[0] > 2, true)
	equal(t, "their distance", fmt.Sprintf("%.9f", a[0]-b[0]), "6.912000000")
	equal(t, "z after a wobble", [2]float64{a[2], b[2]}, [2]float64{2.345, 6.789})

	p.enter("#snap", "1")
	p.drag(p.inView(a[0], a[2]), p.inView(8.1, -2.9), nil)
	g.await("a.pos", "8 0 -3")
	equal(t, "the other, with snap", g.get("b.pos"), "1.088 0 1.444")
}

func TestEscapeCancelsADrag(t *testing.T) {
	g := yard(t, twoCrates)
	g.set("b", "health", "5")
	p := open(t, g.url)
	p.choose("a")
	slider, letter := p.along(row("friction", "[type=range]"), 0.5), p.along(row("pos", ".axis.x"), 0.5)
	for _, from := range []proto.Point{p.inView(1.234, 2.345), slider, letter} {
		p.carry(from, from.Add(proto.Point{X: 40}), nil)
		await(t, "undo steps in the drag", g.undoSteps, 2)
		p.press(input.Escape)
		check(t, p.window.moveMouse(from.Add(proto.Point{X: 50})))
		check(t, p.window.holdMouse(false))
		p.settle()
		equal(t, "undo steps", g.undoSteps(), 1)
		equal(t, "the position", g.get("a.pos"), "1.234 0 2.345")
		p.awaitSelection("a")
	}
}

func TestUnderARotatedParentNumbersStayShortAndObjectsInPlace(t *testing.T) {
	g := yard(t, twoCrates)
	p := open(t, g.url)
	p.enter("#snap", "1")
	p.choose("c")
	p.focus("#view")
	p.press(input.ArrowRight)
	g.await("c.pos", "1.84 0 1.54")

	p.dropInto("a", "turned")
	g.await("turned/a.name", "a")
	p.await(`(await import('./model.js')).model.nodes.filter(node => node.name === 'a' && node.depth === 2)
		.map(node => node.origin.map(x => x.toFixed(4)))`, "1.2340,0.0000,2.3450")
}

func TestARectangleRoundOneChildLeavesOutItsParent(t *testing.T) {
	g := yard(t, `<level><floor size="30 1 30"/><group name="pair" pos="2 0 2"><crate name="a"/><crate name="b" pos="4 0 0"/></group>
		<group name="single" pos="-6 0 2"><crate name="c"/></group></level>`)
	p := open(t, g.url)
	for want, corners := range map[string][4]float64{"a": {0, 0, 4, 4}, "c": {-8, 0, -4, 4}, "pair a b": {0, 0, 8, 4}} {
		p.holding(input.ShiftLeft, func() { p.drag(p.inView(corners[0], corners[1]), p.inView(corners[2], corners[3]), nil) })
		p.awaitSelection(want)
	}
}

func TestATeardownSceneIsDrawnAsTheGameHasIt(t *testing.T) {
	const scene = `<scene><voxbox name="ground" pos="0.0" size="40 1 40"/><instance name="plane" pos="10.0 0.0 5.0" file="jet.xml"/></scene>`
	g := start(t, setup{files: map[string]string{
		"classes.xml": "<classes/>", "yard.xml": scene,
		"jet.xml": `<prefab><group pos="-70.0 3.0 90.0" rot="0 45 0"><vox name="wing" pos="1.0 0.0 0.0"/></group></prefab>`,
	}})
	p := open(t, g.url)
	equal(t, "the wing", p.drawnAt("wing"), "11,0,5")
	from := p.inView(-10, -10)
	p.clickAt(from)
	p.awaitSelection("ground")
	p.press(input.Escape)
	p.drag(from, from.Add(proto.Point{X: 60}), nil)
	equal(t, "the pan", int(p.inView(-10, -10).X-from.X+0.5), 60)
	equal(t, "undo steps", g.undoSteps(), 0)

	p.enter("#snap", "1")
	p.drag(p.inView(11, 5), p.inView(8, 5), nil)
	g.await("plane.pos", "7.0 0.0 5.0")
}

func TestACopiedSwitchIsAimedAtTheDoorThatWasCopiedWithIt(t *testing.T) {
	g := yard(t, `<level><door name="gate"/><switch name="lever" target="gate"/></level>`)
	p := open(t, g.url)
	p.choose("gate", "lever")
	p.press(input.ControlLeft, input.KeyD)
	g.await("lever2.target", "gate2")
	equal(t, "the original", g.get("lever.target"), "gate")
}

func TestFiftyThousandObjectsAreMovedAtOnce(t *testing.T) {
	var text strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&text, "<sign name=\"s%d\" pos=\"%d 0 %d\"/>\n", i, i%250, i/250)
	}
	g := yard(t, "<level>"+text.String()+"</level>")
	p := open(t, g.url)
	p.enter("#snap", "1")
	p.enter("#search", "sign")
	p.awaitSelection("s0")
	p.press(input.ControlLeft, input.KeyA)
	p.awaitText("#properties h2", "50,000 objects")
	p.focus("#view")
	p.press(input.ArrowRight)
	g.await("s49999.pos", "250 0 199")
	equal(t, "the first", g.get("s0.pos"), "1 0 0")
}

func TestSnapAndZoomOutlastAReloadAndAChangeOfSide(t *testing.T) {
	g := start(t, setup{})
	p := open(t, g.url)
	const zoom = "(await import('./stage.js')).camera.zoom"
	p.enter("#snap", "0.25")
	framed := p.eval(zoom)
	p.focus("#view")
	p.press(input.Minus)
	p.await(zoom+" < "+framed, "true")
	chosen := p.eval(zoom)
	p.press(input.Digit2)
	p.awaitOf("#sides [aria-pressed=true]", "textContent", "Front")
	equal(t, "the zoom from the front", p.eval(zoom), chosen)
	p.load(g.url)
	p.awaitOf("#sides [aria-pressed=true]", "textContent", "Front")
	equal(t, "the zoom after a reload", p.eval(zoom), chosen)
	p.awaitOf("#snap", "value", "0.25")
}
