package yamldoc

import (
	"regexp"
	"strconv"
	"strings"
)

// Type is a JSON type, named as in an OpenAPI schema.
type Type string

// The types.
const (
	Null    Type = "null"
	Boolean Type = "boolean"
	Integer Type = "integer"
	Number  Type = "number"
	String  Type = "string"
	Object  Type = "object"
	Array   Type = "array"
)

var taggedTypes = map[string]Type{"!!null": Null, "!!bool": Boolean, "!!int": Integer, "!!float": Number}

// Type returns what Kubernetes makes of the node. It reads YAML 1.1, where yes, on and n are booleans,
// and leaves dates as strings.
func (n *Node) Type() Type {
	switch {
	case n == nil || n.isNull():
		return Null
	case n.Kind == Mapping:
		return Object
	case n.Kind == Sequence:
		return Array
	case n.Tag() != "" && taggedTypes[n.Tag()] != "":
		return taggedTypes[n.Tag()]
	case n.Tag() != "" || n.Style != Plain:
		return String
	}
	if _, ok := booleanWord(n.Value); ok {
		return Boolean
	}
	return numberType(n.Value)
}

// Bool returns the value of a boolean; ok is false for any other type.
func (n *Node) Bool() (value, ok bool) {
	if n.Type() != Boolean {
		return false, false
	}
	return booleanWord(n.Value)
}

// IsTrue reports whether the node is the boolean true.
func (n *Node) IsTrue() bool {
	value, _ := n.Bool()
	return value
}

// Int returns the value of an integer; ok is false for any other type.
func (n *Node) Int() (value int64, ok bool) {
	if n.Type() != Integer {
		return 0, false
	}
	value, err := strconv.ParseInt(strings.ReplaceAll(n.Value, "_", ""), 0, 64)
	return value, err == nil
}

// Float returns the value of a number, whole or not; ok is false for any other type.
func (n *Node) Float() (value float64, ok bool) {
	if whole, is := n.Int(); is {
		return float64(whole), true
	}
	if t := n.Type(); t != Number && t != Integer {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(n.Value, "_", ""), 64)
	return value, err == nil
}

func (n *Node) isNull() bool {
	switch n.Value {
	case "", "~", "null", "Null", "NULL":
		return n.Kind == Scalar && n.Style == Plain && n.Tag() == ""
	}
	return false
}

func booleanWord(text string) (value, ok bool) {
	switch text {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON":
		return true, true
	case "false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}

var (
	decimal   = regexp.MustCompile(`^[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?$`)
	nonFinite = regexp.MustCompile(`^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
)

func numberType(text string) Type {
	if strings.IndexByte("+-.0123456789", text[0]) < 0 {
		return String
	}
	digits := strings.ReplaceAll(text, "_", "")
	if _, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return Integer
	}
	if _, err := strconv.ParseUint(digits, 0, 64); err == nil {
		return Integer
	}
	if _, err := strconv.ParseFloat(digits, 64); err == nil && decimal.MatchString(digits) || nonFinite.MatchString(text) {
		return Number
	}
	return String
}
