package merge

// Cell says which version of a cell a merged grid has. That side may have no cell there, and
// its Col or Row is -1 if it lacks the whole column or row.
type Cell struct {
	Side     Side
	Col, Row int
}

// Grids merges grids, given by [Side] as rows of cells, whose zero value is an empty one. Settle
// is told of each cell that is changed two ways, by its place in the result.
//
// A side may have added or removed one block of rows and one of columns. It returns false
// if the cells can't be lined up, or if one side has changed a cell that the other has cut off.
func Grids[T comparable](grids [3][][]T, settle func(col, row int, cells [3]T) Side) ([][]Cell, bool) {
	var across, down [3]resize
	for _, side := range bothSides {
		var ok bool
		across[side], down[side], ok = lineUp(grids[Base], grids[side])
		if !ok {
			return nil, false
		}
	}
	cols, canAcross := mergeAxis(widthOf(grids[Base]), across)
	rows, canDown := mergeAxis(len(grids[Base]), down)
	if !canAcross || !canDown || cutsOffChange(grids, across, down) {
		return nil, false
	}
	merged := make([][]Cell, len(rows))
	for y, row := range rows {
		merged[y] = make([]Cell, len(cols))
		for x, col := range cols {
			var cells [3]T
			for side, grid := range grids {
				cells[side] = cellAt(grid, col[side], row[side])
			}
			side, sure := pick(cells[Base], cells[Ours], cells[Theirs])
			if !sure {
				side = settle(x, y, cells)
			}
			if cells[Ours] == cells[Theirs] && (col[Ours] < 0 || row[Ours] < 0) {
				side = Theirs
			}
			merged[y][x] = Cell{side, col[side], row[side]}
		}
	}
	return merged, true
}

func cellAt[T comparable](grid [][]T, col, row int) (cell T) {
	if row >= 0 && row < len(grid) && col >= 0 && col < len(grid[row]) {
		return grid[row][col]
	}
	return cell
}

func widthOf[T comparable](grid [][]T) (width int) {
	for _, row := range grid {
		width = max(width, len(row))
	}
	return width
}

// resize is a block of rows or columns that a side has added, or with a negative count removed.
type resize struct{ at, count int }

// follow returns the index that one of the base's has on the side, or -1.
func (r resize) follow(i int) int {
	switch {
	case i < r.at:
		return i
	case i+r.count < r.at:
		return -1
	}
	return i + r.count
}

// lineUp finds the blocks with which most cells of a side agree with the base.
func lineUp[T comparable](old, fresh [][]T) (across, down resize, ok bool) {
	width, height := widthOf(old), len(old)
	across, down = resize{count: widthOf(fresh) - width}, resize{count: len(fresh) - height}
	if across.count == 0 && down.count == 0 {
		return across, down, true
	}
	agreement := func(col, row, freshCol, freshRow int) int {
		if cell := cellAt(old, col, row); cell != *new(T) && cell == cellAt(fresh, freshCol, freshRow) {
			return 1
		}
		return 0
	}
	best := -1
	for _, at := range [...]int{min(width, width+across.count), 0} { // each axis is lined up under a guess of the other
		guess, score := resize{at, across.count}, 0
		rows, _ := bestResize(height, down.count, func(row, freshRow int) (sum int) {
			for col := range width {
				sum += agreement(col, row, guess.follow(col), freshRow)
			}
			return sum
		})
		guess, score = bestResize(width, across.count, func(col, freshCol int) (sum int) {
			for row := range height {
				sum += agreement(col, row, freshCol, rows.follow(row))
			}
			return sum
		})
		if score > best {
			across, down, best = guess, rows, score
		}
	}
	filled := 0
	for row := range height {
		for col := range width {
			if cellAt(old, col, row) != *new(T) && across.follow(col) >= 0 && down.follow(row) >= 0 {
				filled++
			}
		}
	}
	return across, down, 4*best >= 3*filled
}

// bestResize places a block where the lines before and after it agree most. Of equal
// places it takes the last.
func bestResize(length, count int, agreement func(old, fresh int) int) (best resize, score int) {
	kept := min(length, length+count)
	shifted := func(i int) int { return agreement(i+max(-count, 0), i+max(count, 0)) }
	sum := 0
	for i := range kept {
		sum += shifted(i)
	}
	best, score = resize{0, count}, sum
	for i := 0; i < kept && count != 0; i++ {
		sum += agreement(i, i) - shifted(i)
		if sum >= score {
			best.at, score = i+1, sum
		}
	}
	return best, score
}

// mergeAxis returns each row or column of the result as its index by [Side], or -1. It
// returns false if both sides have added different numbers of them at one place.
func mergeAxis(length int, resizes [3]resize) ([][3]int, bool) {
	ours, theirs := resizes[Ours], resizes[Theirs]
	areTogether := ours.at == theirs.at && ours.count > 0 && theirs.count > 0
	if areTogether && ours.count != theirs.count {
		return nil, false
	}
	var lines [][3]int
	for i := 0; i <= length; i++ {
		for _, side := range bothSides {
			for n := 0; resizes[side].at == i && n < resizes[side].count; n++ {
				line := [3]int{-1, -1, -1}
				line[side] = i + n
				if areTogether {
					line[side.other()] = i + n
				}
				if !areTogether || side == Ours {
					lines = append(lines, line)
				}
			}
		}
		if line := [3]int{i, ours.follow(i), theirs.follow(i)}; i < length && line[Ours] >= 0 && line[Theirs] >= 0 {
			lines = append(lines, line)
		}
	}
	return lines, true
}

// cutsOffChange reports whether a side has changed a cell in a row or column that the
// other has removed.
func cutsOffChange[T comparable](grids [3][][]T, across, down [3]resize) bool {
	for _, side := range bothSides {
		other := side.other()
		if across[other].count >= 0 && down[other].count >= 0 {
			continue
		}
		for row := range grids[Base] {
			for col := range widthOf(grids[Base][row : row+1]) {
				x, y := across[side].follow(col), down[side].follow(row)
				isCut := across[other].follow(col) < 0 || down[other].follow(row) < 0
				if isCut && x >= 0 && y >= 0 && cellAt(grids[side], x, y) != grids[Base][row][col] {
					return true
				}
			}
		}
	}
	return false
}
