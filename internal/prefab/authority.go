package prefab

import (
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Authority returns who may change a slot, or 0 if it isn't replicated. Name and template are
// the server's. So is a parameter that sets anything replicated, unless all that it sets is a client's.
func Authority(n *tree.Node, slot store.Slot) classdef.Flags {
	if slot <= store.TemplateSlot {
		return classdef.ServerAuthority
	}
	t := n.Rec.Table()
	if declared := t.Flags(slot) & (classdef.ServerAuthority | classdef.ClientAuthority); declared != 0 {
		return declared
	}
	return parameterAuthority(n, t.Name(slot))
}

// parameterAuthority is [Authority] for a name that only a parameter could make replicated.
func parameterAuthority(instance *tree.Node, name string) classdef.Flags {
	if !instance.Is(store.Instance) || !instance.Rec.Table().AdmitsAny() {
		return 0
	}
	anyReplicated, allClients := false, true
	for n, s := range SettersIn(instance) {
		if names.Alike(s.Parameter, name) {
			owner := Authority(n, s.Slot)
			anyReplicated = anyReplicated || owner != 0
			allClients = allClients && owner == classdef.ClientAuthority
		}
	}
	switch {
	case !anyReplicated:
		return 0
	case allClients:
		return classdef.ClientAuthority
	}
	return classdef.ServerAuthority
}
