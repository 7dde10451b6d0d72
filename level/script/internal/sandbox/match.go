package sandbox

import "strings"

// spend counts work, and now and then looks at the deadline.
func (m *matcher) spend(work int) {
	m.work += work
	if m.work > 1<<16 {
		m.work = 0
		checkStop(m.lua)
	}
}

// search returns the first match from an offset on, or -1 twice.
func (m *matcher) search(from int) (start, end int) {
	for start = from; start <= len(m.text); start++ {
		if end = m.match(m.items, start); end >= 0 {
			return start, end
		}
		if m.anchored {
			break
		}
	}
	return -1, -1
}

// match returns where items end if they match at an offset, or -1.
func (m *matcher) match(items []item, at int) int {
	for i := range items {
		m.spend(1)
		switch it := &items[i]; it.op {
		case '*', '+', '?', '-':
			return m.repeat(it, items[i+1:], at)
		default:
			if at = m.step(it, at); at < 0 {
				return -1
			}
		}
	}
	return at
}

func (m *matcher) takes(it *item, at int) bool { return at < len(m.text) && it.set.has(m.text[at]) }

func (m *matcher) repeat(it *item, rest []item, at int) int {
	if it.op == '-' {
		for ; ; at++ {
			if end := m.match(rest, at); end >= 0 || !m.takes(it, at) {
				return end
			}
		}
	}
	last := at
	for m.takes(it, last) && (it.op != '?' || last == at) {
		last++
	}
	m.spend(last - at)
	if it.op == '+' {
		at++
	}
	for ; last >= at; last-- {
		if end := m.match(rest, last); end >= 0 {
			return end
		}
	}
	return -1
}

// step matches an item that leaves no choice.
func (m *matcher) step(it *item, at int) int {
	ok, length := true, 0
	switch it.op {
	case once:
		ok, length = m.takes(it, at), 1
	case opening:
		m.captures[it.n].start = at
	case closing:
		m.captures[it.n].end = at
	case earlier:
		c := m.captures[it.n]
		ok, length = !c.position && strings.HasPrefix(m.text[at:], m.text[c.start:c.end]), c.end-c.start
	case frontier:
		ok = !it.set.has(m.byteAt(at-1)) && it.set.has(m.byteAt(at))
	case atEnd:
		ok = at == len(m.text)
	case balanced:
		ok, length = strings.HasPrefix(m.text[at:], it.pair[:1]), 1
		for depth := 1; ok && depth > 0; length++ {
			switch {
			case at+length == len(m.text):
				ok = false
			case m.text[at+length] == it.pair[1]:
				depth--
			case m.text[at+length] == it.pair[0]:
				depth++
			}
		}
	}
	m.spend(length)
	if !ok {
		return -1
	}
	return at + length
}

// byteAt is zero beyond either end of the text.
func (m *matcher) byteAt(i int) byte {
	if i < 0 || i >= len(m.text) {
		return 0
	}
	return m.text[i]
}
