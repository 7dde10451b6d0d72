package level_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

func connectArena(t tester, g files) (server, client *level.Level, down *wire) {
	server, client = g.load(t, networked(true)), g.load(t, networked(true))
	down = &wire{from: server, to: client, role: level.Server}
	down.send(t)
	return server, client, down
}

func TestAMovingObjectTakesAtMostTwelveBytes(t *testing.T) {
	const count = 200
	server, client, down := connectArena(t, arenaGame().with("a.xml", "<level>"+strings.Repeat("<mover/>", count)+"</level>"))
	for range count {
		spawn(t, server, nil, "mover", nil)
		spawn(t, server, nil, "instance", level.Values{"file": "extra.xml"})
	}
	down.send(t)
	for o := range server.All() {
		if m, isMover := o.(*mover); isMover {
			m.X, m.Y = 1.0/3, -1e-3/7
		}
	}
	update := down.encode(t)
	if len(update) > 12*3*count {
		t.Errorf("%d objects take %d bytes", 3*count, len(update))
	}
	down.deliver(t, update)
	equal(t, seen(client, nil), seen(server, nil))
}

func TestAnIdleTickAllocatesNothing(t *testing.T) {
	inBothForms(t, func(t *testing.T, options level.Options) {
		server, p := arenaGame().load(t, options), join(t, arenaGame(), options)
		p.peer.Relevant = inZoneZero
		a := moverAt(t, server, "a")
		a.X, a.Motto, a.Tags, a.Scores["k"], a.Cargo, a.Foe = 3, "on", []string{"t"}, 1, []freight{{"ore", 1}}, find(t, server, "b")
		_, sent, err := server.Update(level.Server, 0)
		must(t, err)
		settle(t, server, p)
		equal(t, testing.AllocsPerRun(10, func() {
			update, _, err := server.Update(level.Server, sent)
			equal(t, len(update), 0)
			must(t, err)
			must(t, server.Broadcast(p.peer))
			equal(t, len(p.down)+len(p.reply(t)), 0)
		}), 0)
	})
}

func TestAPackedValueBehavesAsIfItWereSet(t *testing.T) {
	for _, listens := range []bool{false, true} {
		server, client, down := connectArena(t, arenaGame())
		heard := func() string { return "changed a x y" }
		if listens {
			heard = record(client)
		}
		a, copied := moverAt(t, server, "a"), moverAt(t, client, "a")
		copied.hookRuns = nil
		a.X, a.Y = 0.1, -2
		down.send(t)
		equal(t, fmt.Sprint(copied.hookRuns), "[x+y]")
		equal(t, copied.Float("x"), 0.1)
		equal(t, copied.String("y"), "-2.0")
		equal(t, saveGame(t, client), saveGame(t, server))
		equal(t, heard(), "changed a x y")

		a.Facing = [2]float64{0, 2}
		skipped, err := client.Apply(down.encode(t), level.Server)
		must(t, err)
		equal(t, messages(skipped), `update: warning: mover.facing: "0 2" is above the maximum of 1`)
		client.Reset()
		equal(t, copied.X, 1.5)
	}
}

func TestAClientWithoutGoTypesTakesPackedValues(t *testing.T) {
	server := arenaGame().load(t, networked(true))
	options := quiet()
	options.Classes = server.Classes()
	down := &wire{from: server, to: arenaGame().load(t, options), role: level.Server}
	down.send(t)
	a := moverAt(t, server, "a")
	a.X, a.Facing, a.Ammo, a.Alive = 0.1, [2]float64{1, -0.25}, -128, true
	down.send(t)
	equal(t, dumpOnly(down.to, shared), dumpOnly(server, shared))
}

func TestAnAssignmentIsNoticedWhateverTheVariableHeldBetween(t *testing.T) {
	server, client, down := connectArena(t, arenaGame())
	a, copied := moverAt(t, server, "a"), moverAt(t, client, "a")
	a.X = 5
	down.send(t)
	a.X = float32(math.NaN())
	equal(t, len(down.encode(t)), 0)
	equal(t, strings.Contains(messages(server.Diagnostics()), "NaN"), true)
	a.X = 1.5
	down.send(t)
	equal(t, copied.String("x"), "1.50")

	var elsewhere float32
	must(t, errors.Join(bag.Unbind(a, "x"), bag.Bind(a, "x", &elsewhere)))
	elsewhere, a.X = 6, 7
	down.send(t)
	equal(t, copied.X, 6)
}

