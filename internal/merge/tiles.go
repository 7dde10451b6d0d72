package merge

import (
	"encoding/binary"
	"fmt"
	"hash/crc64"
	"slices"
)

// Tiles is a value that is a rectangle of numbers, in which 0 is an empty cell. Versions
// of one size are merged cell by cell.
type Tiles struct {
	// X and Y are the place of the first cell, for messages.
	X, Y, Width int
	Cells       []uint32
	// Encoding tells the ways to spell the cells apart.
	Encoding string
	// Spell returns the node's Text with other cells.
	Spell func(cells []uint32) string
	// Word describes a cell.
	Word func(cell uint32) string
	// Uses returns the key of the object that a cell needs, or "".
	Uses func(cell uint32) string
}

var checksumTable = crc64.MakeTable(crc64.ECMA)

// SetTiles gives a node its Value and its Rules.
func (n *Node) SetTiles(t *Tiles) {
	packed := make([]byte, 0, 4*len(t.Cells))
	for _, cell := range t.Cells {
		packed = binary.LittleEndian.AppendUint32(packed, cell)
	}
	height := len(t.Cells) / max(t.Width, 1)
	n.Value = fmt.Sprintf("%d by %d cells as %s, checksum %x", t.Width, height, t.Encoding, crc64.Checksum(packed, checksumTable))
	n.Rules = &Rules{Uses: newTileUses, Join: joinTiles, tiles: t}
}

// fits reports whether two versions have the same size. The other may be nil.
func (t *Tiles) fits(other *Tiles) bool {
	return other != nil && t.Width == other.Width && len(t.Cells) == len(other.Cells)
}

func newTileUses(n, before *Node) []Use {
	t, old := n.Rules.tiles, before.rules().tiles
	var uses []Use
	seen := map[uint32]bool{0: true}
	for i, cell := range t.Cells {
		if seen[cell] || t.fits(old) && old.Cells[i] == cell {
			continue
		}
		seen[cell] = true
		if use := (Use{Key: t.Uses(cell)}); use.Key != "" && !slices.Contains(uses, use) {
			uses = append(uses, use)
		}
	}
	return uses
}

func joinTiles(j Joining) (string, bool) {
	var versions [3]*Tiles
	for side, n := range j.Nodes {
		versions[side] = n.rules().tiles
	}
	ours := versions[Ours]
	if j.Nodes[Base] == nil {
		empty := *ours
		empty.Cells = make([]uint32, len(ours.Cells))
		versions[Base] = &empty
	}
	if !ours.fits(versions[Base]) || !ours.fits(versions[Theirs]) {
		return "", false
	}
	cells := make([]uint32, len(ours.Cells))
	for i := range cells {
		cells[i] = versions[joinCell(j, versions, i)].Cells[i]
	}
	model, _ := pick(versions[Base].Encoding, ours.Encoding, versions[Theirs].Encoding)
	if slices.Equal(cells, versions[model].Cells) {
		return j.Nodes[model].Text, true
	}
	return versions[model].Spell(cells), true
}

// joinCell returns the side whose cell the result has.
func joinCell(j Joining, versions [3]*Tiles, i int) Side {
	ours := versions[Ours]
	if ours.Cells[i] == versions[Theirs].Cells[i] {
		return Ours
	}
	side, sure := pick(versions[Base].Cells[i], ours.Cells[i], versions[Theirs].Cells[i])
	if !sure {
		c := Conflict{Property: fmt.Sprintf("col %d, row %d", ours.X+i%ours.Width, ours.Y+i/ours.Width), Cause: ChangedTwoWays}
		for version, t := range versions {
			if t.Cells[i] != 0 {
				c.Values[version] = new(t.Word(t.Cells[i]))
			}
		}
		side = j.Settle(c)
	}
	if key := versions[side].Uses(versions[side].Cells[i]); key != "" && j.Lacks(key) {
		return side.other()
	}
	return side
}
