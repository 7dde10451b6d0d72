package inspector_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/inspector"
)

// ball has bound fields, which the game changes without telling anyone.
type ball struct {
	bag.Bag
	Pos    [3]float64
	Speed  float32 `prop:",default=0.5,min=0,max=1"`
	Serial int     `prop:",readonly"`
	Secret int     `prop:",hidden"`
}

const ballLevel = `<level>
	<!-- It never rests. -->
	<ball name="runner" pos="0 1 0" speed='.75'/>
	<crate name="crate1" pos="4 0 4"/>
</level>
`

// startBall starts a game whose ball rolls on, and whose crate is worn down.
func startBall(t *testing.T) *game {
	registry := new(level.Registry)
	level.RegisterIn(registry, func() *ball {
		b := new(ball)
		bag.Declare(b, "ball", b)
		return b
	})
	g := start(t, setup{files: map[string]string{"yard.xml": ballLevel}, registry: registry})
	frame := 0
	g.between(func() {
		g.play = func() {
			frame++
			for o := range g.level.All() {
				if b, ok := o.(*ball); ok {
					b.Pos[0]++
				}
			}
			if err := g.level.Set("crate1.health", frame); err != nil {
				t.Error(err)
			}
		}
	})
	return g
}

func (g *game) undoSteps() (steps int) {
	g.between(func() { steps, _ = g.level.Blueprint().History() })
	return steps
}

// The slider also shows two rules: one drag is one undo step, and a float32
// dragged to 0.1 is stored as "0.1".
func TestOneDragIsOneUndoStepAndSavesOneValueDuringPlay(t *testing.T) {
	g := startBall(t)
	p := open(t, g.url)
	p.choose("runner")
	slider, seen := row("speed", "[type=range]"), map[string]bool{}
	width := p.box(slider).Width
	at := func(value float64) proto.Point { return p.along(slider, (6+value*(width-12))/width) } // the thumb is 12 wide
	p.drag(at(0.75), at(0.1), func() {
		p.settle()
		seen[g.get("runner.speed")] = true
	})
	if len(seen) < 5 {
		t.Errorf("the game saw only %v during the drag", seen)
	}
	g.await("runner.speed", "0.1")
	equal(t, "undo steps", g.undoSteps(), 1)

	p.press(input.ControlLeft, input.KeyZ)
	p.awaitOf(row("speed", "input"), "value", ".75")
	p.click("#redo:enabled")
	p.awaitOf(row("speed", "input"), "value", "0.1")
	p.click("#show-changes")
	p.awaitOf(".diff .added mark", "textContent", "0.1")
	p.save()
	equal(t, "the file", g.read("yard.xml"), strings.Replace(ballLevel, ".75", "0.1", 1))
	if g.get("runner.pos") == "0 1 0" || g.get("crate1.health") == "100" {
		t.Error("the game was not being played")
	}
}

func TestLiveValuesReachTheSheetTheTreeAndTheView(t *testing.T) {
	g := startBall(t)
	p := open(t, g.url)
	const drawnAt = "(await import('./model.js')).model.nodes[1].figure.u"
	p.await(drawnAt+" > "+p.eval(drawnAt), "true")
	p.choose("runner")
	x := row("pos", "input")
	p.awaitOf(x, "value > "+p.eval(p.find(x)+".value"), "true")
	p.awaitOf(row("serial", "input"), "matches(':disabled')", "true")
	p.awaitOf(row("secret", ""), "id", "undefined")

	g.between(func() {
		g.play = nil
		_, err := g.level.Spawn(nil, "lamp", level.Values{"name": "spark"})
		check(t, err)
	})
	p.node("spark")
	p.click("#reset")
	p.awaitOf(x, "value", "0")
	p.awaitOf("#count", "textContent", "3 objects")
}

