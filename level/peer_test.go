package level_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

func TestAnObjectLeavesWithItsRelevanceAndArrivesWhole(t *testing.T) {
	inBothForms(t, func(t *testing.T, options level.Options) {
		server, p := arenaGame().load(t, options), join(t, arenaGame(), options)
		p.peer.Relevant = inZoneZero
		kept := moverAt(t, p.Level, "b")
		settle(t, server, p)
		equal(t, exists(p.Level, "c"), false)

		b, heard := moverAt(t, server, "b"), record(p.Level)
		b.Motto = "old"
		spawn(t, server, b, "mover", level.Values{"name": "pet"})
		settle(t, server, p)
		equal(t, heard(), "added pet; changed b motto")
		b.Zone = 1
		settle(t, server, p)
		equal(t, heard(), "removed b; removed pet")

		b.X, b.Cargo = 8, []freight{{"ore", 2}}
		must(t, errors.Join(b.Unset("motto"), server.Remove(find(t, server, "pet"))))
		spawn(t, server, b, "mover", level.Values{"name": "cub", "mood": "calm"})
		_, size := exchange(t, server, p)
		equal(t, size, 0)

		b.Zone = 0
		settle(t, server, p)
		equal(t, heard(), "added b; added cub")
		equal(t, moverAt(t, p.Level, "b"), kept)
		equal(t, seen(p.Level, nil), seen(server, inZoneZero))
		equal(t, get(t, p.Level, "cub.mood"), "calm")

		p.peer.Relevant = nil
		settle(t, server, p)
		equal(t, seen(p.Level, nil), seen(server, nil))
	})
}

func TestAReferenceNeverLandsOnAnotherObjectWhereSomeAreMissing(t *testing.T) {
	inBothForms(t, func(t *testing.T, options level.Options) {
		server, p := arenaGame().load(t, options), join(t, arenaGame(), options)
		p.peer.Relevant = inZoneZero
		a, second, third := moverAt(t, server, "a"), moverAt(t, server, "room/mover[2]"), moverAt(t, server, "room/mover[3]")
		copied, secondThere, thirdThere := moverAt(t, p.Level, "a"), find(t, p.Level, "room/mover[2]"), find(t, p.Level, "room/mover[3]")
		a.Foe = second
		settle(t, server, p)
		equal(t, copied.Foe, secondThere)
		second.Zone = 1
		settle(t, server, p)
		equal(t, copied.Foe, nil)

		copied.Mark = thirdThere
		settle(t, server, p)
		equal(t, a.Mark, level.Object(third))
		second.Zone = 0
		settle(t, server, p)
		equal(t, copied.Foe, secondThere)
		equal(t, copied.Mark, thirdThere)
	})
}

func TestOnlyItsOwnerChangesAnObject(t *testing.T) {
	inBothForms(t, func(t *testing.T, options level.Options) {
		server, owner, other := arenaGame().load(t, options), join(t, arenaGame(), options), join(t, arenaGame(), options)
		must(t, server.SetOwner(find(t, server, "room"), owner.peer))
		settle(t, server, owner, other)
		moverAt(t, other.Level, "c").Steer, moverAt(t, other.Level, "a").Steer = 5, 6
		warnings, _ := exchange(t, server, owner, other)
		equal(t, warnings, `update: warning: another client owns /level/group[1]/mover[1]; the change to "steer" is refused`)
		settle(t, server, owner, other)
		equal(t, moverAt(t, server, "c").Steer, 0)
		equal(t, moverAt(t, other.Level, "c").Steer, 0)
		equal(t, moverAt(t, owner.Level, "a").Steer, 6)

		moverAt(t, owner.Level, "c").Steer = 2
		settle(t, server, owner, other)
		equal(t, moverAt(t, other.Level, "c").Steer, 2)

		stranger := arenaGame().load(t, options)
		moverAt(t, stranger, "c").Steer = 7
		update := (&wire{from: stranger, role: level.Client}).encode(t)
		_, err := server.Apply(update, level.Client)
		equal(t, errors.Is(err, level.ErrAuthority), true)
		equal(t, moverAt(t, server, "c").Steer, 2)
		must(t, server.SetOwner(find(t, server, "room"), nil))
		_, err = server.Apply(update, level.Client)
		must(t, err)
		equal(t, moverAt(t, server, "c").Steer, 7)
	})
}

