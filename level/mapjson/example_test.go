package mapjson_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/propbag/propbag/level"
	_ "github.com/propbag/propbag/level/mapjson"
)

func Example() {
	const file = `[{"class_id": "MapObject", "parameters_data": {"position": {"children": {"x": {"value": 3}}}}}]`
	lvl, err := level.Read("map.json", strings.NewReader(file), level.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(lvl.Get("/level/MapObject.position.x"))
	// Output: 3 <nil>
}