func TestMarkupInNamesAndValuesStaysText(t *testing.T) {
	const (
		markup  = `<img src=x onerror=document.title='run'>`
		escaped = `&lt;img src=x onerror=document.title='run'>`
	)
	g := start(t, setup{files: map[string]string{
		"templates.xml": `<templates><template name="` + escaped + `"/></templates>`,
		"yard.xml": strings.ReplaceAll(`<level><sign name="@" template="@" words="@" pos="@">@</sign>
			<switch name="lever" target="@"/><lamp shape="@"/></level>`, "@", escaped),
	}})
	p := open(t, g.url)
	noElements := func() {
		t.Helper()
		equal(t, "images", p.eval("document.querySelectorAll('main img, dialog img, [onerror]').length"), "0")
	}
	p.choose(markup)
	p.awaitOf(row("words", "textarea"), "value", markup)
	p.awaitOf(row("template", "select"), "value", markup)
	p.awaitOf(".text", "textContent", markup)
	p.click(row("words", ".layer"))
	p.awaitOf(row("words", ".wins code"), "textContent", markup)
	p.enter(row("tags", "textarea"), markup)
	p.click("#show-changes")
	p.awaitOf(".diff .added", "textContent.includes('img src=x')", "true")
	p.click("#show-problems")
	p.awaitOf("#problems", "textContent.includes('<img src=x')", "true")
	noElements()
	p.choose("lever")
	p.click("[aria-label='Pick an object for target']")
	p.awaitOf("#choice-1 span", "textContent", markup)
	noElements()
	equal(t, "the title", p.eval("document.title"), "● yard.xml – Inspector")
}

func TestARefusedValueShowsItsReasonAndChangesNothing(t *testing.T) {
	g := start(t, setup{})
	p := open(t, g.url)
	p.choose("crate1")
	field := row("density", "input")
	p.enter(field, "99")
	p.awaitOf(row("density", ".refusal"), "textContent.includes('20')", "true")
	p.awaitOf(field, "ariaInvalid", "true")
	equal(t, "density", g.get("crate1.density"), "1.1")
	equal(t, "undo steps", g.undoSteps(), 0)
	p.press(input.Escape)
	p.awaitOf(field, "value", "1.1")
	p.awaitOf(row("density", ".message"), "textContent", "")
}

func TestEachKindHasAControl(t *testing.T) {
	g := start(t, setup{})
	p := open(t, g.url)
	p.choose("gate")
	p.click(row("open", "[type=checkbox]"))
	g.await("gate.open", "true")
	p.enter("[aria-label='size z']", ".25")
	g.await("gate.size", "4 2 .25")
	p.drag(p.along(row("pos", ".axis.y"), 0.5), p.along(row("pos", ".axis.y"), 0.5).Add(proto.Point{X: 41}), nil)
	g.await("gate.pos", "0 2 -7")
	p.focus(row("delay", "input"))
	p.press(input.ArrowUp)
	g.await("gate.delay", "0.6")
	p.pick(row("color", "[type=color]"), "#ff8000")
	g.await("gate.color", "1 0.502 0")
	p.pick(row("template", "select"), "rubber")
	g.await("gate.bounce", "0.8")

	p.choose("sign")
	p.fill(row("words", "textarea"), "one")
	p.press(input.ShiftLeft, input.Enter)
	p.write("two")
	p.choose("switch") // leaving a field applies it, to the object that it was of
	g.await("/level/sign[1].words", "one\ntwo")

	p.click("[aria-label='Pick an object for target']")
	p.fill(".picker input", "lamp")
	p.press(input.Enter)
	g.await("/level/switch[1].target", "left/lamp")
	p.awaitOf(row("target", "input"), "value", "left/lamp")
	p.click("[aria-label='Go to the object of target']")
	p.pick(row("shape", "select"), "area")
	g.await("left/lamp.shape", "area")
	equal(t, "controls without a label", p.eval(`[...document.querySelectorAll('input, select, textarea, button, canvas')]
		.filter(e => !e.ariaLabel && !e.labels?.length && !(e.matches('button') && e.textContent.trim())).map(e => e.outerHTML)`), "")
}

