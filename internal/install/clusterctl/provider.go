// Package clusterctl works out which files a version of clusterctl would install for a command line.
package clusterctl

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/compatctl/compatctl/matrix"
)

// Client is one version of clusterctl.
type Client struct {
	Data    *matrix.Client
	Version matrix.Version
}

func (c Client) has(capability string) bool { return c.Data.Has(c.Version, capability) }

func (c Client) String() string { return "clusterctl " + c.Version.Text() }

// require returns an error, which says what is lacking and who has it, if the client lacks a capability.
func (c Client) require(capability, what string) error {
	if c.has(capability) {
		return nil
	}
	return fmt.Errorf("%s does not take %s; clusterctl %s does", c, what, c.Data.With(capability).Finals())
}

// contract returns the contract that the client was made for.
func (c Client) contract() string {
	for _, name := range c.Data.Capabilities("native.") {
		if c.has(name) {
			return strings.TrimPrefix(name, "native.")
		}
	}
	return ""
}

// kind is a type of provider.
type kind struct {
	flag, shorthand string
	name            string // in the config file and the inventory
	implied         string // the provider that init adds on a cluster without a core provider
}

// kinds is in the order of installing.
var kinds = []*kind{
	{"core", "", "CoreProvider", "cluster-api"},
	{"bootstrap", "b", "BootstrapProvider", "kubeadm"},
	{"control-plane", "c", "ControlPlaneProvider", "kubeadm"},
	{"infrastructure", "i", "InfrastructureProvider", ""},
	{"ipam", "", "IPAMProvider", ""},
	{"runtime-extension", "", "RuntimeExtensionProvider", ""},
	{"addon", "", "AddonProvider", ""},
}

func (k *kind) isCore() bool { return k == kinds[0] }

func kindNamed(name string) *kind {
	for _, k := range kinds {
		if k.name == name {
			return k
		}
	}
	return nil
}

// provider names a provider, and a release of it if tag is set.
type provider struct {
	kind      *kind
	name      string
	tag       string
	namespace string // only in an upgrade
}

func (p provider) label() string {
	if p.kind.isCore() {
		return p.name
	}
	return p.kind.flag + "-" + p.name
}

// String returns the provider as a flag's value.
func (p provider) String() string {
	return strings.TrimSuffix(strings.TrimPrefix(p.namespace+"/"+p.name+":"+p.tag, "/"), ":")
}

var dnsLabel = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`)

// parseProvider reads NAME[:VERSION] for init, and [NAMESPACE/]NAME:VERSION for an upgrade.
func parseProvider(k *kind, text string, upgrade bool, client Client) (provider, error) {
	p, rest, form := provider{kind: k}, text, "NAME or NAME:VERSION"
	if upgrade {
		form = "NAME:VERSION or NAMESPACE/NAME:VERSION"
		if namespace, after, found := strings.Cut(strings.ToLower(text), "/"); found && dnsLabel.MatchString(namespace) {
			p.namespace, rest = namespace, text[max(0, len(text)-len(after)):]
		} else if err := client.require("upgrade.optional-namespace", "a provider without its namespace"); err != nil {
			return p, err
		}
	}
	name, tag, pinned := strings.Cut(rest, ":")
	p.name = strings.ToLower(name)
	p.tag = tag
	if !client.has("name.keeps-version-case") {
		p.tag = strings.ToLower(tag)
	}
	switch {
	case !dnsLabel.MatchString(p.name), upgrade && !pinned:
		return p, fmt.Errorf("%q is not %s", text, form)
	case pinned && semantic(p.tag) == nil:
		return p, fmt.Errorf("%q: the version is not one such as v1.2.3", text)
	}
	return p, nil
}

// semantic reads a tag as clusterctl does, for which any suffix makes a pre-release. It returns nil for another tag.
func semantic(tag string) *semver.Version {
	v, err := semver.StrictNewVersion(strings.TrimPrefix(tag, "v"))
	if err != nil {
		return nil
	}
	return v
}

func isPrerelease(tag string) bool { return semantic(tag).Prerelease() != "" }
