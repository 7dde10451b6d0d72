package level_test

import (
	"fmt"
	"math"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

type Ship struct {
	bag.Bag
	X, Y   float32 `prop:",server"`
	Rudder float32 `prop:",client,min=-1,max=1"`
}

func NewShip() *Ship {
	s := new(Ship)
	bag.Declare(s, "ship", s)
	return s
}

func loadSea() *level.Level {
	options := level.Options{BinaryUpdates: true, Registry: new(level.Registry)}
	level.RegisterIn(options.Registry, NewShip)
	sea, err := level.Read("sea.xml", strings.NewReader(`<level><ship name="mine"/><ship name="rival" x="500"/></level>`), options)
	check(err)
	return sea
}

func shipNamed(sea *level.Level, name string) *Ship {
	o, _ := sea.Find(name)
	ship, _ := o.(*Ship)
	return ship
}

func ExampleLevel_Broadcast() {
	server, client := loadSea(), loadSea()
	var toClient, toServer [][]byte // stand for the transport

	peer := &level.Peer{Send: func(update []byte) { toClient = append(toClient, update) }}
	serverTick := func() {
		for _, reply := range toServer {
			_, err := server.ApplyFrom(peer, reply)
			check(err)
		}
		toServer = nil
		check(server.Broadcast(peer)) // with all peers
	}
	clientTick := func() {
		for _, update := range toClient {
			warnings, err := client.Apply(update, level.Server)
			check(err)
			for _, w := range warnings {
				fmt.Println(w)
			}
		}
		toClient = nil
		reply, err := client.Reply()
		check(err)
		if len(reply) > 0 {
			toServer = append(toServer, reply)
		}
	}

	mine := shipNamed(server, "mine")
	check(server.SetOwner(mine, peer))
	peer.Relevant = func(o level.Object) bool {
		ship, isShip := o.(*Ship)
		return !isShip || math.Hypot(float64(ship.X-mine.X), float64(ship.Y-mine.Y)) < 100
	}

	serverTick()
	shipNamed(client, "mine").Rudder = 0.5
	clientTick()
	fmt.Println(shipNamed(client, "rival") == nil)

	shipNamed(server, "rival").X = 60
	serverTick()
	clientTick()
	fmt.Println(shipNamed(client, "rival").X, mine.Rudder)
	// Output:
	// true
	// 60 0.5
}
