package matrix

import (
	"embed"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/text/suggest"
)

//go:embed data/*.yaml
var data embed.FS

// Matrix is a collection of clients.
type Matrix struct {
	clients map[string]func() (*Client, error)
}

// Builtin returns the clients that compatctl knows by itself. Each is read when it is first asked for.
func Builtin() *Matrix { return builtin() }

var builtin = sync.OnceValue(func() *Matrix {
	m := &Matrix{map[string]func() (*Client, error){}}
	files, _ := data.ReadDir("data") // the embed directive guarantees the folder
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), ".yaml")
		m.clients[name] = sync.OnceValues(func() (*Client, error) {
			client, err := readBuiltin(name, path.Join("data", file.Name()))
			if err != nil {
				return nil, fmt.Errorf("built-in data for %s: %w", name, err)
			}
			return client, nil
		})
	}
	return m
})

// Names returns the sorted names of the clients.
func (m *Matrix) Names() []string { return slices.Sorted(maps.Keys(m.clients)) }

// Client returns the client of that name.
func (m *Matrix) Client(name string) (*Client, error) {
	if read, known := m.clients[name]; known {
		return read()
	}
	return nil, fmt.Errorf("unknown client %q (known: %s)%s", name, strings.Join(m.Names(), ", "), suggest.Hint(name, m.Names()))
}

// clientData is the format of a file in data/.
type clientData struct {
	DisplayName  string `yaml:"displayName"`
	Server       bool
	Releases     []string
	Evidence     string // for the list of releases
	Capabilities map[string]Capability
	Facts        map[string][]Fact
}

func readBuiltin(name, file string) (*Client, error) {
	text, err := data.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return parseClient(name, text)
}

func parseClient(name string, text []byte) (*Client, error) {
	var d clientData
	if err := yamldoc.DecodeTrusted(text, &d); err != nil {
		return nil, err
	}
	c := &Client{name: name, displayName: d.DisplayName, server: d.Server, capabilities: d.Capabilities, facts: d.Facts}
	for id, capability := range c.capabilities {
		c.capabilities[id] = capability.withNote()
	}
	for _, entry := range d.Releases {
		run, err := parseReleases(entry)
		if err != nil {
			return nil, err
		}
		c.releases = append(c.releases, run...)
	}
	return c, nil
}

// parseReleases reads one release, or a run of them: 0.3.0..0.3.25 counts patches, 1.5.0..1.36.0 minors.
func parseReleases(entry string) ([]Version, error) {
	from, to, isRun := strings.Cut(entry, "..")
	if !isRun {
		to = from
	}
	first, err := ParseVersion(from)
	if err != nil {
		return nil, err
	}
	last, err := ParseVersion(to)
	if err != nil {
		return nil, err
	}
	byMinor := first.major == last.major && first.patch == 0 && last.patch == 0
	if first.pre != "" || last.pre != "" || first.Compare(last) > 0 || !byMinor && !first.SameSeries(last) {
		return nil, fmt.Errorf("%q is not a rising run of final patch or minor releases", entry)
	}
	var run []Version
	for v := first.final(); v.Compare(last) <= 0; {
		if len(run) == mostReleases {
			return nil, fmt.Errorf("%q is more than %d releases", entry, mostReleases)
		}
		run = append(run, v)
		if byMinor {
			v.minor++
		} else {
			v.patch++
		}
	}
	return run, nil
}
