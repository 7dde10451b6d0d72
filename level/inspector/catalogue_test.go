package inspector_test

import "testing"

func TestAReferenceOffersItsCataloguesNames(t *testing.T) {
	g := start(t, setup{level: "shop.xml", files: map[string]string{
		"classes.xml": `<classes><class name="ware"/><class name="chest"><property name="key" type="ref" in="items.xml"/></class></classes>`,
		"items.xml":   `<level><ware name="sword"/><ware name="iron"/></level>`,
		"shop.xml":    `<level><chest name="c" key="sword"/></level>`,
	}})
	equal(t, "the choices", g.call("get", `{"object":"c","property":"key"}`).at("choices"), `["","sword","iron"]`)
	g.call("set", `{"object":"c","property":"key","value":"iron"}`)
	g.await("c.key", "iron")
}
