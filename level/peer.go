package level

import (
	"errors"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/replica"
)

// Peer is a server's connection to one client, for one level. It tracks what the client has
// received, so the transport may lose, delay or repeat packets. Make one as &Peer{Send: send},
// and don't copy it.
type Peer struct {
	// Send hands an update to the game's transport, which may keep the bytes.
	Send func(update []byte)
	// Relevant reports whether the client should have an object. With nil it has them all. Each
	// [Level.Broadcast] asks about every object, except the root and those below an object that
	// is not relevant. It must not change the level.
	//
	// An object that ceases to be relevant is removed on the client, and one that becomes
	// relevant arrives whole.
	Relevant func(Object) bool

	state replica.Peer
}

func (p *Peer) isRelevant(n *node) bool { return p.Relevant(objectOf(n)) }

// Broadcast sends each peer the changes that its client has not acknowledged, if there are any.
// A server calls it once a tick. The client passes the update to [Level.Apply], and answers with
// [Level.Reply].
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

// Reply returns a client's message to the server, which passes it to [Level.ApplyFrom]. The
// message acknowledges the updates that have arrived, and holds the client's own changes that
// the server has not acknowledged. A client calls Reply once a tick, in place of [Level.Update].
// It returns no bytes if there is nothing to send.
func (l *Level) Reply() ([]byte, error) { return l.replication.Reply(l.forUpdates()) }

// ApplyFrom takes in, on the server, what a peer's client got from [Level.Reply]. It is like
// [Level.Apply], but a reply that is late or repeated does nothing. A change to an object that
// another client owns is refused with a warning, and the client is sent the server's value.
func (l *Level) ApplyFrom(p *Peer, reply []byte) (diag.List, error) {
	if p == nil {
		return nil, errors.New("the peer is nil")
	}
	return l.apply(reply, Client, &p.state)
}

// SetOwner names the one client that may change an object and those below it, except those that
// have an owner of their own. A nil owner removes the ownership. Any client may change an object
// without an owner. In either case a client changes only properties with the flag
// classdef.ClientAuthority.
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
