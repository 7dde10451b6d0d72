package level_test

import (
	"testing"

	"github.com/propbag/propbag/level"
)

// nextUpdate broadcasts, and returns the packet without delivering it.
func (p *player) nextUpdate(t tester, server *level.Level) []byte {
	t.Helper()
	p.down = nil
	must(t, server.Broadcast(p.peer))
	update := p.down[0]
	p.down = nil
	return update
}

func (p *player) take(t tester, update []byte) {
	t.Helper()
	_, err := p.Apply(update, level.Server)
	must(t, err)
}

func TestAClientThatIsResetCatchesUpFromALateUpdate(t *testing.T) {
	server, p := arenaGame().load(t, networked(true)), join(t, arenaGame(), networked(true))
	late := p.nextUpdate(t, server)
	moverAt(t, server, "a").X = 4
	settle(t, server, p)
	p.Reset()
	p.take(t, late)
	settle(t, server, p)
	equal(t, moverAt(t, p.Level, "a").X, 4)
}

func TestAnObjectReturnsWithoutTheClientsChangeThatWasLost(t *testing.T) {
	server, p := arenaGame().load(t, networked(true)), join(t, arenaGame(), networked(true))
	p.peer.Relevant = inZoneZero
	settle(t, server, p)
	a, copied := moverAt(t, server, "a"), moverAt(t, p.Level, "a")
	copied.Steer = 5
	p.reply(t)
	a.Zone = 1
	p.take(t, p.nextUpdate(t, server))
	late := p.reply(t)
	a.Zone = 0
	p.take(t, p.nextUpdate(t, server))
	_, err := server.ApplyFrom(p.peer, late)
	must(t, err)
	p.take(t, p.nextUpdate(t, server))
	settle(t, server, p)
	equal(t, copied.Steer, a.Steer)
}
