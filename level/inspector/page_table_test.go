package inspector_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
)

// keys types a text key by key, with Enter for a line break and Tab for a tab.
func (p tab) keys(text string) {
	p.t.Helper()
	for _, r := range text {
		switch r {
		case '\n':
			p.press(input.Enter)
		case '\t':
			p.press(input.Tab)
		default:
			p.press(input.Key(r))
		}
	}
}

// chooseInCell does what the open menu of a cell does.
func (p tab) chooseInCell(value string) {
	p.t.Helper()
	p.pick(".cell-editor select", value)
	p.awaitOf(".cell-editor", "id", "undefined")
}

// cell waits for a row of the table, and returns the selector of one of its cells.
func (p tab) cell(name, column string) string {
	p.t.Helper()
	found := fmt.Sprintf("[...document.querySelectorAll('#table [role=gridcell]:first-child')].find(e => e.textContent === %q)", name)
	p.await("Boolean("+found+")", "true")
	return fmt.Sprintf("#table [data-key=%q] [data-column=%q]", p.eval(found+".parentElement.dataset.key"), column)
}

func (p tab) awaitColumn(column, want string) {
	p.t.Helper()
	p.await(fmt.Sprintf("[...document.querySelectorAll('#table [role=gridcell][data-column=%q]')].map(e => e.textContent).join(' ')", column), want)
}

func heading(column string) string { return fmt.Sprintf("#table .head [data-column=%q]", column) }

func openEnemies(t *testing.T) (*game, tab) {
	t.Helper()
	g := camp(t)
	p := open(t, g.url)
	p.choose("rat")
	p.press(input.KeyT)
	p.awaitColumn("hp", "60 200 9 100")
	return g, p
}

func TestTheTableIsTypedInLikeASpreadsheet(t *testing.T) {
	g, p := openEnemies(t)
	p.awaitText("#table .current", "rat")
	p.shoot("table")
	p.click(p.cell("orc10", "hp"))
	p.awaitSelection("orc10")
	p.awaitText("#table-cursor", "hp: from a template")
	g.between(func() { p.keys("61\n62\n63\t2.5\n") }) // the game is busy, and no key is lost
	p.awaitColumn("hp", "61 62 63 100")
	g.await("eye.speed", "2.5")
	p.awaitSelection("rat")
	equal(t, "the steps", g.call("status", "").at("undo"), "4")

	p.press(input.ArrowLeft)
	p.press(input.ArrowUp)
	p.press(input.Delete)
	p.awaitColumn("hp", "61 62 10 100")
	p.awaitOf(p.cell("eye", "hp"), "dataset.layer", "default")
	p.press(input.Delete)
	p.awaitText("#table .cell-note", "nothing to revert")
	p.press(input.ControlLeft, input.KeyZ)
	p.awaitColumn("hp", "61 62 63 100")

	p.click(p.cell("rat", "flies") + " .value")
	p.press(input.Space)
	g.await("rat.flies", "true")
	p.click(p.cell("eye", "flies") + " .tick")
	g.await("eye.flies", "no")
	p.save()
	equal(t, "the saved cell", strings.Contains(g.read("camp.xml"), `<archer name="eye" hp="63" weapon="bow" flies="no"`), true)
}

func TestARefusedCellSaysWhyAndKeepsTheCursor(t *testing.T) {
	g, p := openEnemies(t)
	p.click(p.cell("orc2", "hp"))
	g.between(func() { p.keys("lots\n5\n") })
	p.awaitText(".cell-editor .refusal", `"lots" is not`)
	p.shoot("refused")
	p.click(p.cell("orc10", "name"))
	p.press(input.ControlLeft, input.KeyS)
	p.awaitText("#toast", "was not taken")
	p.awaitOf(".cell-editor input", "value", "lots")
	p.awaitSelection("orc2")
	p.press(input.Escape)
	p.awaitOf(".cell-editor", "id", "undefined")
	equal(t, "the steps", g.call("status", "").at("undo"), "0")

	p.keys("7")
	p.awaitOf(".cell-editor input", "value", "7")
	g.call("remove", `{"object":"orc2"}`)
	p.awaitText("#table .cell-note", "its row is gone")
	p.awaitColumn("hp", "60 9 100")
}

func TestCellsOpenThePropertiesControls(t *testing.T) {
	g, p := openEnemies(t)
	p.click(p.cell("orc10", "weapon"))
	p.press(input.Enter)
	p.chooseInCell("bow")
	g.await("orc10.weapon", "bow")

	p.click(p.cell("orc2", "pos"))
	p.press(input.F2)
	p.find(".cell-editor .component")
	p.shoot("vector")
	p.keys("\t8\n")
	g.await("orc2.pos", "3 8 0")
	p.keys("1 2 3\n")
	g.await("eye.pos", "1 2 3")

	p.click(p.cell("orc10", "loot"))
	p.press(input.Enter)
	p.await("document.activeElement.ariaLabel", "loot")
	p.awaitOf("#properties h2", "textContent", "orc10")
}

func TestRowsHoldStillUntilTheyAreSortedAgain(t *testing.T) {
	g, p := openEnemies(t)
	p.click(heading("hp"))
	p.awaitColumn("hp", "9 60 100 200")
	p.fill("#table-query", "hp<150")
	p.awaitColumn("hp", "9 60 100")
	p.click(p.cell("eye", "hp"))
	p.keys("500\n120\n")
	p.awaitText("#table-count", "2 of 4 objects")
	p.awaitColumn("hp", "500 120 100")
	g.between(func() { check(t, g.level.Set("orc2.hp", 1)) })
	p.awaitColumn("hp", "1 500 120 100")
	p.awaitOf(p.cell("orc2", "hp"), "dataset.layer", "play")
	p.click("#table-again")
	p.awaitColumn("hp", "1 100 120")
	p.click(heading("hp"))
	p.awaitColumn("hp", "120 100 1")
	p.fill("#table-query", "hq<150")
	p.awaitText("#table-message", `did you mean "hp"?`)
}