// playArena changes a level in the ways that the two stored binary updates cover.
func playArena(t tester, server *level.Level, between func()) {
	must(t, errors.Join(server.Set("b.template", "slow"), server.Remove(find(t, server, "room/mover[2]")), server.Set("squad.start", 8)))
	spawn(t, server, find(t, server, "room"), "instance", level.Values{"name": "more", "file": "squad.xml"})
	moverAt(t, server, "a").Cargo = []freight{{"ore", 2}}
	between()
	a := moverAt(t, server, "a")
	a.X, a.Facing, a.Ammo, a.Alive, a.Motto = 0.1, [2]float64{1, -0.25}, -7, true, "é"
	moverAt(t, server, "b").Y, moverAt(t, server, "more/group[1]/mover[1]").Y = 2, 3
	spawn(t, server, nil, "mover", level.Values{"name": "late"})
}

var storedBinaryUpdates = []string{"update-binary-1-whole.bin", "update-binary-1-next.bin"}

func TestStoredBinaryUpdatesStillOpen(t *testing.T) {
	want, client := arenaGame().load(t, networked(true)), arenaGame().load(t, networked(false))
	playArena(t, want, func() {})
	for _, name := range storedBinaryUpdates {
		(&wire{to: client, role: level.Server}).deliver(t, []byte(contents(t, "testdata/stored", name)))
	}
	equal(t, dumpOnly(client, shared), dumpOnly(want, shared))
}

// withChecksum ends an update's bytes as a sender would.
func withChecksum(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clip(body), crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli)))
}

func TestADamagedBinaryUpdateIsAnErrorAndChangesNothing(t *testing.T) {
	client := arenaGame().load(t, networked(true))
	for _, name := range storedBinaryUpdates {
		update, before := []byte(contents(t, "testdata/stored", name)), dump(client)
		for i := range update {
			flipped := slices.Clone(update)
			flipped[i] ^= 0x10
			for _, bad := range [][]byte{update[:max(i, 1)], flipped} {
				_, err := client.Apply(bad, level.Server)
				fails(t, err, "update")
			}
		}
		newer := slices.Clone(update)
		newer[3]++
		_, err := client.Apply(newer, level.Server)
		fails(t, err, "newer program")
		_, err = client.Apply(withChecksum(append(slices.Clone(update[:len(update)-4]), 5, 0, 1, 1, 'x', 0x14, 0, 0, 0xC0, 0x7F)), level.Server)
		fails(t, err, "damaged", "NaN")
		_, err = client.Apply(update, level.Client)
		equal(t, errors.Is(err, level.ErrAuthority), true)
		equal(t, dump(client), before)
		(&wire{to: client, role: level.Server}).deliver(t, update)
	}
	_, err := game(played).load(t, typed()).Apply([]byte(contents(t, "testdata/stored", storedBinaryUpdates[0])), level.Server)
	fails(t, err, `for level "arena"`)
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// FuzzApplyBinary adds the checksum itself, which no hostile sender would get wrong.
func FuzzApplyBinary(f *testing.F) {
	whole := []byte(contents(f, "testdata/stored", storedBinaryUpdates[0]))
	p := join(f, arenaGame(), networked(true))
	a := moverAt(f, p.Level, "a")
	a.Steer, a.Mark = 3, find(f, p.Level, "c")
	for _, seed := range [][]byte{whole, []byte(contents(f, "testdata/stored", storedBinaryUpdates[1])), p.reply(f), p.reply(f)} {
		f.Add(seed[:len(seed)-4], true)
		f.Add(seed[:len(seed)-4], false)
	}
	f.Fuzz(func(t *testing.T, body []byte, isConnected bool) {
		lvl, update := arenaGame().load(t, networked(true)), withChecksum(body)
		original := dump(lvl)
		if isConnected {
			(&wire{to: lvl, role: level.Server}).deliver(t, whole)
		}
		for _, apply := range []func() (diag.List, error){
			func() (diag.List, error) { return lvl.Apply(update, level.Server) },
			func() (diag.List, error) { return lvl.ApplyFrom(new(level.Peer), update) },
		} {
			const fixed, aByte = 1 << 20, 4 << 10
			var err error
			before := dump(lvl)
			if cost := allocatedBy(func() { _, err = apply() }); cost > fixed+aByte*uint64(len(update)) {
				t.Fatalf("an update of %d bytes allocates %d", len(update), cost)
			}
			if err != nil {
				equal(t, dump(lvl), before)
			}
		}
		arenaGame().with("a.xml", saved(t, lvl)).load(t, networked(true))
		lvl.Reset()
		equal(t, dump(lvl), original)
	})
}
