package clusterctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// The extensions of a config file, in the order in which clusterctl looks for them.
var configExtensions = []string{".json", ".toml", ".yaml", ".yml", ".properties", ".props", ".prop", ".hcl", ".tfvars", ".dotenv", ".env", ".ini"}

// config is clusterctl's config file. Its values are credentials: no message may quote one.
type config struct {
	path      string            // "" if there is no file
	variables map[string]string // by lower-case name
	providers map[string]entry  // by label
}

// entry says where a provider's releases are.
type entry struct {
	name  string // as it is written
	url   string
	place string // where that is written, for messages
}

// lookup finds a variable as clusterctl does: in upper case in the environment, else in any case in the file.
func (c *config) lookup(name string) (string, bool) {
	if value, set := os.LookupEnv(strings.ReplaceAll(strings.ToUpper(name), "-", "_")); set {
		return value, true
	}
	value, set := c.variables[strings.ToLower(name)]
	return value, set
}

// addDefault takes the URL, if any, that the cluster has for a provider which the file does not name.
func (c *config) addDefault(p provider, url string) {
	if _, isNamed := c.providers[p.label()]; url != "" && !isNamed {
		c.providers[p.label()] = entry{name: p.name, url: url, place: "its fetchConfig"}
	}
}

func loadConfig(ctx context.Context, given string, client Client, store *Store) (*config, error) {
	name := cmp.Or(given, findConfig(client))
	if name == "" {
		return &config{providers: map[string]entry{}}, nil
	}
	var data []byte
	var err error
	if strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://") {
		if err = client.require("config.url", "a URL for --config"); err == nil {
			data, err = store.download(ctx, name)
		}
		name = "the file at --config"
	} else if extension := strings.ToLower(path.Ext(name)); slices.Contains([]string{".yaml", ".yml", ".json", ""}, extension) {
		data, err = limits.ReadFile(name)
	} else {
		err = fmt.Errorf("%s: compatctl reads only YAML and JSON", name)
	}
	if err != nil {
		return nil, fmt.Errorf("clusterctl's config: %w", err)
	}
	c, err := parseConfig(name, data)
	if err != nil {
		return nil, err
	}
	return c, c.checkNames(client)
}

// checkNames refuses the whole file, as some clients do, for a provider's name that is not in lower case.
func (c *config) checkNames(client Client) error {
	for _, label := range slices.Sorted(maps.Keys(c.providers)) {
		if e := c.providers[label]; e.name != strings.ToLower(e.name) && client.has("name.keeps-version-case") {
			return fmt.Errorf("%s: %s takes a provider's name only in lower case", e.place, client)
		}
	}
	return nil
}