func TestAParameterIsNoWayRoundAnOwner(t *testing.T) {
	g := arenaGame().with("squad.xml", `<prefab><parameter name="turn" sets="leader.steer"/><mover name="leader"/></prefab>`)
	server, owner, other := g.load(t, networked(true)), join(t, g, networked(true)), join(t, g, networked(true))
	must(t, server.SetOwner(find(t, server, "leader"), owner.peer))
	for _, p := range []*player{other, owner} {
		must(t, p.Set("squad.turn", 4))
		exchange(t, server, p)
		equal(t, moverAt(t, server, "leader").Steer == 4, p == owner)
	}
}

func TestAChangeThatIsSentAgainDoesNotUndoTheServers(t *testing.T) {
	inBothForms(t, func(t *testing.T, options level.Options) {
		server, p := arenaGame().load(t, options), join(t, arenaGame(), options)
		settle(t, server, p)
		moverAt(t, p.Level, "a").Steer = 1
		first, second := p.reply(t), p.reply(t)
		for i, reply := range [][]byte{first, second, first} {
			_, err := server.ApplyFrom(p.peer, reply)
			must(t, err)
			if i == 0 {
				equal(t, moverAt(t, server, "a").Steer, 1)
				moverAt(t, server, "a").Steer = 2
			}
		}
		settle(t, server, p)
		equal(t, moverAt(t, server, "a").Steer, 2)
		equal(t, moverAt(t, p.Level, "a").Steer, 2)
	})
}

func TestASpawnSendsNoHiddenValueThatIsNotReplicated(t *testing.T) {
	inBothForms(t, func(t *testing.T, options level.Options) {
		server, cave := arenaGame().load(t, options), files{"a.xml": `<level><mover name="guest" secret="xyzzy" mood="lost"/></level>`}.load(t, options)
		down := &wire{from: server, to: arenaGame().load(t, options), role: level.Server}
		down.send(t)
		spawn(t, server, nil, "mover", level.Values{"name": "new", "secret": "xyzzy", "mood": "calm"})
		spawn(t, server, nil, "instance", level.Values{"name": "more", "file": "squad.xml", "code": "xyzzy"})
		moverAt(t, server, "more/group[1]/mover[1]").Secret = "xyzzy"
		must(t, server.Bring(nil, find(t, cave, "guest")))
		for _, since := range []level.Version{down.since, 0} {
			down.since = since
			update := down.encode(t)
			equal(t, bytes.Contains(update, []byte("xyzzy")), false)
			down.deliver(t, update)
		}
		equal(t, get(t, down.to, "new.mood"), "calm")
		equal(t, get(t, down.to, "guest.mood"), "lost")
		equal(t, get(t, server, "more/leader.secret"), "xyzzy")
	})
}

func TestAClientIsToldWhichFileDiffers(t *testing.T) {
	inBothForms(t, func(t *testing.T, options level.Options) {
		g := arenaGame()
		first := func(own files) string {
			warnings, _ := exchange(t, g.load(t, options), join(t, own, options))
			return warnings
		}
		equal(t, first(g.with("a.xml", "\uFEFF"+strings.ReplaceAll(arena, "\n", "\r\n")).with("squad.xml", "\uFEFF"+g["squad.xml"])), "")
		equal(t, first(g.with("templates.xml", strings.Replace(g["templates.xml"], "9", "8", 1))), "templates.xml: warning: the file differs from the server's")
		equal(t, first(g.with("classes.xml", "<classes/>")), "classes.xml: warning: the server has no such file")

		server, p := g.live(t, options), join(t, g.with("extra.xml", "<prefab/>"), options)
		settle(t, server.Level, p)
		spawn(t, server.Level, nil, "instance", level.Values{"file": "extra.xml"})
		warnings, _ := exchange(t, server.Level, p)
		equal(t, strings.Contains(warnings, "extra.xml: warning: the file differs from the server's"), true)
		must(t, server.rewrite("templates.xml", "9", "8"))
		warnings, _ = exchange(t, server.Level, p)
		equal(t, strings.Contains(warnings, "templates.xml: warning: the file differs from the server's"), true)
	})
}

