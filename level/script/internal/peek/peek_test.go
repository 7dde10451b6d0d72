package peek

import (
	"reflect"
	"strings"
	"testing"
)

func TestThisVersionOfGopherLuaHasEveryField(t *testing.T) {
	if err := Err(); err != nil {
		t.Error(err)
	}
}

func TestAMissingOrChangedFieldIsReported(t *testing.T) {
	defer func(before error) { errLayout = before }(errLayout)
	owner := reflect.TypeFor[struct{ Changed string }]()
	for _, name := range []string{"Changed", "Missing"} {
		locate[int](owner, name)
		if err := Err(); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
