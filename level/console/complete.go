package console

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/describe"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/level"
)

// Complete takes a line up to the cursor, and returns in order the words that may
// replace line[start:]: commands, objects, properties, classes or values.
func (c *Console) Complete(line string) (start int, words []string) {
	var before []string
	typed := trimStart(line)
	for {
		end, _ := wordEnd(typed)
		if end == len(typed) {
			break
		}
		before, typed = append(before, typed[:end]), trimStart(typed[end:])
	}
	lower := strings.ToLower(typed)
	for _, word := range c.offers(before, typed) {
		if strings.HasPrefix(strings.ToLower(word), lower) && diag.Printable(word) == word {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return len(line) - len(typed), slices.Compact(words)
}

func (c *Console) offers(before []string, typed string) []string {
	if len(before) == 0 {
		return slices.Collect(commandNames)
	}
	switch cmd, _ := findCommand(before[0]); {
	case cmd.operand == aClass:
		return c.spawnOffers(before[1:], typed)
	case cmd.name == "set" && len(before) == 2:
		if o, property, err := c.locate(before[1]); err == nil {
			v, _ := bag.Lookup(o, property)
			return append(c.values(v.Name, v.Property), quoteIf(v.Text, v.Text == "" || startsQuoted(v.Text) || v.Text != strings.TrimSpace(v.Text)))
		}
	case len(before) > 1:
	case cmd.operand == anObject:
		return c.objects(typed, "")
	case cmd.operand == anAddress:
		return c.addresses(typed, cmd.name == "set" || cmd.name == "unset")
	}
	return nil
}

func quoteIf(text string, needed bool) string {
	if needed {
		return strconv.Quote(text)
	}
	return text
}

// spell returns a name as a word that is its address.
func spell(name string) string {
	text := address.Step{Text: name}.String()
	if text == name && (strings.ContainsFunc(name, unicode.IsSpace) || strings.ContainsAny(name, "'=")) {
		return `"` + name + `"`
	}
	return text
}

// objects offers names, or after a slash what is below the object before it.
func (c *Console) objects(typed, suffix string) (offers []string) {
	above, scope := "", c.level.All()
	if i := strings.LastIndexByte(typed, '/'); i == 0 {
		return []string{c.level.Path(c.level.Root())}
	} else if i > 0 && strings.Count(typed[:i], `"`)%2 == 0 {
		parent, err := c.level.Find(typed[:i])
		if err != nil {
			return nil
		}
		above, scope = typed[:i+1], c.below(parent)
		if typed[0] == '/' {
			places := map[string]int{}
			for o := range c.level.Children(parent) {
				class := o.Properties().Class().Name()
				places[class]++
				offers = append(offers, above+address.Step{Text: class, Index: places[class]}.String())
			}
			return offers
		}
	}
	for o := range scope {
		if name := o.Properties().String("name"); name != "" {
			offers = append(offers, above+spell(name)+suffix)
		}
	}
	return offers
}

func (c *Console) below(parent level.Object) iter.Seq[level.Object] {
	list := slices.Collect(c.level.Children(parent))
	for i := 0; i < len(list); i++ {
		list = slices.AppendSeq(list, c.level.Children(list[i]))
	}
	return slices.Values(list)
}

func (c *Console) addresses(typed string, writing bool) (offers []string) {
	object, _, err := level.SplitAddress(typed + "x") // the property may be empty as yet
	if err != nil {
		return c.objects(typed, ".")
	}
	o, err := c.level.Find(object)
	if err != nil {
		return nil
	}
	offers = []string{object + ".name", object + ".template"}
	for v := range bag.List(o) {
		if offered(v.Name, v.Flags, writing) {
			offers = append(offers, object+"."+v.Name)
		}
	}
	return offers
}

func offered(name string, flags classdef.Flags, writing bool) bool {
	return flags&classdef.Hidden == 0 && (!writing || flags&classdef.ReadOnly == 0) && !strings.ContainsFunc(name, unicode.IsSpace)
}

// values returns the texts that a property takes, where they are few.
func (c *Console) values(name string, p *classdef.Property) (offers []string) {
	switch {
	case name == "template":
		offers = slices.Collect(c.level.Templates().Names())
	case p == nil:
	case p.Kind() == classdef.Bool:
		offers = []string{"false", "true"}
	case p.Kind() == classdef.Ref:
		offers = describe.Referable(c.level, p)
	default:
		offers = slices.Clone(p.Choices())
	}
	for i, text := range offers {
		offers[i] = quoteIf(text, startsQuoted(text) || strings.ContainsFunc(text, unicode.IsSpace))
	}
	return offers
}

func (c *Console) spawnOffers(before []string, typed string) (offers []string) {
	if len(before) == 0 {
		offers = []string{"group", "instance"}
		for _, class := range c.level.Classes() {
			offers = append(offers, class.Name())
		}
		for o := range c.level.All() {
			offers = append(offers, o.Properties().Class().Name())
		}
		return offers
	}
	properties := map[string]*classdef.Property{"name": nil, "template": nil}
	for _, class := range c.level.Classes() {
		if names.Alike(class.Name(), before[0]) {
			for p := range class.Properties() {
				if offered(p.Name(), p.Flags(), true) {
					properties[p.Name()] = p
				}
			}
		}
	}
	if name, _, paired := strings.Cut(typed, "="); paired {
		for _, value := range c.values(name, properties[name]) {
			offers = append(offers, name+"="+value)
		}
		return offers
	}
	for name := range properties {
		offers = append(offers, name+"=")
	}
	if len(before) == 1 {
		offers = append(offers, c.objects(typed, "")...)
	}
	return offers
}
