package validation

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	netutils "k8s.io/utils/net"
)

// format is a rule for a text. Its check returns what is wrong, as a predicate of the text, or "".
type format struct {
	check func(string) string
	fix   string
}

const tooLong = "is longer than %d characters"

// Excess returns by how many characters a value is too long, or 0 if that is not its fault.
func (f Fault) Excess() int {
	var longest int
	if _, err := fmt.Sscanf(f.Problem, tooLong, &longest); err != nil {
		return 0
	}
	return len(f.Node.Value) - longest
}

// validated makes a format of one of apimachinery's validators, whose own messages quote long patterns.
func validated(validator func(string) []string, longest int, what, fix string) format {
	return format{fix: fix, check: func(text string) string {
		switch {
		case len(validator(text)) == 0:
			return ""
		case len(text) > longest:
			return fmt.Sprintf(tooLong, longest)
		}
		return "is not " + what
	}}
}

func matching(isValid func(string) bool, problem, fix string) format {
	return format{fix: fix, check: func(text string) string {
		if isValid(text) {
			return ""
		}
		return problem
	}}
}

func atMost(longest int, why string) format {
	return matching(func(text string) bool { return len(text) <= longest }, fmt.Sprintf(tooLong, longest)+why, "shorten it")
}

var (
	dnsLabel = validated(validation.IsDNS1123Label, validation.DNS1123LabelMaxLength, "a DNS label",
		"use up to 63 lower-case letters, digits and dashes, with no dash at either end")
	dnsLabelFromLetter = validated(validation.IsDNS1035Label, validation.DNS1035LabelMaxLength, "a DNS label that starts with a letter",
		"use up to 63 lower-case letters, digits and dashes, with a letter first and no dash last")
	dnsName = validated(validation.IsDNS1123Subdomain, validation.DNS1123SubdomainMaxLength, "a DNS name",
		"use lower-case letters, digits, dashes and dots, with a letter or digit at each end")
	portName = validated(validation.IsValidPortName, 15, "a port name",
		"use up to 15 lower-case letters, digits and single dashes, with at least one letter; write a number without quotes")
	labelKey = validated(validation.IsQualifiedName, validation.DNS1123SubdomainMaxLength+1+validation.LabelValueMaxLength, "a valid key",
		"use up to 63 letters, digits, dashes, underscores and dots, after an optional prefix such as example.com/")
	labelValue = validated(validation.IsValidLabelValue, validation.LabelValueMaxLength, "a valid label value",
		"use up to 63 letters, digits, dashes, underscores and dots, with a letter or digit at each end")
	dataKey = validated(validation.IsConfigMapKey, validation.DNS1123SubdomainMaxLength, "a valid key",
		"use letters, digits, dashes, underscores and dots")
	strictEnvName = validated(validation.IsEnvVarName, 1<<20, "a valid name for a variable",
		"use letters, digits, dashes, underscores and dots, with no digit first")
	relaxedEnvName = validated(validation.IsRelaxedEnvVarName, 1<<20, "a valid name for a variable", "use printable ASCII other than =")
	headerName     = validated(validation.IsHTTPHeaderName, 1<<20, "a valid header name", "use letters, digits and dashes")

	annotationKey = format{func(text string) string { return labelKey.check(strings.ToLower(text)) }, labelKey.fix}
	pathSegment   = matching(func(text string) bool { return text != "." && text != ".." && !strings.ContainsAny(text, "/%") },
		"cannot be part of a URL's path", "leave out / and %")
	ipAddress = matching(func(text string) bool { return netutils.ParseIPSloppy(text) != nil }, "is not an IP address", "write one such as 10.0.0.1")
	cidr      = matching(func(text string) bool {
		_, _, err := netutils.ParseCIDRSloppy(text)
		return err == nil
	}, "is not a CIDR range", "write one such as 10.0.0.0/16")
	noBacksteps = matching(func(text string) bool { return !slices.Contains(strings.Split(text, "/"), "..") },
		"has .. in it", "write the path without ..")
	relativePath = matching(func(text string) bool { return !path.IsAbs(text) && noBacksteps.check(text) == "" },
		"is not a relative path without ..", "write a path that stays below its folder")
	absolutePath = matching(path.IsAbs, "does not start with /", "write an absolute path")
)
