package main

import (
	"errors"
	"runtime"

	"github.com/propbag/propbag/level"
)

// remote is a client, with its peer on the server and the packets between the two.
type remote struct {
	*crowd
	peer   level.Peer
	update []byte
	// replies are under way, the oldest first.
	replies [][]byte
}

// session is a server and its clients.
type session struct {
	server  *crowd
	clients []*remote
	peers   []*level.Peer
}

// newSession has clients whose replies take from one to three ticks, so that they need different updates.
func newSession(folder string, clients int) *session {
	s := &session{server: loadCrowd(folder)}
	for i := range clients {
		c := &remote{crowd: loadCrowd(folder), replies: make([][]byte, 1+i%3)}
		c.peer.Send = func(update []byte) { c.update = update }
		s.clients, s.peers = append(s.clients, c), append(s.peers, &c.peer)
	}
	for range 5 { // until each has acknowledged the whole level
		s.serve()
		s.play()
	}
	return s
}

// serve is the server's work in a tick.
func (s *session) serve() {
	for _, c := range s.clients {
		check(must(s.server.ApplyFrom(&c.peer, c.replies[0])).Err())
	}
	check(s.server.Broadcast(s.peers...))
}

// play is all other work in a tick.
func (s *session) play() {
	for _, c := range s.clients {
		check(must(c.Apply(c.update, level.Server)).Err())
		if c.sum() != s.server.sum() {
			check(errors.New("a client's objects are not where the server's are"))
		}
		c.replies = append(c.replies[1:], must(c.Reply()))
	}
	s.server.move()
}

// roundBeside gives the server's median time for a tick. Another session has a tick between any two,
// so that the clients of both push as much out of the processor's caches for either server.
func (s *session) roundBeside(other *session) func(stopwatch) sample {
	return func(w stopwatch) sample {
		runtime.GC()
		var laps []sample
		for range ticksARound {
			other.serve()
			other.play()
			laps = append(laps, w.lap(s.serve))
			s.play()
		}
		return sample{cost: median(laps, func(lap sample) float64 { return lap.cost })}
	}
}

// measureClients needs no comparison of sums, since each tick compares every client with its server.
func measureClients(b *bench) {
	folder := b.crowdFolder(true)
	eight, one := newSession(folder, 8), newSession(folder, 1)
	s := b.inTurn(side{ours, eight.roundBeside(one)}, side{"one client", one.roundBeside(eight)})
	b.within("the server's time a tick for eight clients, `ApplyFrom` and `Broadcast`", s[0], "for one", s[1], 2)
}
