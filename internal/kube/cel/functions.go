package cel

import (
	"fmt"
	"net/netip"
	"net/url"
	"reflect"
	"regexp"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"k8s.io/apimachinery/pkg/api/resource"
)

// function is the code of one of Kubernetes' own functions. It is given Go values, and its target comes first.
// It returns nil if the call fails, or is one that it does not cover.
type function func(args []any) any

// implementations returns the code of the functions that the rules of CRDs commonly call, by name.
func implementations() map[string]function {
	return map[string]function{
		"isIP":         unary(func(text string) any { return parseIP(text) != nil }),
		"isCIDR":       unary(func(text string) any { return parseCIDR(text) != nil }),
		"isURL":        unary(func(text string) any { return parseURL(text) != nil }),
		"isQuantity":   unary(isQuantity),
		"cidr":         unary(parseCIDR),
		"url":          unary(parseURL),
		"quantity":     unary(parseQuantity),
		"ip":           either(unary(parseIP), unary(func(p netip.Prefix) any { return p.Addr() })),
		"family":       unary(func(a netip.Addr) any { return map[bool]int{true: 4, false: 6}[a.Is4()] }),
		"isLoopback":   unary(func(a netip.Addr) any { return a.IsLoopback() }),
		"prefixLength": unary(func(p netip.Prefix) any { return p.Bits() }),
		"masked":       unary(func(p netip.Prefix) any { return p.Masked() }),
		"getScheme":    unary(func(u url.URL) any { return u.Scheme }),
		"getHost":      unary(func(u url.URL) any { return u.Host }),
		"getHostname":  unary(func(u url.URL) any { return u.Hostname() }),
		"getPort":      unary(func(u url.URL) any { return u.Port() }),

		"compareTo":     binary(func(a, b resource.Quantity) any { return a.Cmp(b) }),
		"isGreaterThan": binary(func(a, b resource.Quantity) any { return a.Cmp(b) > 0 }),
		"isLessThan":    binary(func(a, b resource.Quantity) any { return a.Cmp(b) < 0 }),
		"find":          binary(find),
	}
}

func unary[A any](f func(A) any) function {
	return func(args []any) any {
		if a, fits := args[0].(A); fits && len(args) == 1 {
			return f(a)
		}
		return nil
	}
}

func binary[A any](f func(a, b A) any) function {
	return func(args []any) any {
		a, firstFits := args[0].(A)
		b, lastFits := args[len(args)-1].(A)
		if firstFits && lastFits && len(args) == 2 {
			return f(a, b)
		}
		return nil
	}
}

func either(first, second function) function {
	return func(args []any) any {
		if result := first(args); result != nil {
			return result
		}
		return second(args)
	}
}

// parseIP refuses a zone and an IPv4 address in IPv6 form, as a server does.
func parseIP(text string) any {
	if a, err := netip.ParseAddr(text); err == nil && a.Zone() == "" && !a.Is4In6() {
		return a
	}
	return nil
}

func parseCIDR(text string) any {
	if p, err := netip.ParsePrefix(text); err == nil && !p.Addr().Is4In6() {
		return p
	}
	return nil
}

// parseURL takes an absolute URL or an absolute path. The second parse tells the fragment from the path.
func parseURL(text string) any {
	if _, err := url.ParseRequestURI(text); err != nil {
		return nil
	}
	if u, err := url.Parse(text); err == nil {
		return *u
	}
	return nil
}

// hasHugeExponent reports whether arithmetic on a quantity could take very long.
func hasHugeExponent(text string) bool {
	at := strings.LastIndexAny(text, "eE")
	return at >= 0 && len(text)-at > len("e-100")
}

func parseQuantity(text string) any {
	if hasHugeExponent(text) {
		return nil
	}
	if q, err := resource.ParseQuantity(text); err == nil {
		return q
	}
	return nil
}

func isQuantity(text string) any {
	if hasHugeExponent(text) && strings.Trim(text, "0123456789.eE+-") == "" {
		return nil
	}
	return parseQuantity(text) != nil
}

func find(text, pattern string) any {
	if compiled, err := regexp.Compile(pattern); err == nil {
		return compiled.FindString(text)
	}
	return nil
}

// bind turns a function into the code of an overload with a result type.
func (f function) bind(result *types.Type) func(...ref.Val) ref.Val {
	return func(values ...ref.Val) ref.Val {
		args := make([]any, len(values))
		for i, v := range values {
			args[i] = v.Value()
		}
		value := f(args)
		switch {
		case value == nil:
			return types.NewErr("the call failed")
		case result.Kind() == types.OpaqueKind || result.Kind() == types.StructKind:
			return opaque{value, result}
		}
		return types.DefaultTypeAdapter.NativeToValue(value)
	}
}

// opaque is an address, a network, a URL or a quantity.
type opaque struct {
	value any
	t     *types.Type
}

func (o opaque) Type() ref.Type { return o.t }
func (o opaque) Value() any     { return o.value }

func (o opaque) ConvertToNative(reflect.Type) (any, error) {
	return nil, fmt.Errorf("a %s has no other form", o.t)
}

func (o opaque) ConvertToType(t ref.Type) ref.Val {
	if t == types.TypeType {
		return o.t
	}
	return types.NewErr("a %s has no other form", o.t)
}

func (o opaque) Equal(other ref.Val) ref.Val {
	switch a := o.value.(type) {
	case resource.Quantity:
		b, fits := other.Value().(resource.Quantity)
		return types.Bool(fits && a.Cmp(b) == 0)
	case url.URL:
		b, fits := other.Value().(url.URL)
		return types.Bool(fits && a.String() == b.String())
	}
	return types.Bool(other.Value() == o.value)
}
