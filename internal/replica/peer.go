package replica

import (
	"cmp"
	"errors"
	"slices"

	"github.com/propbag/propbag/internal/tree"
)

// Between a peer and its client each update has a receipt for the other side's, and holds all that
// no receipt has covered yet. So any may be lost, late or repeated.

// Peer is what a server knows of one client. The zero value knows nothing.
type Peer struct {
	// IsRelevant is nil if all objects are.
	IsRelevant func(*tree.Node) bool
	// Update is what the last [Log.Broadcast] has made for the client, or nil.
	Update []byte

	log *Log
	// floor is the oldest version that an update for this client can start from.
	floor Version
	// received is the version that the client has, and quiet a later one up to which nothing concerns it.
	received, quiet Version
	view            *view
	// source names the client, and heard is the newest of its versions that was applied.
	source     string
	heard      Version
	owesAnswer bool
	// next is the update that is being made.
	next outgoing
}

var errOtherLevel = errors.New("the peer belongs to another level; make one for each")

// adopt precedes each use of a peer.
func (g *Log) adopt(p *Peer) error {
	if p.log == nil {
		p.log, p.floor = g, g.tick()
	}
	if p.log != g {
		return errOtherLevel
	}
	return nil
}

// Broadcast sets each peer's Update, and reorders the peers.
func (g *Log) Broadcast(l *Level, peers []*Peer) error {
	g.serve()
	g.catchUp(l)
	synced := false
	for _, p := range peers {
		if err := g.adopt(p); err != nil {
			return err
		}
		p.prepare(l)
		if !p.next.isWhole() || !synced {
			p.next.syncNeeded()
		}
		synced = synced || p.next.isWhole()
	}
	g.examineDoubted(l)
	slices.SortFunc(peers, func(a, b *Peer) int { return cmp.Compare(a.next.since, b.next.since) })
	var failed error
	for i, p := range peers {
		if twin := slices.IndexFunc(peers[:i], p.needsTheSameAs); twin >= 0 {
			p.next.content = peers[twin].next.content
		} else {
			p.next.build()
		}
		failed = cmp.Or(failed, p.finish())
	}
	for _, p := range peers {
		p.next = outgoing{}
	}
	return failed
}

// prepare works out from which version the next update goes on, and which objects it is about.
func (p *Peer) prepare(l *Level) {
	g := p.log
	if (p.IsRelevant == nil) != (p.view == nil) {
		p.view, p.floor = nil, g.tick()
		if p.IsRelevant != nil {
			p.view = &view{references: map[reference]*object{}}
		}
	}
	since := max(p.received, p.quiet)
	if p.received < p.floor || !g.canGoOnFrom(since) {
		since = 0
	}
	if p.view != nil {
		p.view.look(g, l.Tree, p.IsRelevant, since)
	}
	p.next = outgoing{log: g, level: l, as: Server, since: since, isAcknowledged: true, view: p.view}
}

// needsTheSameAs is given a peer that is no further on. What moves at each tick is news to both,
// however far apart they are.
func (p *Peer) needsTheSameAs(other *Peer) bool {
	theirs := &other.next
	hasOnlyRows := theirs.deltas == nil && !theirs.files.isComplete
	return p.view == nil && other.view == nil && (p.next.since == theirs.since || hasOnlyRows && p.next.since < theirs.oldestCell)
}

func (p *Peer) finish() (err error) {
	u := &p.next
	p.Update = nil
	if u.isEmpty() {
		p.quiet = p.log.now
		if !p.owesAnswer {
			return nil
		}
	}
	h := header{from: Server, since: min(u.since, p.received), receipt: &receipt{p.source, p.heard, !u.isEmpty()}}
	p.Update, err = p.log.encode(u.level, h, u.content)
	p.owesAnswer = false
	return err
}

// isNews reports whether a client's update is newer than all that were applied from it.
func (p *Peer) isNews(h *header) bool { return h.source != p.source || h.until > p.heard }

// takeReceipt acts on the header of a client's update that is news.
func (p *Peer) takeReceipt(h *header) {
	if h.source != p.source {
		p.source, p.heard = h.source, 0
	}
	if h.receipt == nil {
		return
	}
	received := h.receipt.version
	if h.receipt.of != p.log.self() {
		received = 0
	}
	if received < p.received { // the client has been reset
		p.quiet = 0
	}
	p.received, p.owesAnswer = received, p.owesAnswer || h.receipt.wantsAnswer
}
