package render

import (
	"encoding/base64"
	"errors"
	"strings"
	"time"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/tmplexec"
)

func standIn(data any) value { return value{Data: data, Origin: srcmap.StandIn} }

// certificate is what the functions that make one return.
type certificate struct{ Cert, Key string }

// pem has as many lines as it takes to break YAML wherever a real one would.
func pem(kind string) string {
	return "-----BEGIN " + kind + "-----\n" + subst.StandIn + "\n-----END " + kind + "-----\n"
}

func filled(pattern string, length int) string {
	return strings.Repeat(pattern, max(length, 0)/len(pattern)+1)[:max(length, 0)]
}

// now is the time in every rendering.
func now() time.Time { return time.Date(2026, time.January, 2, 15, 4, 5, 0, time.UTC) }

// addStandIns replaces the functions that would read the clock, the time zone, the network or randomness, or take long.
func addStandIns(t table) {
	made := certificate{pem("CERTIFICATE"), pem("RSA PRIVATE KEY")}
	word := func(length int) string { return filled(subst.StandIn, length) }
	for name, f := range map[string]any{
		"randAlpha": word, "randAlphaNum": word, "randAscii": word,
		"randNumeric": func(length int) string { return filled("1", length) },
		"randBytes":   func(length int) string { return base64.StdEncoding.EncodeToString([]byte(word(length))) },
		"randInt": func(lowest, above int) (int, error) {
			if above <= lowest {
				return 0, errors.New("the range is empty")
			}
			return lowest, nil
		},
		"shuffle":        func(text string) string { return text },
		"uuidv4":         func() string { return "aaaaaaaa-aaaa-4aaa-aaaa-aaaaaaaaaaaa" },
		"now":            now,
		"ago":            func(any) string { return "0s" },
		"bcrypt":         func(string) string { return "$2a$10$" + word(53) },
		"htpasswd":       func(user, _ string) string { return user + ":$2a$10$" + word(53) },
		"derivePassword": func(_ uint32, _, _, _, _ string) string { return word(14) },
		"encryptAES":     func(_, _ string) string { return word(44) },

		"genCA":                    func(string, int) certificate { return made },
		"genCAWithKey":             func(string, int, string) certificate { return made },
		"genSelfSignedCert":        func(_ string, _, _ []any, _ int) certificate { return made },
		"genSelfSignedCertWithKey": func(_ string, _, _ []any, _ int, _ string) certificate { return made },
		"genSignedCert":            func(_ string, _, _ []any, _ int, _ certificate) certificate { return made },
		"genSignedCertWithKey":     func(_ string, _, _ []any, _ int, _ certificate, _ string) certificate { return made },
	} {
		t[name] = &tmplexec.Function{Go: f, Call: func(m *tmplexec.Machine, args []value) value {
			v := m.Apply(name, f, args)
			v.Origin |= srcmap.StandIn
			return v
		}}
	}
	before(t, "randAlpha randAlphaNum randAscii randNumeric randBytes", func(r *run, args []value) {
		r.machine.Spend(0, clamped(4*float64(count(args[0]))))
	})
	t["genPrivateKey"].Call = hosted(func(r *run, args []value) value {
		kind := args[0].Settle().Data.(string)
		label, known := map[string]string{"": "RSA ", "rsa": "RSA ", "dsa": "DSA ", "ecdsa": "EC ", "ed25519": ""}[kind]
		if !known || kind == "ed25519" && !r.has("key.ed25519") {
			return args[0].Element("Unknown type " + kind)
		}
		return standIn(pem(label + "PRIVATE KEY"))
	})
	t["getHostByName"].Go = func(string) string { return "" } // as in Helm without --enable-dns
	t["buildCustomCert"].Go = func(cert, key string) (certificate, error) {
		decodedCert, certErr := base64.StdEncoding.DecodeString(cert)
		decodedKey, keyErr := base64.StdEncoding.DecodeString(key)
		return certificate{string(decodedCert), string(decodedKey)}, errors.Join(certErr, keyErr)
	}
	addDates(t)
}

// addDates makes every time zone UTC, since another would have to be read from the machine.
func addDates(t table) {
	format := func(layout string, date any) string {
		at := now()
		switch d := date.(type) {
		case time.Time:
			at = d
		case int64:
			at = time.Unix(d, 0)
		case int:
			at = time.Unix(int64(d), 0)
		}
		return at.UTC().Format(layout)
	}
	inZone := func(layout string, date any, _ string) string { return format(layout, date) }
	t["date"].Go, t["dateInZone"].Go, t["date_in_zone"].Go = format, inZone, inZone
	t["htmlDate"].Go = func(date any) string { return format(time.DateOnly, date) }
	t["htmlDateInZone"].Go = func(date any, _ string) string { return format(time.DateOnly, date) }
	parse := func(layout, text string) (time.Time, error) { return time.ParseInLocation(layout, text, time.UTC) }
	t["mustToDate"].Go = parse
	t["toDate"].Go = func(layout, text string) time.Time {
		date, _ := parse(layout, text) // Sprig, too, gives the zero time
		return date
	}
	round := t["durationRound"].Go.(func(any) string)
	t["durationRound"].Go = func(span any) string {
		if since, isTime := span.(time.Time); isTime {
			span = int64(now().Sub(since))
		}
		return round(span)
	}
}