func TestABinaryUpdateIsRefusedUntilTheClientHasTheSameObjects(t *testing.T) {
	server, p := arenaGame().live(t, networked(true)), join(t, arenaGame(), networked(true))
	settle(t, server.Level, p)
	const twins, swapped = `<mover/><mover/>`, `<mover y="1"/><mover/>`
	must(t, p.rewrite("a.xml", twins, swapped))
	moverAt(t, server.Level, "a").X = 4
	before := dump(p.Level)
	for _, want := range []string{"an earlier update is missing", "a.xml: the file differs from the server's"} {
		_, err := server.ApplyFrom(p.peer, p.reply(t))
		must(t, errors.Join(err, server.Broadcast(p.peer)))
		_, err = p.Apply(p.down[len(p.down)-1], level.Server)
		equal(t, errors.Is(err, level.ErrFilesDiffer), true)
		fails(t, err, want)
	}
	equal(t, dump(p.Level), before)
	p.down = nil
	must(t, p.rewrite("a.xml", swapped, twins))
	settle(t, server.Level, p)
	equal(t, moverAt(t, p.Level, "a").X, 4)
}

func TestXMLStaysOfVersionOneUntilAnObjectReturns(t *testing.T) {
	server, p := arenaGame().load(t, networked(false)), join(t, arenaGame(), networked(false))
	p.peer.Relevant = inZoneZero
	settle(t, server, p)
	for zone, want := range []string{`<update version="1"`, `<update version="2"`} {
		moverAt(t, server, "a").Zone = 1 - zone
		must(t, server.Broadcast(p.peer))
		equal(t, string(p.down[0][:len(want)]), want)
		settle(t, server, p)
	}
}

func TestAPeerNeedsASendAndServesOneLevel(t *testing.T) {
	first, second := arenaGame().load(t, networked(true)), arenaGame().load(t, networked(true))
	fails(t, first.Broadcast(new(level.Peer)), "no Send")
	peer := &level.Peer{Send: func([]byte) {}}
	must(t, first.Broadcast(peer))
	fails(t, second.Broadcast(peer), "another level")
	fails(t, second.SetOwner(second.Root(), peer), "another level")
}

func TestSpawnsOfOneTickKeepTheirOrder(t *testing.T) {
	inBothForms(t, func(t *testing.T, options level.Options) {
		for _, relevant := range []func(level.Object) bool{nil, func(level.Object) bool { return true }} {
			server, early := arenaGame().load(t, options), join(t, arenaGame(), options)
			late := join(t, arenaGame(), options)
			early.peer.Relevant, late.peer.Relevant = relevant, relevant
			settle(t, server, early)
			room := find(t, server, "room")
			spawn(t, server, room, "mover", level.Values{"name": "first"})
			spawn(t, server, room, "mover", level.Values{"name": "second"})
			spawn(t, server, room, "instance", level.Values{"name": "third", "file": "extra.xml"})
			last := spawn(t, server, room, "mover", level.Values{"name": "fourth"})
			must(t, server.Set("third/extra.motto", "changed"))
			moverAt(t, server, "first").Foe = last
			settle(t, server, early, late)
			for _, p := range []*player{early, late} {
				var names []string
				for child := range p.Children(find(t, p.Level, "room")) {
					names = append(names, child.Properties().String("name"))
				}
				equal(t, strings.Join(names, ","), "c,,,first,second,third,fourth")
			}
		}
	})
}