func TestTheTableFollowsTheSelectionPlayAndReloads(t *testing.T) {
	g, p := openEnemies(t)
	p.choose("orc2")
	p.awaitText("#table .current", "orc2")
	g.change("templates.xml", `hp="60"`, `hp="65"`)
	g.change("camp.xml", `<post name`, `<archer name="late"/><post name`)
	g.reload()
	p.awaitColumn("hp", "65 200 9 100 10")
	p.awaitText("#table .current", "orc2")

	g.between(func() { check(t, g.level.Set("orc2.hp", 3)) })
	p.click(p.cell("orc2", "hp"))
	p.awaitText("#table-cursor", "in the level: 200")
	p.press(input.Delete)
	g.await("orc2.hp", "200")

	p.choose("tower")
	p.awaitColumn("name", "tower old gate.vox")
	p.awaitOf("#table-subject", "value", "class post")
	p.pick("#table-subject", "class archer")
	p.awaitColumn("name", "eye late")
	p.click("#show-table")
	p.awaitOf("#table", "hidden", "true")
}

func (p tab) paste(text string) {
	p.t.Helper()
	p.eval(fmt.Sprintf(`document.dispatchEvent(Object.assign(new Event('paste'), {clipboardData: {types: ['text/plain'], getData: () => %q}}))`, text))
}

func TestSeveralCellsChangeInOneStep(t *testing.T) {
	g, p := openEnemies(t)
	p.click(p.cell("orc2", "hp"))
	p.press(input.ShiftLeft, input.ArrowDown)
	p.awaitSelection("orc2 eye")
	p.keys("5\n")
	p.awaitColumn("hp", "60 5 5 100")
	p.awaitOf("#undo", "textContent", "set hp of 2 objects")

	p.click(p.cell("eye", "hp"))
	p.paste("1\t2\r\n3\t4\r\n")
	p.awaitColumn("speed", "1 1 2 4")
	p.paste("7\n8\n9")
	p.awaitText("#table .cell-note", "don’t fit")
	p.paste("7\nx")
	p.awaitText("#table .cell-note", `rat: enemy.hp: "x"`)
	p.awaitColumn("hp", "60 5 1 3")
	equal(t, "the steps", g.call("status", "").at("undo"), "2")
}

func TestTemplatesAreBalancedInTheTable(t *testing.T) {
	g, p := openEnemies(t)
	p.pick("#table-subject", "templates")
	p.click(heading("hp"))
	p.awaitColumn("name", "orc warlord swift")
	p.click(p.cell("orc", "hp"))
	p.keys("300\n")
	g.await("orc10.hp", "300")
	p.awaitText("#table .current", "200")
	p.press(input.Delete)
	p.awaitOf(p.cell("warlord", "hp"), "dataset.layer", "template")
	p.press(input.ArrowDown)
	p.keys("x\n")
	p.awaitText(".cell-editor .refusal", `"x" is not`)
	p.press(input.Escape)
	p.press(input.ShiftLeft, input.ArrowUp)
	p.keys("7\n")
	p.awaitColumn("hp", "300 7 7")
	p.press(input.ControlLeft, input.KeyZ)
	p.awaitColumn("hp", "300 300 ")
	p.save()
	want := strings.NewReplacer(`hp="60"`, `hp="300"`, ` hp="200"`, "").Replace(campFiles["templates.xml"])
	equal(t, "the file", g.read("templates.xml"), want)
}

func TestATableOfAHundredThousandSendsOnlyTheRowsInSight(t *testing.T) {
	var text strings.Builder
	for i := 1; i < 100_000; i++ {
		fmt.Fprintf(&text, "<rat name=\"r%d\" hp=\"%d\"/>\n", i, i%50_000)
	}
	g := start(t, setup{files: map[string]string{"classes.xml": "<classes/>", "yard.xml": "<level>" + text.String() + "</level>"}})
	p := open(t, g.url)
	p.click("#show-table")
	p.awaitOf("#table-count", "textContent", "99,999 objects")
	p.click(heading("hp"))
	p.click(p.cell("r50000", "hp"))
	p.press(input.ControlLeft, input.End)
	p.keys("7\n")
	g.await("r99999.hp", "7")
	p.awaitText("#table .current", "7")
	equal(t, "few elements", p.eval("document.querySelectorAll('#table [role=row]').length < 60"), "true")
	const sizes = "performance.getEntriesByType('resource').filter(e => e.name.endsWith('api/cells')).map(e => e.decodedBodySize)"
	equal(t, "small answers", p.eval(sizes+".length > 0 && Math.max(..."+sizes+") < 40000"), "true")
}

func TestCellsKeepTheirTextWithinTheirRows(t *testing.T) {
	_, p := openEnemies(t)
	p.find(".records [role=gridcell]")
	const misfits = `[...document.querySelectorAll('.grid [role=row] > div')].filter(cell => {
		const text = cell.querySelector('.value');
		return cell.offsetHeight > cell.parentElement.offsetHeight || cell.matches('.numeric') && text.scrollWidth > text.clientWidth;
	}).map(cell => cell.dataset.column).join()`
	p.await(misfits, "")
}

func TestTheDefinitionsTakeTheTablesPlace(t *testing.T) {
	_, p := openEnemies(t)
	const shown = "document.getElementById('table').checkVisibility()"
	p.click("#show-definitions")
	p.await(shown, "false")
	p.click("#show-table")
	p.await(shown, "true")
}
