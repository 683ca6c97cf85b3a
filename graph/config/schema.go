package config

import (
	"encoding/json"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/graph/detect"
	"github.com/hyperfixer/hyperfixer/parsers"
)

// valueType is the shape of a field's value.
type valueType int

const (
	boolean valueType = iota
	anyNumber
	positiveNumber
	anyText
	nonEmptyText
	textList
	nonEmptyList
	textMap
	autoOrList
	workspaceOrList
	parserName
	recipeName
	byteSize
	httpURL
	cacheObject
	gateList
)

// schema is the part of JSON Schema that the config needs.
type schema struct {
	Dialect          string             `json:"$schema,omitempty"`
	Title            string             `json:"title,omitempty"`
	Description      string             `json:"description,omitempty"`
	Type             string             `json:"type,omitempty"`
	Enum             []string           `json:"enum,omitempty"`
	AnyOf            []*schema          `json:"anyOf,omitempty"`
	ExclusiveMinimum *int               `json:"exclusiveMinimum,omitempty"`
	Minimum          int                `json:"minimum,omitempty"`
	MinLength        int                `json:"minLength,omitempty"`
	Pattern          string             `json:"pattern,omitempty"`
	MinItems         int                `json:"minItems,omitempty"`
	Items            *schema            `json:"items,omitempty"`
	Required         []string           `json:"required,omitempty"`
	Properties       map[string]*schema `json:"properties,omitempty"`
	Others           json.RawMessage    `json:"additionalProperties,omitempty"`
	// VS Code reads these two, and would otherwise flag what Parse accepts.
	AllowComments       bool `json:"allowComments,omitempty"`
	AllowTrailingCommas bool `json:"allowTrailingCommas,omitempty"`
}

// Schema returns the config's JSON Schema. It describes keys and types; rules
// across fields and gates are checked by Parse alone.
func Schema() ([]byte, error) {
	root := objectSchema(configFields())
	root.Dialect, root.Title = "http://json-schema.org/draft-07/schema#", FileName
	root.AllowComments, root.AllowTrailingCommas = true, true
	return json.MarshalIndent(root, "", "  ")
}

func objectSchema[T any](fields []field[T]) *schema {
	object := &schema{Type: "object", Properties: map[string]*schema{}, Others: json.RawMessage("false")}
	for _, f := range fields {
		property := f.value.schema()
		property.Description, object.Properties[f.key] = f.description, property
		if f.required {
			object.Required = append(object.Required, f.key)
		}
	}
	return object
}

func (t valueType) schema() *schema {
	switch t {
	case boolean:
		return &schema{Type: "boolean"}
	case anyNumber:
		return &schema{Type: "number"}
	case positiveNumber:
		return &schema{Type: "number", ExclusiveMinimum: new(0)}
	case anyText:
		return &schema{Type: "string"}
	case nonEmptyText:
		return &schema{Type: "string", MinLength: 1}
	case textList:
		return &schema{Type: "array", Items: anyText.schema()}
	case nonEmptyList:
		return &schema{Type: "array", Items: anyText.schema(), MinItems: 1}
	case textMap:
		return &schema{Type: "object", Others: json.RawMessage(`{"type": "string"}`)}
	case autoOrList:
		return &schema{AnyOf: []*schema{{Enum: []string{graph.Auto}}, textList.schema()}}
	case workspaceOrList:
		return &schema{AnyOf: []*schema{{Enum: workspaceWords()}, nonEmptyList.schema()}}
	case parserName:
		return &schema{Enum: parsers.Names()}
	case recipeName:
		return &schema{Enum: detect.Recipes()}
	case httpURL:
		return &schema{Type: "string", Pattern: `^https?://[^@?#]+$`}
	case byteSize:
		return &schema{AnyOf: []*schema{{Type: "number", Minimum: 1}, nonEmptyText.schema()}}
	case cacheObject:
		return objectSchema(cacheFields())
	default:
		return &schema{Type: "array", Items: objectSchema(gateFields())}
	}
}
