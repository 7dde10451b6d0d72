package level_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

func shared(v bag.Value) bool {
	return v.Flags&(classdef.ServerAuthority|classdef.ClientAuthority) != 0 || v.Name == "name" || v.Name == "template"
}

// wire is one direction of a connection.
type wire struct {
	from, to *level.Level
	role     level.Role
	since    level.Version
}

func (w *wire) encode(t tester) []byte {
	t.Helper()
	data, next, err := w.from.Update(w.role, w.since)
	must(t, err)
	w.since = next
	return data
}

func (w *wire) deliver(t tester, data []byte) {
	t.Helper()
	skipped, err := w.to.Apply(data, w.role)
	must(t, err)
	equal(t, messages(skipped), "")
}

func (w *wire) send(t tester) { w.deliver(t, w.encode(t)) }

func connect(t tester, server *level.Level, g files) (client *level.Level, down, up *wire) {
	client = g.load(t, typed())
	return client, &wire{from: server, to: client, role: level.Server}, &wire{from: client, to: server, role: level.Client}
}

func TestUpdatesCarryOnlyWhatIsReplicatedAndChanged(t *testing.T) {
	server := game(played).load(t, typed())
	client, down, _ := connect(t, server, game(played))
	down.send(t)
	equal(t, len(down.encode(t)), 0)
	hero := findAs[*unit](t, server, "hero")
	hero.Health, hero.Speed = 40, 9
	data := down.encode(t)
	equal(t, strings.HasSuffix(string(data), `><object class="unit" name="hero"><set health="40"/></object></update>`), true)
	down.deliver(t, data)
	copied := findAs[*unit](t, client, "hero")
	equal(t, fmt.Sprint(copied.Health, copied.Speed), "40 0.2")
}

func TestAClientsValueIsRelayedButNotEchoed(t *testing.T) {
	server := game(played).load(t, typed())
	a, downA, upA := connect(t, server, game(played))
	b, downB, _ := connect(t, server, game(played))
	downA.send(t)
	hero := findAs[*unit](t, a, "hero")
	hero.Aim = 10
	upA.send(t)
	echo := downA.encode(t)
	hero.Aim = 20
	inFlight := upA.encode(t)
	downA.deliver(t, echo)
	equal(t, hero.Aim, 20)
	upA.deliver(t, inFlight)
	downB.send(t)
	equal(t, get(t, b, "hero.aim"), "20.0")
}

func TestBadUpdateIsAnErrorAndChangesNothing(t *testing.T) {
	server := game(played).load(t, typed())
	before := dump(server)
	from := func(role, content string) []byte {
		return fmt.Appendf(nil, `<update version="1" level="yard" from="%s" since="0" until="1"><object class="unit" name="hero"><set aim="1"/></object>%s</update>`, role, content)
	}
	for _, update := range [][]byte{
		from("server", ""), from("client", `<spawn class="crate"/>`), from("client", `<object class="unit" name="hero" removed="true"/>`),
		from("client", `<object class="unit" name="hero"><set health="999"/></object>`),
		from("client", `<object class="unit" name="hero"><unset names="speed"/></object>`), from("client", `<set name="mine"/>`),
	} {
		_, err := server.Apply(update, level.Client)
		equal(t, errors.Is(err, level.ErrAuthority), true)
	}
	_, err := server.Apply(from("client", `<object class="unit" name="hero"><set aim="91"/></object>`), level.Client)
	fails(t, err, "above the maximum")
	for whole, i := from("client", ""), 1; i < len(whole); i++ {
		_, err := server.Apply(whole[:i], level.Client)
		fails(t, err, "update:1:")
	}
	equal(t, dump(server), before)
}

func TestMissedUpdateIsNoticedAndAnOldOneIgnored(t *testing.T) {
	server := game(played).load(t, typed())
	client, down, _ := connect(t, server, game(played))
	var updates [][]byte
	for health := range 3 {
		must(t, server.Set("hero.health", health))
		updates = append(updates, down.encode(t))
	}
	down.deliver(t, updates[0])
	_, err := client.Apply(updates[2], level.Server)
	equal(t, errors.Is(err, level.ErrGap), true)
	down.since = 0
	down.send(t)
	down.deliver(t, updates[1])
	equal(t, get(t, client, "hero.health"), "2")
}

func TestOverlappingUpdatesAgreeWithTheServer(t *testing.T) {
	server := game(`<level/>`).load(t, typed())
	client, down, _ := connect(t, server, game(`<level/>`))
	down.send(t)
	acknowledged := down.since
	spawn(t, server, spawn(t, server, nil, "unit", level.Values{"name": "u", "health": "5"}), "instance", level.Values{"file": "tower.xml"})
	must(t, server.Set("base.friction", 9))
	down.send(t)
	must(t, server.Unset("u.health"))
	down.since = acknowledged
	down.send(t)
	equal(t, dump(client), dump(server))
}

func TestClientLeavesOutAValueThatTheServerWouldRefuse(t *testing.T) {
	g := game(`<level><unit name="a"/><unit name="b"/></level>`)
	server := g.load(t, typed())
	client, _, up := connect(t, server, g)
	findAs[*unit](t, client, "a").Aim, findAs[*unit](t, client, "b").Aim = 91, 5
	up.send(t)
	equal(t, get(t, server, "a.aim")+" "+get(t, server, "b.aim"), "0.0 5.0")
	equal(t, messages(client.Diagnostics()), `a.xml:1:8: warning: unit.aim: "91.0" is above the maximum of 90, and is not sent`)
}
