package rename

import (
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// heldDirective is an override or a removal in a level's own file, and what it leads to.
type heldDirective struct {
	instance     *tree.Node
	at           source.Handle
	target, like source.Attr
	// described is true if like can be read, and so decides.
	described bool
	// atTarget is what the target alone fits, and object what the directive applies to, or nil.
	atTarget []*tree.Node
	object   *tree.Node
}

func directivesOf(v *version) []heldDirective {
	var list []heldDirective
	for n := range v.Tree().Root().Walk(0) {
		list = append(list, directivesIn(v, n)...)
	}
	return list
}

// directivesIn returns those of an instance that have a target.
func directivesIn(v *version, instance *tree.Node) []heldDirective {
	if !instance.Is(store.Instance) || !instance.Is(store.InFile) {
		return nil
	}
	var list []heldDirective
	reader := v.Main().Document().Reader()
	for _, child := range slices.Clone(reader.Children(source.Handle(instance.Start()))) {
		attrs := reader.Attrs(child.At)
		target, hasTarget := source.FindAttr(attrs, prefab.TargetAttr)
		if !hasTarget || prefab.RoleOf(prefab.Instance, child.Class).IsObject() {
			continue
		}
		d := heldDirective{instance: instance, at: child.At, target: target, atTarget: v.targetsOf(instance).Find(target.Text)}
		d.object = only(d.atTarget)
		d.like, _ = source.FindAttr(attrs, prefab.LikeAttr)
		if trail, err := match.ParseTrail(d.like.Text); err == nil {
			d.described = true
			d.object, _ = v.targetsOf(instance).Follow(trail, v.Main().Document()) // the load has warned of one that is lost
		}
		list = append(list, d)
	}
	return list
}

func (c *comparison) keepDirectives(directives []heldDirective) {
	var rest []heldDirective // the later version's, of the instance at hand
	for i, was := range directives {
		if i == 0 || was.instance != directives[i-1].instance {
			rest = nil
			if instance := c.later[was.instance]; instance != nil {
				rest = directivesIn(c.after, instance)
			}
		}
		if len(rest) > 0 { // or else its instance is below an override that is yet to be mended
			c.keepDirective(was, rest[0])
			rest = rest[1:]
		}
	}
}

func (c *comparison) keepDirective(was, now heldDirective) {
	pos := c.before.Main().Locate(was.target.TextAt)
	if was.object == nil {
		switch {
		case now.object == nil:
			c.catchUpDirective(now)
		case !was.described:
			c.judgeNewMeaning(pos, was.target.Text, len(was.atTarget), now.object)
		case c.Of == Object:
			c.judgeNewMeaning(pos, was.like.Text, 0, now.object)
		}
		return
	}
	want := c.later[was.object]
	if want == nil {
		c.problems.Addf(pos, diag.Error, diag.UnknownObject, "the object that this is aimed at would be lost from its prefab")
		return
	}
	if now.object != want && (c.isRenewed(was, now) || !was.described && c.mayBeDone(pos, was.target.Text, now.object)) {
		return
	}
	targets := c.after.targetsOf(now.instance)
	if only(was.atTarget) == was.object && only(now.atTarget) != want {
		c.retarget(now, targets, want)
	}
	if !was.described {
		return
	}
	fresh := targets.Describe(want)
	if now.object != want || c.isOutdated(now.like.Text, c.before.targetsOf(was.instance).Describe(was.object), fresh) {
		c.set(now.at, now.like.Name, fresh)
	}
}

// isRenewed reports whether an interrupted rename has written a description for the later
// version, so that what it finds in the earlier one means nothing.
func (c *comparison) isRenewed(was, now heldDirective) bool {
	return was.described && now.object != nil && was.like.Text == c.after.targetsOf(now.instance).Describe(now.object) &&
		was.like.Text != c.before.targetsOf(was.instance).Describe(was.object)
}

// catchUpDirective mends a description that has the old class, where an earlier run has renamed
// the prefab. The description and the target must agree on the object.
func (c *comparison) catchUpDirective(d heldDirective) {
	like := c.withNewClass(d.like.Text)
	trail, err := match.ParseTrail(like)
	if err != nil || like == d.like.Text {
		return
	}
	targets := c.after.targetsOf(d.instance)
	if described, err := targets.Follow(trail, c.after.Main().Document()); err == nil && described == only(d.atTarget) {
		c.set(d.at, d.like.Name, targets.Describe(described))
	}
}

func (c *comparison) retarget(d heldDirective, targets *prefab.Targets, want *tree.Node) {
	target, ok := c.respelled(d.target.Text, func(text string) bool { return only(targets.Find(text)) == want })
	if !ok {
		var like string
		target, like = targets.Aim(want)
		if like != "" && d.like.Name == "" {
			c.set(d.at, prefab.LikeAttr, like)
		}
	}
	c.set(d.at, d.target.Name, target)
}
