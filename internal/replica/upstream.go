package replica

// upstream is what a client knows of its server.
type upstream struct {
	source string
	// applied is the server's newest version that was applied, and sent is this copy's newest that was sent.
	applied, sent Version
	// isLost is true if an update was refused since then, because the copies had other objects.
	isLost bool

	// The rest is for a client that makes replies.
	replies, owesAnswer bool
	// heard is this copy's newest version for which it has a receipt, and rewoundAt that of its last reset.
	heard, rewoundAt Version
}

// Reply encodes a client's receipt, and its changes for which it has none. It returns no bytes if
// the server needs neither.
func (g *Log) Reply(l *Level) ([]byte, error) {
	up := &g.upstream
	up.replies = true
	g.poll(l)
	u := outgoing{log: g, level: l, as: Client, since: up.heard, isAcknowledged: true}
	content := u.build()
	received := up.applied
	if up.isLost {
		received = 0
	}
	wantsAnswer := !content.isEmpty() || received == 0 || up.rewoundAt > up.heard
	if !wantsAnswer && !up.owesAnswer {
		return nil, nil
	}
	up.sent, up.owesAnswer = g.tick(), false // each reply has a version of its own, which puts them in order
	return g.encode(l, header{from: Client, since: up.heard, receipt: &receipt{up.source, received, wantsAnswer}}, content)
}

// takeReceipt acts on the header of a server's update that is sound, and has no gap before it.
func (up *upstream) takeReceipt(h *header, self string) {
	if h.receipt != nil && h.receipt.of == self {
		up.heard = max(up.heard, min(h.receipt.version, up.sent))
	}
}