func TestUntypedValuesKeepTheirNotation(t *testing.T) {
	g := start(t, setup{files: map[string]string{"yard.xml": `<level name="l" lit="Yes" tint="#10203040" at="(1.0, 2.0)"/>`}})
	p := open(t, g.url)
	p.click(row("lit", "[type=checkbox]"))
	p.pick(row("tint", "[type=color]"), "#ff8000")
	p.focus("[aria-label='at y']")
	p.press(input.ShiftLeft, input.ArrowUp)
	p.fill(".new input", "wind")
	p.enter(".new input + input", "3")
	p.click(row("wind", ".layer"))
	p.fill(row("wind", ".raw"), "calm") // and Ctrl+S applies it
	p.save()
	equal(t, "the file", g.read("yard.xml"), `<level name="l" lit="No" tint="#ff800040" at="(1.0, 3.0)" wind="calm"/>`)
	p.awaitOf(row("wind", ".control textarea"), "value", "calm")
}

func TestOneTunedValueCanBePushedUpIntoItsTemplate(t *testing.T) {
	g := start(t, setup{})
	templates := g.read("templates.xml")
	p := open(t, g.url)
	p.choose("crate1")
	p.awaitOf(row("bounce", ".layer"), "textContent", "template")
	p.click(row("friction", ".layer"))
	p.await("[...document.querySelectorAll('.details code')].map(e => e.textContent)", ".2,0.9,0.5")
	p.click("[aria-label='Revert friction']")
	g.await("crate1.friction", "0.9")
	p.click("#undo:enabled")
	p.awaitOf(row("friction", ".layer"), "textContent", "override")
	p.click(row("friction", ".actions button:enabled"))
	p.awaitOf(row("friction", ".layer"), "textContent", "template")
	p.save()
	equal(t, "the templates", g.read("templates.xml"), strings.Replace(templates, `"0.9"`, `".2"`, 1))
}

func TestAPrefabsValueThatWasUnsetCanBeUsedAgain(t *testing.T) {
	g := start(t, setup{})
	p := open(t, g.url)
	p.enter("#search", "left/lamp")
	p.click(row("glare", ".layer"))
	p.click(row("glare", ".actions button:last-child"))
	g.await("left/lamp.glare", "0.4")
}

func TestSeveralObjectsAreEditedAtOnce(t *testing.T) {
	g := start(t, setup{})
	p := open(t, g.url)
	p.choose("ground")
	p.press(input.ShiftLeft, input.ArrowDown)
	p.awaitOf("#properties h2", "textContent", "2 objects")
	p.awaitOf(row("friction", "input"), "placeholder", "mixed")
	p.awaitOf(row("health", ""), "id", "undefined")
	p.enter("[aria-label='pos y']", "7")
	g.await("ground.pos", "0 7 0")
	g.await("crate1.pos", "-4 7 2")
	equal(t, "undo steps", g.undoSteps(), 1)
}

func TestTheKeyboardAddsRenamesDuplicatesReordersAndRemoves(t *testing.T) {
	g := start(t, setup{files: map[string]string{"yard.xml": "<level>\n\t<group name=\"hall\"/>\n\t<door/>\n</level>\n"}})
	p := open(t, g.url)
	title := func(want string) {
		t.Helper()
		p.awaitOf("#properties h2", "textContent", want)
		p.focus("#tree")
	}
	p.press(input.Slash)
	p.write("hall")
	p.press(input.Enter)
	title("hall")
	p.press(input.Insert)
	p.fill(".picker input", "lam")
	p.press(input.Enter)
	title("lamp")
	p.press(input.F2)
	p.write("bulb")
	p.press(input.Enter)
	title("bulb")
	p.press(input.ControlLeft, input.KeyD)
	title("bulb2")
	p.awaitOf(".cursor .label", "textContent", "bulb2")
	p.press(input.AltLeft, input.ArrowUp)
	p.awaitOf(".path", "textContent", "/level/group[1]/lamp[1]")
	p.press(input.End)
	title("door")
	p.press(input.Delete)
	p.awaitSelection("")
	p.save()
	equal(t, "the file", g.read("yard.xml"),
		"<level>\n\t<group name=\"hall\">\n\t\t<lamp name=\"bulb2\"/>\n\t\t<lamp name=\"bulb\"/>\n\t</group>\n</level>\n")
}

func TestARowIsDraggedToAnotherParent(t *testing.T) {
	g := start(t, setup{})
	p := open(t, g.url)
	p.dropInto("crate1", "stack")
	g.await("stack/crate1.name", "crate1")
}

