package valuesschema

import (
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// formatShapes holds what both validators accept.
var formatShapes = sync.OnceValue(func() map[string]*regexp.Regexp {
	const host = `[a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?(\.[a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?){0,2}`
	return map[string]*regexp.Regexp{
		"hostname": regexp.MustCompile(`^` + host + `$`),
		"email":    regexp.MustCompile(`^[\w+-]{1,30}(\.[\w+-]{1,30})?@` + host + `$`),
		"uuid":     regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`),
	}
})

// fitsFormat says whether a string has a format. The validators differ at the edges of each, and there isSure is false.
func fitsFormat(format, text string) (fits, isSure bool) {
	if shape := formatShapes()[format]; shape != nil && shape.MatchString(text) {
		return true, true
	}
	switch format {
	case "hostname":
		return false, text == "" || strings.ContainsAny(text, " _/:@*")
	case "email":
		return false, !strings.Contains(text, "@")
	case "uuid":
		return false, len(text) != 36
	case "ipv4":
		address, _ := netip.ParseAddr(text) // the zero address is no IPv4 one
		return address.Is4(), address.Is4() || strings.Count(text, ".") != 3 || strings.ContainsAny(text, "/ ")
	case "ipv6":
		address, err := netip.ParseAddr(text)
		return address.Is6(), err == nil && address.Zone() == "" || !strings.Contains(text, ":") || strings.ContainsAny(text, "/ ")
	case "uri", "iri":
		parsed, err := url.Parse(text)
		fits = err == nil && parsed.IsAbs()
		return fits, !strings.ContainsAny(text, `\[`) && (!fits || strings.Count(parsed.Host, ":") < 2)
	case "date", "date-time":
		_, err := time.Parse(map[string]string{"date": time.DateOnly, "date-time": time.RFC3339}[format], text)
		return err == nil, err == nil && !strings.Contains(text, ",") || !strings.ContainsAny(text, "-:")
	case "regex":
		_, err := regexp.Compile(text)
		return err == nil, true
	}
	// A name that neither validator knows means nothing.
	return true, !slices.Contains([]string{
		"time", "duration", "period", "semver", "idn-email", "uri-reference", "iri-reference", "uri-template", "json-pointer", "relative-json-pointer",
	}, format)
}

// checkFormat applies format, which from draft 2019-09 on is only a remark.
func (c *check) checkFormat(text string) {
	format, _ := c.keyword("format").(string)
	if format == "" || c.has(draft2019) {
		return
	}
	switch fits, isSure := fitsFormat(format, text); {
	case !isSure:
		c.passOver("format")
	case !fits:
		c.refuse("format", "does not have the format "+format)
	}
}
