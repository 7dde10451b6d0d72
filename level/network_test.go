package level_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

// mover has a replicated field of each sort.
type mover struct {
	bag.Bag
	X, Y   float32        `prop:",server"`
	Facing [2]float64     `prop:",server,min=-1,max=1"`
	Ammo   int8           `prop:",server"`
	Alive  bool           `prop:",server"`
	Motto  string         `prop:",server"`
	Tags   []string       `prop:",server"`
	Scores map[string]int `prop:",server"`
	Cargo  []freight      `prop:",server"`
	Foe    level.Object   `prop:",server"`
	Steer  float32        `prop:",client,min=-9,max=9"`
	Mark   level.Object   `prop:",client"`
	Secret string         `prop:",hidden"`
	Mood   string
	Zone   int `prop:",server"`

	hookRuns []string `prop:"-"`
}

type freight struct {
	Item  string
	Count int
}

func newMover() *mover {
	m := new(mover)
	bag.Declare(m, "mover", m)
	return m
}

func (m *mover) LoadProperties() {
	var changed []string
	for _, name := range []string{"x", "y", "motto"} {
		if m.Changed(name) {
			changed = append(changed, name)
		}
	}
	m.hookRuns = append(m.hookRuns, strings.Join(changed, "+"))
}

func networked(binary bool) level.Options {
	options := typed()
	options.BinaryUpdates = binary
	level.RegisterIn(options.Registry, newMover)
	return options
}

// inBothForms runs a test with XML updates, and with binary ones.
func inBothForms(t *testing.T, test func(*testing.T, level.Options)) {
	t.Run("xml", func(t *testing.T) { test(t, networked(false)) })
	t.Run("binary", func(t *testing.T) { test(t, networked(true)) })
}

const arena = `<level name="arena">
	<mover name="a" x="1.50"/>
	<mover name="b" template="fast"/>
	<group name="room"><mover name="c" zone="1"/><mover/><mover/></group>
	<instance name="squad" file="squad.xml"/>
</level>`

func arenaGame() files {
	return files{
		"a.xml":         arena,
		"templates.xml": `<templates><template name="fast"><properties x="3" ammo="9"/></template><template name="slow"><properties x="2"/></template></templates>`,
		"squad.xml": `<prefab>
	<parameter name="code" sets="leader.secret"/><parameter name="start" sets="leader.x"/>
	<mover name="leader"/><group><mover y="4"/></group>
</prefab>`,
		"extra.xml": `<prefab><mover name="extra"/></prefab>`,
	}
}

// player is a client with its peer. Its packets wait until a test delivers them.
type player struct {
	live
	peer *level.Peer
	down [][]byte
}

func join(t tester, g files, options level.Options) *player {
	p := &player{live: g.live(t, options)}
	p.peer = &level.Peer{Send: func(update []byte) { p.down = append(p.down, update) }}
	return p
}

func (p *player) reply(t tester) []byte {
	t.Helper()
	reply, err := p.Reply()
	must(t, err)
	return reply
}

// exchange is one tick without any loss. It returns all warnings, and the number of bytes.
func exchange(t tester, server *level.Level, players ...*player) (warnings string, size int) {
	t.Helper()
	var peers []*level.Peer
	var all diag.List
	for _, p := range players {
		reply := p.reply(t)
		skipped, err := server.ApplyFrom(p.peer, reply)
		must(t, err)
		all, peers, size = append(all, skipped...), append(peers, p.peer), size+len(reply)
	}
	must(t, server.Broadcast(peers...))
	for _, p := range players {
		for _, update := range p.down {
			skipped, err := p.Apply(update, level.Server)
			must(t, err)
			all, size = append(all, skipped...), size+len(update)
		}
		p.down = nil
	}
	return messages(all), size
}

// settle exchanges packets until there are none, and wants no warnings.
func settle(t tester, server *level.Level, players ...*player) {
	t.Helper()
	for range 5 {
		warnings, size := exchange(t, server, players...)
		equal(t, warnings, "")
		if size == 0 {
			return
		}
	}
	t.Fatalf("the packets never end")
}

func moverAt(t tester, lvl *level.Level, at string) *mover {
	t.Helper()
	return findAs[*mover](t, lvl, at)
}

func inZoneZero(o level.Object) bool {
	m, isMover := o.(*mover)
	return !isMover || m.Zone == 0
}

func exists(lvl *level.Level, at string) bool {
	_, err := lvl.Find(at)
	return err == nil
}

// seen describes the objects that are relevant, in an order that doesn't depend on when they came.
// It gives a reference as its target's name and position, since paths differ among clients.
func seen(lvl *level.Level, relevant func(level.Object) bool) string {
	isSeen := func(o level.Object) bool {
		for ; lvl.Parent(o) != nil; o = lvl.Parent(o) {
			if relevant != nil && !relevant(o) {
				return false
			}
		}
		return true
	}
	describeTarget := func(o level.Object) string {
		if m, isMover := o.(*mover); isMover && level.Of(m) == lvl && isSeen(m) {
			return fmt.Sprint(m.String("name"), m.X, m.Y, m.Ammo)
		}
		return "none"
	}
	var describe func(o level.Object, indent string) string
	describe = func(o level.Object, indent string) string {
		var values, children []string
		for v := range bag.List(o) {
			if shared(v) && v.Kind != classdef.Ref {
				values = append(values, fmt.Sprintf("%s=%q(%v)", v.Name, v.Text, v.Layer))
			}
		}
		slices.Sort(values)
		if m, isMover := o.(*mover); isMover {
			values = append(values, fmt.Sprint(m.X, m.Y, m.Facing, m.Ammo, m.Alive, m.Motto, m.Tags, m.Scores, m.Cargo, m.Steer), describeTarget(m.Foe), describeTarget(m.Mark))
		}
		for child := range lvl.Children(o) {
			if relevant == nil || relevant(child) {
				children = append(children, describe(child, indent+"  "))
			}
		}
		slices.Sort(children)
		return fmt.Sprintln(indent, o.Properties().Class().Name(), values) + strings.Join(children, "")
	}
	return describe(lvl.Root(), "")
}