func TestTheViewSelectsDragsPansAndZooms(t *testing.T) {
	g := start(t, setup{files: map[string]string{"yard.xml": `<level><floor name="ground" size="30 1 30"/>
		<group pos="5 0 0" rot="0 90 0"><crate name="turned" pos="2 .50 0" size="2"/></group></level>`}})
	p := open(t, g.url)
	p.enter("#snap", "1")
	at := p.inView(5, -2) // the group's x points along -z
	p.clickAt(at)
	p.awaitOf("#properties h2", "textContent", "turned")
	p.drag(at, p.inView(8, -6), nil)
	g.await("turned.pos", "6 .50 3")
	equal(t, "undo steps", g.undoSteps(), 1)

	p.press(input.Digit2)
	p.press(input.ArrowUp)
	g.await("turned.pos", "6 1.5 3")

	p.press(input.Digit1)
	from := p.inView(0, 2)
	p.drag(from, from.Add(proto.Point{X: 60}), nil)
	equal(t, "the pan", int(p.inView(0, 2).X-from.X+0.5), 60)
	equal(t, "the floor", g.get("ground.pos"), "0 0 0")
	width := func() float64 { return p.inView(1, 0).X - p.inView(0, 0).X }
	before := width()
	check(t, p.window.scroll(-300))
	await(t, "zoomed in", func() bool { return width() > 1.2*before }, true)
}

func TestChangedFilesAndTheirProblemsAreShown(t *testing.T) {
	g := start(t, setup{})
	original := g.read("yard.xml")
	p := open(t, g.url)
	p.choose("crate1")
	g.write("yard.xml", "<level>\n<crate</level>")
	g.reload()
	p.click("#stale button")
	p.awaitOf(".problem b", "textContent", "error")

	g.write("yard.xml", strings.NewReplacer(`".2"`, `".3"`, `target="gate"`, `target="gat"`).Replace(original))
	g.reload()
	p.awaitOf(row("friction", "input"), "value", ".3")
	p.awaitOf("#stale", "hidden", "true")
	p.awaitOf(".problem b", "textContent", "warning")
	p.click(".problem")
	p.awaitOf(row("target", ".message"), `textContent.includes('did you mean "gate"')`, "true")
}

func TestThePageSaysWhenTheGameIsNotPolling(t *testing.T) {
	g := start(t, setup{options: inspector.Options{Patience: time.Second}})
	p := open(t, g.url)
	g.between(func() { p.awaitOf("#offline:not([hidden])", `textContent.includes("isn't polling")`, "true") })
	p.awaitOf("#offline", "hidden", "true")
}

func TestTheThemeFollowsTheSystemAndTheButton(t *testing.T) {
	p := open(t, start(t, setup{}).url)
	window, isChromium := p.window.(*chromiumWindow)
	if !isChromium {
		t.Skip("only Chromium is told the system's theme")
	}
	const dark = "parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128"
	for _, scheme := range []string{"light", "dark"} {
		features := []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
		check(t, proto.EmulationSetEmulatedMedia{Features: features}.Call(window.page))
		p.await(dark, strconv.FormatBool(scheme == "dark"))
	}
	p.click("#theme")
	p.await(dark, "false")
}

func TestATreeOfAHundredThousandHasElementsOnlyForWhatIsInSight(t *testing.T) {
	var text strings.Builder
	for i := 1; i < 100_000; i++ {
		fmt.Fprintf(&text, "<sign name=\"s%d\"/>\n", i)
	}
	g := start(t, setup{files: map[string]string{
		"classes.xml": `<classes><class name="sign"/></classes>`, "yard.xml": "<level>" + text.String() + "</level>",
	}})
	p := open(t, g.url)
	p.awaitOf("#count", "textContent", "100,000 objects")
	p.focus("#tree")
	p.press(input.End)
	p.awaitOf(".cursor .label", "textContent", "s99999")
	equal(t, "few elements", p.eval("document.querySelectorAll('.node').length < 60"), "true")
	p.fill("#search", "s5432")
	p.awaitOf("#count", "textContent", "11 of 100,000 objects")
	p.choose("s54321")
}
