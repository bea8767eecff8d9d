// Package fieldtype says what the API server accepts in each field of an object: for built-in kinds
// from package schema, and for others from the schema of a CRD.
package fieldtype

import (
	"encoding/base64"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Type is the type of a field. Children are looked up when they are asked for, so a large schema costs
// only as much as the objects that are checked against it.
type Type interface {
	Shape() Shape
	// Child returns the type of an object's entry, or of an array's items, for which key is ignored.
	// It is nil for a field that is not known.
	Child(key string) Type
}

// Shape is what a field takes, in words that fit a message.
type Shape string

// The shapes.
const (
	Any         Shape = "anything"
	String      Shape = "a string"
	Boolean     Shape = "a boolean"
	Integer     Shape = "an integer"
	Integer32   Shape = "a 32-bit integer"
	Number      Shape = "a number"
	IntOrString Shape = "an integer or a string"
	Quantity    Shape = "a quantity such as 250m or 1Gi"
	Bytes       Shape = "base64 text"
	Object      Shape = "a mapping"
	Array       Shape = "a list"
)

var shapes = map[yamldoc.Type]Shape{
	yamldoc.String: String, yamldoc.Boolean: Boolean, yamldoc.Integer: Integer,
	yamldoc.Number: Number, yamldoc.Object: Object, yamldoc.Array: Array,
}

// ShapeOf returns what Kubernetes reads a node as. Null is Any.
func ShapeOf(n *yamldoc.Node) Shape { return shapeNamed(n.Type()) }

func shapeNamed(name yamldoc.Type) Shape {
	if shape, known := shapes[name]; known {
		return shape
	}
	return Any
}

// TakesStrings reports whether a field of this shape accepts at least some strings.
func (s Shape) TakesStrings() bool {
	return s == Any || s == String || s == IntOrString || s == Quantity || s == Bytes
}

var quantity = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*[-+]?\d*\.?\d*([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d+)?\s*$`)
})

// Accepts reports whether a node fits, without regard to its children. Null fits everywhere: it leaves a field unset.
func (s Shape) Accepts(n *yamldoc.Node) bool {
	found := ShapeOf(n)
	if s == Any || found == Any || found == s {
		return true
	}
	switch s {
	case Integer:
		return isWhole(n, math.MaxInt64)
	case Integer32:
		return isWhole(n, math.MaxInt32)
	case Number:
		return found == Integer
	case IntOrString:
		return found == String || isWhole(n, math.MaxInt64)
	case Quantity:
		return found == Integer || found == Number || found == String && n.Value != "" && quantity().MatchString(n.Value)
	case Bytes:
		_, err := base64.StdEncoding.DecodeString(n.Value)
		return found == String && (err == nil || n.Tag() == "!!binary")
	default:
		return false
	}
}

// isWhole also accepts 1.0 and 1e3, which become integers when YAML is converted to JSON.
func isWhole(n *yamldoc.Node, most float64) bool {
	whole, ok := n.Int()
	value := float64(whole)
	if !ok && n.Type() == yamldoc.Number {
		var err error
		value, err = strconv.ParseFloat(strings.ReplaceAll(n.Value, "_", ""), 64)
		ok = err == nil
	}
	return ok && value == math.Trunc(value) && -most-1 <= value && value <= most
}
