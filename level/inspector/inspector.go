package inspector

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/bridge"
	"github.com/propbag/propbag/internal/workshop"
	"github.com/propbag/propbag/level"
)

// Options configure an [Inspector]. The zero value suits most games.
type Options struct {
	// Hosts are names or addresses, without a port, by which a browser may reach
	// the inspector besides loopback and the address given to [Inspector.Listen].
	Hosts []string
	// Patience is how long a request waits for [Inspector.Poll] before it is told
	// that the game isn't polling. Zero means two seconds.
	Patience time.Duration
	// ReloadError returns why the level's changed files have not been taken in, or
	// nil, for the page to show. It is called in [Inspector.Poll]. Give it the Err
	// method of a watch.Watcher.
	ReloadError func() error
	// Problems returns what else the page should list, such as the errors of the
	// game's scripts. It is called in [Inspector.Poll].
	Problems func() diag.List

	// Journal is the folder where unsaved edits are kept for the next run, or "off". If it is
	// empty, the environment variable PROPBAG_JOURNAL is used, and without that propbag/journal
	// in the user's cache folder.
	Journal string
	// Notify is called in the first [Inspector.Poll] with a message for the user, about what
	// became of an earlier run's unsaved edits. With nil the message goes to standard error.
	Notify func(message string)

	// SizeUnit is what a size of 1 measures in the view, in units of position: 2
	// where sizes are half extents, say. Zero means 1.
	SizeUnit float64
	// Corner is true if a position is a box's lowest corner, and not its centre.
	Corner bool
}

// Inspector serves one level. Its methods are safe for concurrent use, except
// that [Inspector.Poll], [Inspector.WriteJournal] and [Inspector.Close] need the level
// to themselves.
type Inspector struct {
	token    string
	patience time.Duration
	started  time.Time
	queue    *queue
	// first is the level of the page at [Inspector.Path]. It is nil if that lists a game.
	first *session
	// game is nil unless the inspector is from [forTool].
	game *game

	mu      sync.Mutex
	hosts   []string
	servers []*http.Server
	closed  bool
}

// New returns an inspector of a level, with a random token. It doesn't touch the
// level, and serves nothing until [Inspector.Listen] is called or it is mounted.
func New(lvl *level.Level, options Options) *Inspector {
	in := newInspector(&options)
	in.first = newSession(lvl, options, in.queue.wake)
	return in
}

func init() { bridge.NewGameInspector = forTool }

// forTool returns the inspector of a whole game that "levelio edit" serves.
func forTool(tool *workshop.Tool, options Options) (*Inspector, error) {
	in := newInspector(&options)
	in.game = newGame(tool, options, in.queue.wake)
	if tool.First != nil {
		in.first = in.game.add(tool.First)
		if err := in.game.watch(in.first); err != nil {
			return nil, err
		}
	}
	return in, nil
}

func newInspector(options *Options) *Inspector {
	options.Patience = cmp.Or(options.Patience, 2*time.Second)
	return &Inspector{
		token:    rand.Text(),
		patience: options.Patience,
		started:  time.Now(),
		queue:    newQueue(),
		hosts:    slices.Clone(options.Hosts),
	}
}

// sessions returns those of all open files.
func (in *Inspector) sessions() []*session {
	if in.game != nil {
		return in.game.sessions()
	}
	return []*session{in.first}
}

// Listen serves the inspector in the background, and returns the URL of its page,
// token included. Address is "host:port". Without a host, as in ":7070", it is
// loopback, and an empty address also picks a free port.
//
// The traffic is not encrypted, so name another host only on a trusted network.
func (in *Inspector) Listen(address string) (url string, err error) {
	host, port, err := net.SplitHostPort(cmp.Or(address, ":0"))
	if err != nil {
		return "", fmt.Errorf("inspector: want host:port or :port: %w", err)
	}
	host = cmp.Or(host, "127.0.0.1")
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return "", fmt.Errorf("inspector: %w", err)
	}
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	_, port, _ = net.SplitHostPort(listener.Addr().String()) // a TCP address has a port

	in.mu.Lock()
	defer in.mu.Unlock()
	if in.closed {
		return "", errors.Join(errClosed, listener.Close())
	}
	server := &http.Server{Handler: in, ReadTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10}
	in.hosts, in.servers = append(in.hosts, host), append(in.servers, server)
	go func() { _ = server.Serve(listener) }() // it ends with Close
	return "http://" + net.JoinHostPort(host, port) + in.Path(), nil
}

// Path returns the path of the page, which is the token between slashes. In a
// server of your own, mount the inspector there or with [http.StripPrefix] below
// any prefix.
func (in *Inspector) Path() string { return "/" + in.token + "/" }

// Poll answers the requests that are waiting, and never waits for one. Call it
// once a frame, where the game could change the level itself.
//
// The first call brings back the unsaved edits that an earlier run left in its journal.
func (in *Inspector) Poll() {
	if in.queue.isClosed() {
		return
	}
	if in.game != nil {
		in.game.follow()
	}
	for _, s := range in.sessions() {
		s.begin()
		s.reloads.follow()
	}
	in.queue.drain()
	for _, s := range in.sessions() {
		s.keeper.tick()
	}
}

// WriteJournal writes the unsaved edits to the journal now; [Inspector.Poll] does so within a
// second of an edit. Call it before quitting: an error means that the edits would be lost.
func (in *Inspector) WriteJournal() error {
	if in.queue.isClosed() {
		return errClosed
	}
	if in.game != nil {
		return in.game.keepEdits()
	}
	in.first.begin()
	return in.first.keeper.flush()
}

// Ready receives a value when [Inspector.Poll] has something to do. It serves a
// program that has no frames.
func (in *Inspector) Ready() <-chan struct{} { return in.queue.ready }

// Close stops listening, refuses all further requests and lets go of the level.
// Unsaved edits stay in the level's blueprint, and in the journal.
func (in *Inspector) Close() error {
	if in.game != nil && !in.queue.isClosed() {
		in.game.catchUp() // so that the journals agree
	}
	in.queue.close()
	var err error
	for _, s := range in.sessions() {
		err = errors.Join(err, s.end(), s.unwatch())
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, server := range in.servers {
		err = errors.Join(err, server.Close())
	}
	in.closed, in.servers = true, nil
	return err
}
