package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"

	"go.uber.org/zap"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

// walker moves in two replicated fields.
type walker struct {
	bag.Bag
	X, Y   float32 `prop:",server"`
	Health int     `prop:",default=100"`
}

func newWalker() *walker {
	w := new(walker)
	bag.Declare(w, "walker", w)
	return w
}

// crowd is one copy of a level of walkers, of which one in eleven moves.
type crowd struct {
	*level.Level
	moving []*walker
	ticks  int
}

const oneIn = 11

// crowdFolder returns a level of 11,000 walkers for the usual 100,000 objects.
func (b *bench) crowdFolder(named bool) string {
	var text strings.Builder
	text.WriteString("<level>\n")
	for i := range b.objects / 100 * oneIn {
		name := ""
		if named {
			name = fmt.Sprintf(` name="walker%d"`, i)
		}
		fmt.Fprintf(&text, "<walker%s x=\"%d\" y=\"%d\"/>\n", name, i%100, i/100)
	}
	return b.folderOf(map[string]string{levelFile: text.String() + "</level>\n"})
}

func loadCrowd(folder string) *crowd {
	options := level.Options{Logger: zap.NewNop(), Registry: new(level.Registry), BinaryUpdates: true}
	level.RegisterIn(options.Registry, newWalker)
	c := &crowd{Level: must(level.Load(os.DirFS(folder), levelFile, options))}
	for i, o := range objectsOf(c.Level)[1:] {
		if w, isWalker := o.(*walker); isWalker && i%oneIn == 0 {
			c.moving = append(c.moving, w)
		}
	}
	return c
}

// placeAt returns where a walker is at a tick.
func placeAt(walker, tick int) (x, y float32) {
	return float32(walker%100) + 0.173*float32(tick+1), float32(walker) - 0.319*float32(tick+1)
}

func (c *crowd) move() {
	for i, w := range c.moving {
		w.X, w.Y = placeAt(i, c.ticks)
	}
	c.ticks++
}

func (c *crowd) sum() (sum float64) {
	for _, w := range c.moving {
		sum += float64(w.X) + float64(w.Y)
	}
	return sum
}

// connection is a server and a client that use Update and Apply.
type connection struct {
	server, client *crowd
	sent           level.Version
}

func connect(folder string) *connection {
	c := &connection{server: loadCrowd(folder), client: loadCrowd(folder)}
	c.send()
	c.server.move()
	c.send() // the client finds its variables
	return c
}

// send returns the size of the update.
func (c *connection) send() int {
	update, next, err := c.server.Update(level.Server, c.sent)
	check(err)
	c.sent = next
	check(must(c.client.Apply(update, level.Server)).Err())
	return len(update)
}

// whereabouts is what a game would send by hand.
type whereabouts struct {
	ID   int
	X, Y float32
}

const ticksARound = 20

func measureTick(b *bench) {
	named, unnamed := connect(b.crowdFolder(true)), connect(b.crowdFolder(false))
	moving, jsonTicks := len(named.server.moving), named.server.ticks
	sent, received := make([]whereabouts, moving), make([]whereabouts, moving)
	s := b.compare(
		side{ours, func(w stopwatch) sample {
			return w.once(func() {
				for range ticksARound {
					named.server.move()
					named.send()
				}
			}).per(ticksARound).giving(named.client.sum())
		}},
		side{"encoding/json", func(w stopwatch) sample {
			s := w.once(func() {
				for range ticksARound {
					for i := range sent {
						sent[i].ID = i * oneIn
						sent[i].X, sent[i].Y = placeAt(i, jsonTicks)
					}
					jsonTicks++
					check(json.Unmarshal(must(json.Marshal(sent)), &received))
				}
			}).per(ticksARound)
			for _, p := range received {
				s.sum += float64(p.X) + float64(p.Y)
			}
			return s
		}},
	)
	what := fmt.Sprintf("a tick, `Update` and `Apply`: %s of %s bound objects move", grouped(moving), grouped(moving*oneIn))
	b.within(what, s[0], "encoding/json on those alone", s[1], 1)
	b.reportBytes("named", named)
	b.reportBytes("unnamed", unnamed)
	b.reportIdle(named, s[0])
}

func (b *bench) reportBytes(sort string, c *connection) {
	const byHand, goal = 10, 12
	c.server.move()
	each := float64(c.send()) / float64(len(c.server.moving))
	if c.client.sum() != c.server.sum() {
		check(errors.New("the client's objects are not where the server's are"))
	}
	t := target{fmt.Sprintf("at most %d B", goal), each <= goal}
	b.row(comparisonTable, t, "bytes a moving object, "+sort, size(each), "by hand: "+size(byHand), figure(each/byHand)+"x the size")
}

func (b *bench) reportIdle(c *connection, tick sample) {
	idle := b.inTurn(side{ours, func(w stopwatch) sample {
		return w.each(200, func(int) {
			if update, _, err := c.server.Update(level.Server, c.sent); err != nil || len(update) > 0 {
				check(fmt.Errorf("an idle update has %d bytes, and the error %w", len(update), err))
			}
		})
	}})[0]
	fields := 2 * oneIn * len(c.server.moving)
	allocs := math.Floor(idle.allocs) // the runtime's own few are no call's
	what := fmt.Sprintf("an idle `Update`, %s replicated fields", grouped(fields))
	cost := fmt.Sprintf("%s, %.0f allocations", duration(idle.cost), allocs)
	b.row(comparisonTable, target{"no allocation", allocs == 0}, what, cost, "a tick: "+duration(tick.cost), duration(idle.cost/float64(fields))+" a field")
}
