package matrix

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	termPattern    = regexp.MustCompile(`^(>=|<=|!=|==|~>|[<>=~^]?)\s*([^\s,<>=!~^]+)[\s,]*`)
	hyphenRange    = regexp.MustCompile(`^(\S+)\s+-\s+(\S+)$`)
	partialPattern = regexp.MustCompile(`^[vV]?(\d{1,9})(?:\.(\d{1,9}))?((?:\.[xX*]){0,2})$`)
)

// ParseSet reads a range such as ">=0.3.7 <0.4.0 || 1.x". Terms that stand together must all hold.
//
//	1.2.3, =1.2.3, 1.2    that version; 1.2 is 1.2.0
//	1.2.x, 1.x            the series, with its pre-releases
//	>= > < <= !=          comparisons; <=1.2, >1.2 and !=1.2 take 1.2 as the whole series
//	~1.2.3, ^1.2.3        from there to the next minor; to the next major, or minor below 1.0
//	1.2 - 1.4             >=1.2 <=1.4
//	*, none               every version, and no version
//
// The result may be empty, as for ">=2.0 <1.0".
func ParseSet(text string) (Set, error) {
	if strings.TrimSpace(text) == "" {
		return Set{}, errors.New("the version is empty")
	}
	var set Set
	for alternative := range strings.SplitSeq(text, "||") {
		matched, err := parseTerms(strings.TrimSpace(alternative))
		if err != nil {
			return Set{}, fmt.Errorf("%q is neither a version such as v1.2.3 nor a range such as \">=1.2 <1.4\" or 1.2.x", text)
		}
		set = set.Union(matched)
	}
	return set, nil
}

var errTerm = errors.New("unreadable term")

func parseTerms(text string) (Set, error) {
	switch text {
	case "":
		return Set{}, errTerm
	case "none":
		return Set{}, nil
	}
	if strings.Contains(text, "-") {
		text = hyphenRange.ReplaceAllString(text, ">=$1 <=$2")
	}
	set := All()
	for text != "" {
		term := termPattern.FindStringSubmatch(text)
		if term == nil {
			return Set{}, errTerm
		}
		matched, err := parseTerm(term[1], term[2])
		if err != nil {
			return Set{}, err
		}
		set, text = set.Intersect(matched), text[len(term[0]):]
	}
	return set, nil
}

// operand is what follows an operator: one version, or a series.
type operand struct {
	from, until Version
	numbers     int // how many of the three were written
	wildcard    bool
}

func parseOperand(text string) (operand, error) {
	if parts := partialPattern.FindStringSubmatch(text); parts != nil {
		o := operand{from: Version{major: number(parts[1]), minor: number(parts[2])}, numbers: 2, wildcard: parts[3] != ""}
		if o.until = nextMinor(o.from); parts[2] == "" {
			o.numbers, o.until = 1, nextMajor(o.from)
		}
		if o.wildcard {
			o.from.pre = lowestPre
		}
		return o, nil
	}
	v, err := parseBound(text)
	if v.pre == "" && strings.HasSuffix(text, "-"+lowestPre) && strings.Count(text, "-") == 1 {
		v.pre = lowestPre
	}
	return operand{from: v, until: v.next(), numbers: 3}, err
}

// parseBound is ParseVersion, but refuses 1.6-1.11, which would count as a vendor's build of 1.6 alone.
func parseBound(text string) (Version, error) {
	v, err := ParseVersion(text)
	_, suffix, _ := strings.Cut(text, "-")
	if upper, notOne := ParseVersion(suffix); err == nil && notOne == nil && upper.Compare(v) > 0 {
		return Version{}, errTerm
	}
	return v, err
}

func nextMinor(v Version) Version { return Version{major: v.major, minor: v.minor + 1, pre: lowestPre} }
func nextMajor(v Version) Version { return Version{major: v.major + 1, pre: lowestPre} }

func parseTerm(operator, text string) (Set, error) {
	if operator == "" && (text == "*" || text == "x") {
		return All(), nil
	}
	o, err := parseOperand(text)
	if err != nil {
		return Set{}, err
	}
	switch operator {
	case ">=":
		return between(o.from, top), nil
	case ">":
		return between(o.until, top), nil
	case "<":
		return between(bottom, o.from), nil
	case "<=":
		return between(bottom, o.until), nil
	case "!=":
		return between(o.from, o.until).Complement(), nil
	case "~", "~>", "^":
		if o.numbers == 1 || operator == "^" && o.from.major > 0 {
			return between(o.from, nextMajor(o.from)), nil
		}
		return between(o.from, nextMinor(o.from)), nil
	}
	switch {
	case o.wildcard:
		return between(o.from, o.until), nil
	case o.numbers == 1: // a bare number may as well be a commit hash
		return Set{}, errTerm
	}
	return Exactly(o.from), nil
}
