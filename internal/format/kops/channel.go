package kops

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

// Channel is a kops Addons file.
type Channel struct {
	File     *artifact.File
	Document *artifact.Document
	Addons   []*Addon // in the order of the file

	fingerprints map[*artifact.File]string
}

// NamedAlone reports whether the user gave this very file, and not a folder or an archive that holds it.
func (c *Channel) NamedAlone() bool { return c.File.Release().Single }

// Addon is one entry of a channel. Entries with one Key are variants of one addon.
type Addon struct {
	Channel *Channel
	Node    *yamldoc.Node

	Name, Namespace   string         // with kops' defaults
	Version, ID, Hash string         // empty if absent
	Manifest          string         // as written
	File              *artifact.File // nil if the manifest is missing or Elsewhere
	Elsewhere         bool           // the manifest is a URL, or lies outside the files that were given
	Kubernetes        matrix.Set
	BadRange          bool // kops cannot parse kubernetesVersion, and Kubernetes is empty
}

// Key is what a cluster records the addon under.
func (a *Addon) Key() string { return a.Namespace + "/" + a.Name }

// At points at the first of the keys that the entry has, or else at the entry.
func (a *Addon) At(keys ...string) artifact.Location {
	for _, key := range keys {
		if n := a.Node.Get(key); n != nil {
			return a.Channel.Document.At(n)
		}
	}
	return a.Channel.Document.At(a.Node)
}

// Channels returns the channels of a set.
func Channels(set *artifact.Set) []*Channel { return artifact.Models[*Channel](set) }

// Addons returns the entries of all channels.
func Addons(set *artifact.Set) []*Addon {
	var addons []*Addon
	for _, c := range Channels(set) {
		addons = append(addons, c.Addons...)
	}
	return addons
}

var (
	channelKind    = regexp.MustCompile(`^kind: *["']?Addons["']? *(#.*)?$|"kind" *: *"Addons"`)
	foreignAPILine = regexp.MustCompile(`^apiVersion: *["']?[\w.-]+\.[\w-]+/`)
	addonsKey      = regexp.MustCompile(`^ +addons: *$`)
)

// IsChannel looks at the raw text, so that it recognises a channel with invalid YAML too.
// kops does not ask for the kind, so a list of addons without one is a channel too.
func IsChannel(f *artifact.File) bool {
	listsAddons := f.HasLine("addons:", addonsKey) && strings.Contains(f.Source, " manifest:") && strings.Contains("\n"+f.Source, "\nspec:")
	declared := f.HasLine("Addons", channelKind) || listsAddons && !manifest.DeclaresKind(f)
	if !declared || hasTemplateSuffix(f) {
		return false
	}
	return !f.HasLine("apiVersion", foreignAPILine) || f.HasLine("kops", kopsAPILine)
}

// parse reads the first document that holds anything, as kops does.
func (c *Channel) parse(nodes *yamldoc.Budget) error {
	for _, d := range c.File.Split(srcmap.Verbatim(c.File.Source)) {
		parsed, err := nodes.Parse(d.Mapped.String)
		if err != nil {
			return err
		}
		d.Document = parsed
		c.Document = d
		if !d.IsEmpty() {
			break
		}
	}
	c.File.Documents = []*artifact.Document{c.Document}
	for _, n := range c.Document.Root.Get("spec", "addons").Items() {
		a := &Addon{
			Channel: c, Node: n, Manifest: n.Text("manifest"),
			Name: cmp.Or(n.Text("name"), c.Document.Root.Text("metadata", "name")), Namespace: cmp.Or(n.Text("namespace"), "kube-system"),
			Version: asKopsReads(n, "version"), ID: asKopsReads(n, "id"), Hash: n.Text("manifestHash"),
		}
		a.Kubernetes, a.BadRange = parseAddonRange(n.Text("kubernetesVersion"))
		c.Addons = append(c.Addons, a)
	}
	return nil
}

// asKopsReads returns a string field. Without quotes 1.10 is a number first, and then the string 1.1.
func asKopsReads(entry *yamldoc.Node, key string) string {
	text := entry.Text(key)
	if number, err := strconv.ParseFloat(text, 64); err == nil && entry.Get(key).Type() == yamldoc.Number {
		return strconv.FormatFloat(number, 'g', -1, 32)
	}
	return text
}
