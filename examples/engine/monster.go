package engine

import (
	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

func init() { level.Register(NewMonster) }

// Monster has a hook that asks why it runs.
type Monster struct {
	bag.Bag
	Max int `prop:",default=10"`
	HP  int `prop:"hp"`
}

// NewMonster returns a monster with the class's defaults.
func NewMonster() *Monster {
	m := new(Monster)
	bag.Declare(m, "monster", m)
	return m
}

// LoadProperties fills the health at the start and when max is tuned, but keeps what was saved.
func (m *Monster) LoadProperties() {
	if m.Changed("max") && bag.Why(m) != bag.ByRestore {
		m.HP = m.Max
	}
}
