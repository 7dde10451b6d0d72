// Package copied holds the two mistakes that go vet must catch.
package copied

import "github.com/propbag/propbag/bag"

type crate struct{ bag.Bag }

func copyBag(to, from *bag.Bag) { *to = *from }

func copyCrate(to, from *crate) { *to = *from }
