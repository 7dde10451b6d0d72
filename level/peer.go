package level

import (
	"errors"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/replica"
)

// Peer is a server's connection to one client, for one level. It knows what the client has
// received, so that packets may be lost, late or repeated. Make one with its Send, and don't copy it.
type Peer struct {
	// Send hands an update to the game's transport, which may keep the bytes.
	Send func(update []byte)
	// Relevant reports whether the client is to have an object. With nil it has all. It is asked
	// about every object at each [Level.Broadcast], but for the root and those below one that is
	// not relevant. It must not change the level.
	//
	// An object that ceases to be relevant is removed on the client, and one that becomes
	// relevant arrives whole.
	Relevant func(Object) bool

	state replica.Peer
}

func (p *Peer) isRelevant(n *node) bool { return p.Relevant(objectOf(n)) }

// Broadcast sends each peer all that its client has not acknowledged, unless that is nothing. A
// server calls it once a tick. The client takes the update in with [Level.Apply], and answers
// with [Level.Reply].
func (l *Level) Broadcast(peers ...*Peer) error {
	states := l.replication.peers[:0]
	for _, p := range peers {
		switch {
		case p == nil || p.Send == nil:
			return errors.New("a peer is nil, or has no Send")
		case p.Relevant == nil:
			p.state.IsRelevant = nil
		case p.state.IsRelevant == nil:
			p.state.IsRelevant = p.isRelevant
		}
		states = append(states, &p.state)
	}
	l.replication.peers = nil // a listener may broadcast too
	err := l.replication.Broadcast(l.forUpdates(), states)
	clear(states)
	l.replication.peers = states
	for _, p := range peers {
		if update := p.state.Update; len(update) > 0 {
			p.state.Update = nil
			p.Send(update)
		}
	}
	return err
}

// Reply encodes what a client has to tell its [Peer] on the server: which update it has, and its own
// changes that the server has not acknowledged. A client calls it once a tick, in place of
// [Level.Update]. It returns no bytes if there is nothing to send.
func (l *Level) Reply() ([]byte, error) { return l.replication.Reply(l.forUpdates()) }

// ApplyFrom is [Level.Apply] for a reply from a peer's client. One that is late or repeated does
// nothing. A change to an object that another client owns is refused with a warning, and the client
// is sent the true value.
func (l *Level) ApplyFrom(p *Peer, reply []byte) (diag.List, error) {
	if p == nil {
		return nil, errors.New("the peer is nil")
	}
	return l.apply(reply, Client, &p.state)
}

// SetOwner names the one client that may change an object and those below it, except where they
// have an owner of their own. Nil takes that back. What nobody owns, any client may change. Either
// way a client changes only the properties that it has authority over.
func (l *Level) SetOwner(o Object, owner *Peer) error {
	n, err := l.nodeOf(o)
	if err != nil {
		return err
	}
	if owner == nil {
		return l.replication.SetOwner(n, nil)
	}
	return l.replication.SetOwner(n, &owner.state)
}
