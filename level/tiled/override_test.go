package tiled_test

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/diag"
)

func TestAMistypedOverrideOfAMapIsOnlyANote(t *testing.T) {
	game := files{
		"g.tiled-project": project(`{"name": "chest", "type": "class", "useAs": ["object"], "members": [{"name": "coins", "type": "int", "value": 1}]}`),
		"m.tmx":           objects(`<object id="1" name="o" type="chest"/>`),
		"game.xml":        `<level><instance file="m.tmx"><override target="o"><properties coin="2" rotation="9"/></override></instance></level>`,
	}
	problems := game.strict(t, "game.xml").Check()
	if len(problems) != 1 || problems[0].Severity != diag.Note || !strings.Contains(problems[0].Message, `did you mean "coins"?`) {
		t.Errorf("the problems are %v, want one note with a suggestion", problems)
	}
}