func findConfig(client Client) string {
	folders := []string{homeFolder()}
	if client.has("config.xdg") {
		folders = []string{xdgFolder(), homeFolder()}
	}
	for _, folder := range folders {
		for _, extension := range configExtensions {
			if name := filepath.Join(folder, "clusterctl"+extension); exists(name) {
				return name
			}
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func homeFolder() string {
	home, _ := os.UserHomeDir() // without one, clusterctl too looks in the current folder
	return filepath.Join(home, ".cluster-api")
}

func xdgFolder() string {
	base := os.Getenv("XDG_CONFIG_HOME")
	switch {
	case filepath.IsAbs(base):
	case runtime.GOOS == "windows":
		base = os.Getenv("LOCALAPPDATA")
	case runtime.GOOS == "darwin":
		base = filepath.Join(filepath.Dir(homeFolder()), "Library", "Application Support")
	default:
		base = filepath.Join(filepath.Dir(homeFolder()), ".config")
	}
	return filepath.Join(base, "cluster-api")
}

func parseConfig(name string, data []byte) (*config, error) {
	text, encoding := yamldoc.DecodeText(data)
	if encoding == yamldoc.Binary {
		return nil, fmt.Errorf("%s: a binary file, not YAML or JSON", name)
	}
	c := &config{path: name, variables: map[string]string{}, providers: map[string]entry{}}
	for _, chunk := range yamldoc.Split(text) {
		d, err := yamldoc.Parse(text[chunk.Start:chunk.End])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		place := placesIn(name, text, chunk.Start)
		switch {
		case d.Fault != nil:
			return nil, fmt.Errorf("%s: invalid YAML: %s", place(d.Fault.Offset), d.Fault.Message)
		case d.Root.Type() == yamldoc.Null:
			continue
		case d.Root.Kind != yamldoc.Mapping:
			return nil, withSpaceHint(fmt.Errorf("%s: not a mapping of names to values", place(d.Root.Offset)), text)
		}
		return c, withSpaceHint(c.read(d.Root, place), text)
	}
	return c, nil
}

// withSpaceHint adds to an error that the file has a no-break space, which looks like a space and is part of a key or value.
func withSpaceHint(err error, text string) error {
	before, _, found := strings.Cut(text, "\u00a0")
	if err == nil || !found {
		return err
	}
	return fmt.Errorf("%w\nLine %d has a no-break space (U+00A0), and YAML needs a plain one", err, 1+strings.Count(before, "\n"))
}

// placesIn returns a function that gives FILE:LINE for offsets after start. It is linear over rising offsets.
func placesIn(name, text string, start int) func(offset int) string {
	at, line := 0, 1
	return func(offset int) string {
		if offset = min(start+offset, len(text)); offset < at {
			at, line = 0, 1
		}
		at, line = offset, line+strings.Count(text[at:offset], "\n")
		return fmt.Sprintf("%s:%d", name, line)
	}
}

func (c *config) read(root *yamldoc.Node, place func(int) string) error {
	for key, value := range root.Entries() {
		if value.Type() != yamldoc.Null {
			c.variables[strings.ToLower(key.Value)] = value.Value // a list or a mapping counts as empty
		}
	}
	providers := anyCase(root, "providers")
	if providers.Type() != yamldoc.Null && providers.Kind != yamldoc.Sequence {
		return fmt.Errorf("%s: providers is not a list", place(providers.Offset))
	}
	for _, item := range providers.Items() {
		e := entry{anyCase(item, "name").Text(), anyCase(item, "url").Text(), place(item.Offset)}
		p := provider{kind: kindNamed(anyCase(item, "type").Text()), name: strings.ToLower(e.name)}
		if p.name == "" || e.url == "" || p.kind == nil {
			return fmt.Errorf("%s: a provider needs a name, a url, and a type such as InfrastructureProvider", e.place)
		}
		c.providers[p.label()] = e
	}
	return nil
}

func anyCase(mapping *yamldoc.Node, name string) (found *yamldoc.Node) {
	for key, value := range mapping.Entries() {
		if strings.EqualFold(key.Value, name) {
			found = value
		}
	}
	return found
}

// overridesFolder returns the folder whose files take the place of a repository's.
func (c *config) overridesFolder(client Client) (string, error) {
	if folder, _ := c.lookup("overridesFolder"); strings.TrimSpace(folder) != "" && client.has("overrides.setting") {
		return expandPath(folder, client)
	}
	if folder := filepath.Join(xdgFolder(), "overrides"); client.has("config.xdg") && (exists(folder) || !client.has("overrides.home")) {
		return folder, nil
	}
	return filepath.Join(homeFolder(), "overrides"), nil
}

// expandPath expands ${…} from the environment alone, where a name that is not set is empty.
func expandPath(text string, client Client) (string, error) {
	if !client.has("config.expands-paths") {
		return text, nil
	}
	template, err := subst.Parse(text, subst.Current)
	if err != nil || len(template.Errors) > 0 {
		return "", errors.New("clusterctl cannot parse a ${…} in it")
	}
	expanded, _, err := template.Expand(func(name string) (string, bool) { return os.Getenv(name), true })
	return expanded.String, err
}
