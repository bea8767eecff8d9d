package content

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/embedded"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

var embeddedInvalid = &rule.Rule{
	ID:      "embedded-invalid",
	Summary: "JSON or YAML in a ConfigMap or Secret that does not parse",
	Breaks: "To the client and the API server the inner document is only a string, so the install succeeds. " +
		"The program that reads it fails later: a trailing comma in a CNI configuration leaves every node without a network. " +
		"A password that is pasted in unquoted breaks it only for the users whose value holds punctuation.",
	Fix: "Correct the marked line. Put a variable in quotes, or ask for the whole file in base64.",
	Limitations: "It goes by the key's extension and else by how the text starts, and reports the first fault in each value. " +
		"Placeholders such as `__CNI_MTU__` and variables without a value may stand for anything. " +
		"It does not know which parser will read the text, so comments in JSON, text that only resembles the language, and what a chart renders for its own program give warnings. " +
		"It does not see a supplied value that changes the document and leaves it valid.",
	Evidence: "https://github.com/projectcalico/cni-plugin/issues/903",
	Check:    checkEmbedded,
}

// dataFields says, by kind, which fields hold files, and whether those are in base64.
var dataFields = map[string][]struct {
	name    string
	encoded bool
}{
	"ConfigMap": {{"data", false}, {"binaryData", true}},
	"Secret":    {{"stringData", false}, {"data", true}},
}

func checkEmbedded(p *rule.Pass) {
	type content struct {
		key, value string
		encoded    bool
	}
	sound := map[content]bool{} // the flavors of a template repeat the same large values
	for o := range p.Set.Objects() {
		for _, e := range entriesOf(o) {
			id := content{e.key.Value, e.value.Value, e.encoded}
			if sound[id] {
				continue
			}
			check := e.checkText
			if e.encoded {
				check = e.checkEncoded
			}
			switch finding, err := check(); {
			case err != nil:
				p.NotChecked(e.File.Path, "the document in "+e.Show(e.key), err.Error())
			case finding != nil:
				p.Report(*finding)
			default:
				sound[id] = true
			}
		}
	}
}

// entry is one key of a ConfigMap or Secret.
type entry struct {
	*artifact.Document

	key, value *yamldoc.Node
	encoded    bool
}

// entriesOf returns the entries that hold a string. A value with aliases comes once, under its first key.
func entriesOf(o *artifact.Object) []entry {
	if o.APIVersion != "v1" {
		return nil
	}
	var entries []entry
	seen := map[*yamldoc.Node]bool{}
	for _, field := range dataFields[o.Kind] {
		for key, value := range effectiveEntries(o.Document, o.Node.Get(field.name)) {
			if value.Type() == yamldoc.String && !seen[value] {
				entries, seen[value] = append(entries, entry{o.Document, key, value, field.encoded}), true
			}
		}
	}
	return entries
}

func (e entry) checkText() (*rule.Finding, error) {
	parts := e.parts()
	format, found := embedded.Detect(e.key.Value, withoutSupplied(e.value.Value, parts))
	if !found {
		return nil, nil
	}
	fault, err := format.Check(e.text(parts, nil))
	if fault == nil {
		return nil, err
	}
	supplied := slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return p.span.Origin&srcmap.StandIn != 0 })
	if len(supplied) > 0 {
		// An error that remains without the supplied values is in the author's own text.
		own, err := format.Check(e.text(parts, func(part) bool { return true }))
		if err != nil {
			return nil, err
		}
		if own == nil {
			return e.blame(format, e.culprit(format, parts, supplied, fault)), nil
		}
		fault = own
	}
	at := e.OffsetIn(e.value, fault.Index)
	return e.finding(format, fault, e.AtText(at, min(at+1, len(e.Text))), ""), nil
}

// culprit returns the supplied value that causes the parse error: one without which parsing gets further,
// or else the last one before the error.
func (e entry) culprit(format embedded.Format, parts, supplied []part, fault *embedded.Fault) srcmap.Span {
	const mostTried = 8
	last := 0
	for last+1 < len(supplied) && supplied[last+1].Start <= fault.Index {
		last++
	}
	for _, suspect := range slices.Backward(supplied[max(0, last+1-mostTried) : last+1]) {
		if rest, _ := format.Check(e.text(parts, func(p part) bool { return p == suspect })); rest == nil || rest.Index > fault.Index {
			return suspect.span
		}
	}
	return supplied[last].span
}

func (e entry) checkEncoded() (*rule.Finding, error) {
	data, err := base64.StdEncoding.DecodeString(e.value.Value)
	if err != nil || !utf8.Valid(data) || e.HasDummyValue(e.value) {
		return nil, nil //nolint:nilerr // field-type reports what is not base64
	}
	text, supplied := string(data), spansOf(e.Document, e.value, srcmap.Supplied)
	format, found := embedded.Detect(e.key.Value, text)
	if !found || len(supplied) > 0 && format.Evidence != embedded.ByKey {
		return nil, nil
	}
	fault, err := format.Check(embedded.Text{Value: text})
	switch {
	case fault == nil:
		return nil, err
	case len(supplied) > 0:
		return e.blame(format, supplied[0]), nil
	}
	where := fmt.Sprintf(", at line %d once it is decoded", 1+strings.Count(text[:fault.Index], "\n"))
	return e.finding(format, fault, e.At(e.value), where), nil
}

const readLater = "The object is applied without complaint, and the program that reads the value fails."

func (e entry) finding(format embedded.Format, fault *embedded.Fault, at artifact.Location, where string) *rule.Finding {
	return &rule.Finding{
		At: at, Possible: fault.Doubtful || e.Files != nil, Detail: readLater, Fix: fmt.Sprintf("correct the %s", format.Language),
		Message: fmt.Sprintf("invalid %s in %s%s: %s", format.Language, e.Show(e.key), where, fault.Message),
	}
}

// blame reports a parse error that a supplied value causes. It omits the parser's message, which could quote the value.
func (e entry) blame(format embedded.Format, supplied srcmap.Span) *rule.Finding {
	return &rule.Finding{
		At: e.AtSpan(supplied), Detail: readLater, Fix: "quote the placeholder, or change or escape the value",
		Message: fmt.Sprintf("the value of %s makes the %s in %s invalid", supplied.Name, format.Language, e.Show(e.key)),
	}
}
