//go:build !js

package level_test

import (
	"math/rand/v2"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

// socket is one end of a loopback link that loses, delays and repeats what it sends.
type socket struct {
	t    *testing.T
	conn *net.UDPConn
	to   *socket
	// held has the packets that are late, and expected counts those that are on their way here.
	held     [][]byte
	expected int
}

func linkedSockets(t *testing.T) (a, b *socket) {
	listen := func() *socket {
		conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		must(t, err)
		t.Cleanup(func() { must(t, conn.Close()) })
		return &socket{t: t, conn: conn}
	}
	a, b = listen(), listen()
	a.to, b.to = b, a
	return a, b
}

// weather decides what becomes of packets, and counts it.
type weather struct {
	*rand.Rand
	lost, late, repeated int
}

func (s *socket) send(packet []byte, w *weather) {
	if len(packet) == 0 {
		return
	}
	switch w.IntN(6) {
	case 0:
		w.lost++
	case 1:
		w.late++
		s.held = append(s.held, packet)
	case 2:
		w.repeated++
		s.held = append(s.held, packet)
		s.write(packet)
	default:
		s.write(packet)
	}
	if len(s.held) > 0 && w.IntN(3) == 0 {
		i := w.IntN(len(s.held))
		s.write(s.held[i])
		s.held = slices.Delete(s.held, i, i+1)
	}
}

func (s *socket) write(packet []byte) {
	_, err := s.conn.WriteTo(packet, s.to.conn.LocalAddr())
	must(s.t, err)
	s.to.expected++
}

// receive gives each packet in the same buffer, as a transport would.
func (s *socket) receive(apply func([]byte) (diag.List, error)) {
	buffer := make([]byte, 1<<16)
	for ; s.expected > 0; s.expected-- {
		must(s.t, s.conn.SetReadDeadline(time.Now().Add(time.Minute)))
		size, err := s.conn.Read(buffer)
		must(s.t, err)
		skipped, err := apply(buffer[:size])
		must(s.t, err)
		equal(s.t, messages(skipped), "")
	}
}

func TestAServerAndThreeClientsAgreeOverALossyLoopback(t *testing.T) {
	inBothForms(t, func(t *testing.T, options level.Options) {
		type seat struct {
			*player
			name      string
			near, far *socket
		}
		server, w := arenaGame().load(t, options), &weather{Rand: rand.New(rand.NewPCG(1, 2))}
		var seats []seat
		var peers []*level.Peer
		for i, name := range []string{"a", "b", "leader"} {
			s := seat{player: join(t, arenaGame(), options), name: name}
			s.near, s.far = linkedSockets(t)
			s.peer.Send = func(update []byte) { s.near.send(update, w) }
			if i > 0 {
				s.peer.Relevant = func(o level.Object) bool {
					m, isMover := o.(*mover)
					return !isMover || m.Zone != i
				}
			}
			must(t, server.SetOwner(find(t, server, name), s.peer))
			seats, peers = append(seats, s), append(peers, s.peer)
		}
		const playing, calming = 120, 40
		var shots []*mover
		for tick := range playing + calming {
			if tick < playing {
				shots = playTick(t, server, shots, tick)
			}
			must(t, server.Broadcast(peers...))
			for i, s := range seats {
				s.far.receive(func(update []byte) (diag.List, error) { return s.Apply(update, level.Server) })
				if tick < playing {
					moverAt(t, s.Level, s.name).Steer = float32(tick%5 + i)
				}
				s.far.send(s.reply(t), w)
				s.near.receive(func(reply []byte) (diag.List, error) { return server.ApplyFrom(s.peer, reply) })
			}
		}
		for i, s := range seats {
			equal(t, moverAt(t, server, s.name).Steer, float32((playing-1)%5+i))
			equal(t, seen(s.Level, nil), seen(server, s.peer.Relevant))
		}
		equal(t, min(w.lost, w.late, w.repeated) > 50, true)
	})
}

// playTick spawns, moves and removes shots, which cross the zones, and returns those that are left.
func playTick(t *testing.T, server *level.Level, shots []*mover, tick int) []*mover {
	shot, err := level.SpawnAs[*mover](server, find(t, server, "room"), "mover", level.Props{"y": tick})
	must(t, err)
	shots = append(shots, shot)
	if len(shots) > 8 {
		must(t, server.Remove(shots[0]))
		shots = shots[1:]
	}
	for _, m := range append(slices.Clone(shots), moverAt(t, server, "c")) {
		m.X += 0.4
		m.Zone = int(m.X) % 3
	}
	moverAt(t, server, "a").Foe = shots[0]
	return shots
}
