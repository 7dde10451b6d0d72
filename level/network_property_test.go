package level_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/propbag/propbag/level"
)

func pickMover(t *rapid.T, lvl *level.Level) *mover {
	var movers []*mover
	for o := range lvl.All() {
		if m, isMover := o.(*mover); isMover {
			movers = append(movers, m)
		}
	}
	if len(movers) == 0 {
		return newMover()
	}
	return movers[rapid.IntRange(0, len(movers)-1).Draw(t, "mover")]
}

// serveAtRandom makes one change that a server's game might.
func serveAtRandom(t *rapid.T, lvl *level.Level) {
	m, n := pickMover(t, lvl), rapid.IntRange(0, 3).Draw(t, "n")
	if level.Of(m) == nil {
		spawn(t, lvl, nil, "mover", nil)
		return
	}
	switch pick(t, "verb", "move", "move", "move", "zone", "zone", "zone", "others", "lists", "foe", "set", "unset", "template", "spawn", "instance", "parameter", "remove", "save") {
	case "move":
		m.X, m.Y = pick(t, "x", float32(0), 1.5, 2, 3, 0.1), float32(n)
	case "zone":
		m.Zone = n % 2
	case "others":
		m.Facing, m.Ammo, m.Alive, m.Motto, m.Steer = [2]float64{0.5, float64(n % 2)}, int8(-n), n > 1, strings.Repeat("é<", n), float32(n)
	case "lists":
		m.Tags, m.Scores[fmt.Sprint("k", n)] = slices.Repeat([]string{"t"}, n), n
		m.Cargo = append(m.Cargo[:min(n, len(m.Cargo))], freight{"ore", n})
	case "foe":
		m.Foe = pickMover(t, lvl)
	case "set":
		must(t, m.Set("x", pick[any](t, "value", "2.00", float32(2), 0.25, "3")))
	case "unset":
		must(t, m.Unset(pick(t, "property", "x", "y", "cargo.length", "zone", "steer")))
	case "template":
		must(t, m.Set("template", pick(t, "template", "", "fast", "slow")))
	case "spawn":
		spawn(t, lvl, pickObject(t, lvl), "mover", level.Values{"zone": fmt.Sprint(n % 2), "cargo.0.item": "map"})
	case "instance":
		spawn(t, lvl, pickObject(t, lvl), "instance", level.Values{"file": "squad.xml", "start": fmt.Sprint(n)})
	case "parameter":
		if exists(lvl, "squad") {
			must(t, lvl.Set("squad.start", n))
		}
	case "remove":
		if o := pickObject(t, lvl); lvl.Parent(o) != nil {
			must(t, lvl.Remove(o))
		}
	case "save":
		saveGame(t, lvl)
	}
}

var arenaPatches = [][3]string{
	{"templates.xml", `x="3"`, `x="3.5"`}, {"squad.xml", `<mover name="leader"/>`, `<mover name="medic" zone="1"/><mover name="leader"/>`},
	{"a.xml", `<mover name="a"`, `<mover name="late" x="7"/><mover name="a"`}, {"a.xml", "</level>", "<!-- note --></level>"},
}

// takeAny returns one of the packets that are under way, and keeps it there if it is to be repeated.
func takeAny(t *rapid.T, packets *[][]byte) []byte {
	if len(*packets) == 0 {
		return nil
	}
	i := len(*packets) - 1 - rapid.IntRange(0, len(*packets)-1).Draw(t, "age")
	packet := (*packets)[i]
	if !rapid.Bool().Draw(t, "repeats") {
		*packets = slices.Delete(*packets, i, i+1)
	}
	return packet
}

// mayBeLate accepts the errors that a packet's being late explains.
func mayBeLate(t tester, err error) {
	t.Helper()
	if !errors.Is(err, level.ErrGap) && !errors.Is(err, level.ErrFilesDiffer) {
		must(t, err)
	}
}

func TestPropertyClientsConvergeWhateverIsLostAndWhateverTheServerDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		options := func() level.Options { return networked(rapid.IntRange(0, 3).Draw(t, "form") < 3) }
		server := arenaGame().live(t, options())
		players := []*player{join(t, arenaGame(), options()), join(t, arenaGame(), options())}
		players[0].peer.Relevant = inZoneZero
		for _, lvl := range []live{server, players[0].live, players[1].live} {
			if rapid.IntRange(0, 3).Draw(t, "listens") == 3 {
				record(lvl.Level)
			}
		}
		must(t, server.SetOwner(find(t, server.Level, "a"), players[0].peer))
		up, patches := map[*player][][]byte{}, arenaPatches
		settle(t, server.Level, players...)
		for range rapid.IntRange(5, 40).Draw(t, "steps") {
			p := players[rapid.IntRange(0, 1).Draw(t, "player")]
			switch pick(t, "step", "play", "tick", "play", "tick", "play", "tick", "play", "steer", "reply", "reply", "rare") {
			case "play":
				serveAtRandom(t, server.Level)
			case "tick":
				must(t, server.Broadcast(players[0].peer, players[1].peer))
				_, err := p.Apply(takeAny(t, &p.down), level.Server)
				mayBeLate(t, err)
			case "steer":
				m := pickMover(t, p.Level)
				m.Steer = float32(rapid.IntRange(-2, 2).Draw(t, "steer"))
				if rapid.Bool().Draw(t, "marks") {
					m.Mark = pickMover(t, p.Level)
				}
			case "reply":
				replies := slices.Concat(up[p], [][]byte{p.reply(t)})
				_, err := server.ApplyFrom(p.peer, takeAny(t, &replies))
				mayBeLate(t, err)
				up[p] = replies
			case "rare":
				restoreServer := func() { equal(t, messages(restore(t, server.Level, saveGame(t, server.Level))), "") }
				pick(t, "rare", server.Reset, p.Reset, func() { saveGame(t, p.Level) }, restoreServer, func() {
					if len(patches) > 0 {
						for _, lvl := range []live{server, players[0].live, players[1].live} {
							must(t, lvl.rewrite(patches[0][0], patches[0][1], patches[0][2]))
						}
						patches = patches[1:]
					}
				})()
			}
		}
		for _, p := range players {
			p.down = nil
		}
		exchange(t, server.Level, players...) // which may refuse what a client has steered
		exchange(t, server.Level, players...)
		settle(t, server.Level, players...)
		for _, p := range players {
			equal(t, seen(p.Level, nil), seen(server.Level, p.peer.Relevant))
		}
	})
}

func TestPropertyBinaryUpdatesFromAnyAcknowledgedVersionKeepLevelsEqual(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		server, client := arenaGame().load(t, networked(true)), arenaGame().load(t, networked(true))
		down, up := &wire{from: server, to: client, role: level.Server}, &wire{from: client, to: server, role: level.Client}
		down.send(t)
		acknowledged := down.since
		for range rapid.IntRange(5, 30).Draw(t, "steps") {
			serveAtRandom(t, server)
			switch pick(t, "step", "send", "overlap", "steer", "none") {
			case "overlap":
				down.since = acknowledged
				down.send(t)
			case "send":
				acknowledged = down.since
				down.send(t)
			case "steer":
				pickMover(t, client).Steer = float32(rapid.IntRange(-2, 2).Draw(t, "steer"))
				up.send(t)
			}
		}
		down.send(t)
		fresh := &wire{from: server, to: arenaGame().load(t, networked(true)), role: level.Server}
		equal(t, seen(client, nil), seen(server, nil))
		fresh.send(t)
		equal(t, dumpOnly(fresh.to, shared), dumpOnly(server, shared))
	})
}
