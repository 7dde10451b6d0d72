package engine

import (
	"math/rand/v2"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

func init() { level.Register(NewMonster) }

// Monster has a hook that asks why it runs.
type Monster struct {
	bag.Bag
	Max    int `prop:",default=10"`
	Wounds int
	// Gold is what it carries, which is rolled at its start.
	Gold int
}

// NewMonster returns a monster with the class's defaults.
func NewMonster() *Monster {
	m := new(Monster)
	bag.Declare(m, "monster", m)
	return m
}

// HP returns the health that is left.
func (m *Monster) HP() int { return m.Max - m.Wounds }

// LoadProperties rolls the gold at the start and when max is tuned, but keeps what was saved.
func (m *Monster) LoadProperties() {
	if m.Changed("max") && bag.Why(m) != bag.ByRestore {
		m.Gold = m.Max + rand.IntN(6)
	}
}
