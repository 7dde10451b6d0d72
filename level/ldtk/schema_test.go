package ldtk_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
)

// schema is the part of JSON Schema that LDtk's own uses.
type schema struct {
	Ref                  string `json:"$ref"`
	Type                 []string
	Enum                 []any
	OneOf                []*schema
	Items                *schema
	Required             []string
	Properties           map[string]*schema
	AdditionalProperties *bool
}

// schemas has each by the last part of its $ref.
type schemas map[string]*schema

func readSchemas(text []byte) schemas {
	var file struct {
		LdtkJSONRoot *schema
		OtherTypes   schemas
	}
	must(0, json.Unmarshal(text, &file))
	file.OtherTypes["project"] = file.LdtkJSONRoot
	return file.OtherTypes
}

// faults returns the sorts of error that a file has, without the indexes in their places.
func (all schemas) faults(name, text string) map[string]bool {
	var value map[string]any
	must(0, json.Unmarshal([]byte(text), &value))
	root := all["project"]
	if strings.HasSuffix(name, ".ldtkl") {
		root = all["Level"]
	}
	found := map[string]bool{}
	all.validate(root, value, "", found)
	return found
}

func typesOf(value any) []string {
	switch v := value.(type) {
	case bool:
		return []string{"boolean"}
	case string:
		return []string{"string"}
	case []any:
		return []string{"array"}
	case map[string]any:
		return []string{"object"}
	case float64:
		if v == math.Trunc(v) {
			return []string{"number", "integer"}
		}
		return []string{"number"}
	}
	return []string{"null"}
}

func (all schemas) validate(s *schema, value any, at string, found map[string]bool) {
	if s.Ref != "" {
		s = all[s.Ref[strings.LastIndex(s.Ref, "/")+1:]]
	}
	if s.Type != nil && !slices.ContainsFunc(typesOf(value), func(name string) bool { return slices.Contains(s.Type, name) }) {
		found[fmt.Sprint(at, " is no ", s.Type)] = true
	}
	if s.Enum != nil && !slices.Contains(s.Enum, value) {
		found[fmt.Sprint(at, " is not in ", s.Enum)] = true
	}
	fits := func(choice *schema) bool {
		own := map[string]bool{}
		all.validate(choice, value, at, own)
		return len(own) == 0
	}
	if s.OneOf != nil && !slices.ContainsFunc(s.OneOf, fits) {
		found[at+" fits no choice"] = true
	}
	if items, isList := value.([]any); isList && s.Items != nil {
		for _, item := range items {
			all.validate(s.Items, item, at, found)
		}
	}
	if object, isObject := value.(map[string]any); isObject {
		all.validateObject(s, object, at, found)
	}
}

func (all schemas) validateObject(s *schema, object map[string]any, at string, found map[string]bool) {
	for _, key := range s.Required {
		if _, has := object[key]; !has {
			found[at+" lacks "+key] = true
		}
	}
	for key, member := range object {
		if own := s.Properties[key]; own != nil {
			all.validate(own, member, at+"/"+key, found)
		} else if s.AdditionalProperties != nil && !*s.AdditionalProperties {
			found[at+" has "+key] = true
		}
	}
}
