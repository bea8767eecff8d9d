package crds

import (
	"fmt"
	"math"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/text/phrase"
)

// keyword returns the value of a schema's keyword, or nil if it is absent or made up.
func (v *validator) keyword(s *Schema, name string) *yamldoc.Node {
	n := s.Node.Get(name)
	if !isSet(n) || HoldsDummy(v.schemaSource, n) {
		return nil
	}
	return n
}

func (v *validator) scalar(s *Schema, n *yamldoc.Node, path *Path) {
	if number, is := n.Float(); is {
		v.number(s, n, path, number)
	}
	if n.Type() != yamldoc.String {
		return
	}
	v.size(s, n, path, utf8.RuneCountInString(n.Value), "Length", "character")
	// No text matches a pattern that starts with ${, so that is a placeholder which some tool will replace.
	if pattern := v.keyword(s, "pattern"); pattern != nil && !strings.HasPrefix(pattern.Value, "${") {
		if compiled := compilePattern(pattern.Value); compiled != nil && !compiled.MatchString(n.Value) {
			v.report(BadValue, n, path, "does not match the pattern "+v.schemaSource.Show(pattern), "write a value that matches the pattern")
		}
	}
	format := v.keyword(s, "format").Text()
	if mayBe := formats[strings.ReplaceAll(format, "-", "")]; mayBe != nil && !mayBe(n.Value) {
		v.report(BadValue, n, path, "does not have the format "+v.schemaSource.Show(s.Node.Get("format")), "write a value of that format")
	}
}

// patterns holds each pattern that a value was matched with. A schema repeats a few of them many times.
var patterns sync.Map

// compilePattern returns nil for an invalid pattern, which Check reports.
func compilePattern(pattern string) *regexp.Regexp {
	known, found := patterns.Load(pattern)
	if !found {
		known, _ = regexp.Compile(pattern)
		patterns.Store(pattern, known)
	}
	return known.(*regexp.Regexp)
}

func (v *validator) number(s *Schema, n *yamldoc.Node, path *Path, number float64) {
	bound := func(keyword, exclusive, beyond string, sign float64) {
		written := v.keyword(s, keyword)
		limit, found := written.Float()
		switch {
		case !found:
		case sign*number > sign*limit:
			v.report(BadValue, n, path, fmt.Sprintf("is %s the %s of %s", beyond, keyword, v.schemaSource.Show(written)), "write a number within the bounds")
		case number == limit && s.Node.Get(exclusive).IsTrue():
			v.report(BadValue, n, path, fmt.Sprintf("is at the exclusive %s of %s", keyword, v.schemaSource.Show(written)), "write a number within the bounds")
		}
	}
	bound("minimum", "exclusiveMinimum", "below", -1)
	bound("maximum", "exclusiveMaximum", "above", 1)
	// Fractions are left alone, since the server allows for rounding in its own way.
	written := v.keyword(s, "multipleOf")
	if factor, found := written.Int(); found && factor > 0 && n.Type() == yamldoc.Integer && math.Mod(number, float64(factor)) != 0 {
		v.report(BadValue, n, path, "is not a multiple of "+v.schemaSource.Show(written), "write such a multiple")
	}
}

// size checks the keywords minSUFFIX and maxSUFFIX. It does not print the size, which says something about the value.
func (v *validator) size(s *Schema, n *yamldoc.Node, path *Path, size int, suffix, unit string) {
	if least, found := v.keyword(s, "min"+suffix).Int(); found && int64(size) < least {
		v.report(BadValue, n, path, "needs at least "+counted(least, unit), "add to it, or leave the field out")
	}
	if most, found := v.keyword(s, "max"+suffix).Int(); found && int64(size) > most {
		v.report(BadValue, n, path, "has more than "+counted(most, unit), "shorten it")
	}
}

func counted(count int64, unit string) string {
	if count == 1 {
		return "1 " + unit
	}
	return fmt.Sprintf("%d %ss", count, unit)
}

func (v *validator) enum(s *Schema, n *yamldoc.Node, path *Path) {
	allowed := v.keyword(s, "enum").Items()
	if len(allowed) == 0 || n.Kind != yamldoc.Scalar {
		return
	}
	value := canonical(n)
	if slices.ContainsFunc(allowed, func(candidate *yamldoc.Node) bool { return canonical(candidate) == value }) {
		return
	}
	var names []string
	for _, candidate := range allowed {
		names = append(names, fmt.Sprintf("%q", v.schemaSource.Show(candidate)))
	}
	v.report(BadValue, n, path, "is not one of the allowed values, which are "+phrase.List(names, len(names)), "write one of the allowed values")
}

// formats holds a test for the common formats. Each accepts all that a server does, and may accept a little more.
var formats = map[string]func(string) bool{
	"byte": func(text string) bool {
		return madeOf(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789+/=\r\n")
	},
	"cidr": func(text string) bool {
		address, bits, _ := strings.Cut(text, "/")
		return bits != "" && madeOf(bits, digits) && (mayBeIPv4(address) || mayBeIPv6(address))
	},
	"date": isDate,
	"datetime": func(text string) bool {
		date, clock, _ := strings.Cut(strings.ToLower(text), "t")
		return isDate(date) && len(clock) >= len("15:04:05z")
	},
	"ipv4": func(text string) bool { return mayBeIPv4(text) || mayBeIPv6(text) && strings.Contains(text, ".") },
	"ipv6": mayBeIPv6,
	"mac": func(text string) bool {
		_, err := net.ParseMAC(text)
		return err == nil
	},
	"uri": func(text string) bool {
		_, err := url.ParseRequestURI(text)
		return err == nil || strings.Contains(text, "://")
	},
	"uuid": func(text string) bool {
		bare := strings.ReplaceAll(text, "-", "")
		return len(bare) == 32 && madeOf(bare, hexDigits)
	},
}

const (
	digits    = "0123456789"
	hexDigits = digits + "abcdefABCDEF"
)

func madeOf(text, characters string) bool { return strings.Trim(text, characters) == "" }

func isDate(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

// mayBeIPv4 allows leading zeros, as servers do.
func mayBeIPv4(text string) bool {
	parts := strings.Split(text, ".")
	return len(parts) == 4 && !slices.ContainsFunc(parts, func(part string) bool {
		_, err := strconv.ParseUint(part, 10, 8)
		return err != nil
	})
}

func mayBeIPv6(text string) bool {
	return strings.Count(text, ":") >= 2 && madeOf(text, hexDigits+":.")
}
