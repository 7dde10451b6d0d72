package datatree

// plainMembers is a quick way over the next members of a map, as far as they are single values
// as programs write them, in a map whose single values count towards no limit. It stops before
// anything else, which is then checked token by token, and returns how many it has indexed.
func (c *jsonChecker) plainMembers() (count int) {
	text := c.Text
	for {
		key := plainString(text, skipSpace(text, c.token.End))
		if !key.plain || key.End == len(text) || text[key.End] != ':' {
			return count
		}
		value := plainScalar(text, skipSpace(text, key.End+1))
		after := skipSpace(text, value.End)
		if !value.plain || after == len(text) || text[after] != ',' && text[after] != '}' {
			return count
		}
		c.token = value
		c.record(key)
		c.Size.Bytes += key.End - key.Start + value.End - value.Start
		count++
		if text[after] == '}' {
			return count
		}
		c.token.End = after + 1
	}
}

// plainString returns the string at an offset, or a token that isn't plain.
func plainString(text string, at int) token {
	if at < len(text) && text[at] == '"' {
		if end := skipPlain(text, at+1); end < len(text) && text[end] == '"' {
			return token{stringToken, true, Span{at, end + 1}}
		}
	}
	return token{}
}

// plainScalar is like plainString, but also takes a sound word.
func plainScalar(text string, at int) token {
	if at == len(text) || endsWord(text[at]) {
		return plainString(text, at)
	}
	end := at
	for end < len(text) && text[end]-'0' <= 9 {
		end++
	}
	if end < len(text) && endsWord(text[end]) {
		return token{wordToken, true, Span{at, end}}
	}
	end = skipWord(text, end)
	word := text[at:end]
	return token{wordToken, word == "true" || word == "false" || word == "null" || isWord(word), Span{at, end}}
}
