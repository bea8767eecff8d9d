package matrix

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/strict"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/text/suggest"
)

// mostReleases bounds a client's list, which a run such as 1.0.0..1.0.999999999 would make endless.
const mostReleases = 5000

// A project's own tool is described by how its handling of ${…} compares with that of modelClient.
const (
	modelClient      = "clusterctl"
	expandsVariables = "subst.variables"
)

// A project's own tool has these unless its entry says otherwise: to lack one is a bug of some clusterctl.
var assumedCapabilities = []string{
	expandsVariables, "subst.literal-values", "subst.keeps-backslashes", "subst.clamps-substrings", "yaml.separator-comments",
}

// A name with one of these prefixes may be new, since the rest of it is looked up from the files.
var openCapabilities = []string{"annotation.", "api.", "builtin.", "contract.", "func.", "namespace.uncounted.", "native."}

var clientName = regexp.MustCompile(`^[A-Za-z][\w.-]{0,62}$`)

// readClients returns the built-in clients with the additions of a policy file.
func readClients(r *strict.Reader, clients *yamldoc.Node) *Matrix {
	m := &Matrix{maps.Clone(Builtin().clients)}
	for key, entry := range r.Entries(clients) {
		keys := []string{"versionCommand", "releases", "evidence", "capabilities", "facts"}
		if key.Value == apiServer {
			keys = append(keys, "featureGates", "enabledAPIs")
		}
		r.Keys(entry, keys...)
		read := readOwnClient
		if _, isBuiltin := Builtin().clients[key.Value]; isBuiltin {
			read = readExtension
		}
		if client := read(r, key, entry); client != nil {
			m.clients[client.name] = func() (*Client, error) { return client, nil } //nolint:unparam // a built-in client can fail
		}
	}
	return m
}

func readExtension(r *strict.Reader, key, entry *yamldoc.Node) *Client {
	base := strict.Parse(r, key, Builtin().Client)
	if base == nil {
		return nil
	}
	c := *base
	c.releases = slices.Clone(base.releases)
	c.capabilities = map[string]Capability{}
	c.facts = map[string][]Fact{}
	maps.Copy(c.capabilities, base.capabilities)
	maps.Copy(c.facts, base.facts)
	c.read(r, entry, base.Capabilities(""), openCapabilities)
	c.readServerSettings(r, entry)
	return &c
}

func readOwnClient(r *strict.Reader, key, entry *yamldoc.Node) *Client {
	model, err := Builtin().Client(modelClient)
	if err != nil {
		r.Fail(key, "%v", err)
		return nil
	}
	c := &Client{name: key.Value, capabilities: map[string]Capability{}, facts: map[string][]Fact{}}
	hint := suggest.Hint(c.name, Builtin().Names())
	switch {
	case !clientName.MatchString(c.name):
		r.Fail(key, "a client's name starts with a letter, and has only letters, digits, dots, dashes and underscores")
		return nil
	case len(entry.Get("releases").Items()) == 0 || entry.Get("capabilities").Type() != yamldoc.Object:
		r.Fail(key, "%s is not built in, so it needs a list of releases and its capabilities%s", c.name, hint)
		return nil
	}
	for _, name := range assumedCapabilities {
		c.capabilities[name] = Capability{Versions: All()}
	}
	c.read(r, entry, slices.Concat(model.Capabilities("subst."), model.Capabilities("yaml.")), nil)
	if len(c.releases) == 0 {
		return nil
	}
	return c
}

// read adds an entry's releases, and puts its capabilities and facts in the place of any of the same name.
func (c *Client) read(r *strict.Reader, entry *yamldoc.Node, capabilities, openPrefixes []string) {
	r.Prose(entry.Get("evidence"))
	c.readVersionCommand(r, entry.Get("versionCommand"))
	for _, item := range r.Items(entry.Get("releases")) {
		c.releases = append(c.releases, strict.Parse(r, item, parseReleases)...)
		if len(c.releases) > mostReleases {
			r.Fail(item, "a client can have at most %d releases", mostReleases)
			break
		}
	}
	slices.SortFunc(c.releases, Version.Compare)
	c.releases = slices.Compact(c.releases)
	for key, value := range r.Entries(entry.Get("capabilities")) {
		isOpen := slices.ContainsFunc(openPrefixes, func(prefix string) bool { return strings.HasPrefix(key.Value, prefix) })
		_, exists := c.Capability(key.Value)
		if !isOpen && !exists && !r.Full() && !slices.Contains(capabilities, key.Value) {
			r.Fail(key, "no rule asks %s for the capability %s%s", c.name, strict.Quote(key.Value), suggest.Hint(key.Value, capabilities))
		}
		r.Keys(value, "versions", "note", "evidence")
		if value.Type() == yamldoc.Null {
			r.Fail(key, "%s has no value; write {versions: RANGE}", strict.Quote(key.Value))
		}
		c.capabilities[key.Value] = Capability{
			Versions: strict.Parse(r, r.Need(value, "a capability", "versions"), parseOrNone),
			Note:     r.Prose(value.Get("note")), Evidence: r.Prose(value.Get("evidence")),
		}.withTypedNote(key.Value)
	}
	c.readFacts(r, entry.Get("facts"))
}

// parseOrNone takes the word none, and no range that is empty by mistake.
func parseOrNone(text string) (Set, error) {
	if text == "none" {
		return Set{}, nil
	}
	return parseSatisfiable(text)
}

func (c *Client) readVersionCommand(r *strict.Reader, command *yamldoc.Node) {
	if command != nil && command.Kind == yamldoc.Scalar {
		c.versionCommand = strings.Fields(r.Word(command))
		return
	}
	for _, word := range r.Items(command) {
		c.versionCommand = append(c.versionCommand, r.Word(word))
	}
}

// readFacts puts the file's values first, so that they win where they overlap with the built-in ones.
func (c *Client) readFacts(r *strict.Reader, facts *yamldoc.Node) {
	known := slices.Sorted(maps.Keys(c.facts))
	for key, values := range r.Entries(facts) {
		if !slices.Contains(known, key.Value) {
			r.Fail(key, "no rule asks %s for the fact %s%s", c.name, strict.Quote(key.Value), suggest.Hint(key.Value, known))
		}
		var added []Fact
		for _, item := range r.Items(values) {
			r.Keys(item, "versions", "value", "evidence")
			added = append(added, Fact{
				Versions: strict.Parse(r, r.Need(item, "a fact", "versions"), parseSatisfiable),
				Value:    r.Word(r.Need(item, "a fact", "value")), Evidence: r.Prose(item.Get("evidence")),
			})
		}
		c.facts[key.Value] = append(added, c.facts[key.Value]...)
	}
}
