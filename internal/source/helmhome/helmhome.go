// Package helmhome reads what "helm repo add" and "helm registry login" have stored.
package helmhome

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

func folder() string {
	if own := os.Getenv("HELM_CONFIG_HOME"); own != "" {
		return own
	}
	home, _ := os.UserHomeDir() // without one, nothing is stored
	base := filepath.Join(home, ".config")
	switch runtime.GOOS {
	case "darwin":
		base = filepath.Join(home, "Library", "Preferences")
	case "windows":
		base = os.Getenv("APPDATA")
	}
	base = cmp.Or(os.Getenv("XDG_CONFIG_HOME"), base)
	if !filepath.IsAbs(base) { // a file in the current folder is the project's, and not the user's
		return ""
	}
	return filepath.Join(base, "helm")
}

func file(variable string, name ...string) string {
	if path := os.Getenv(variable); path != "" || folder() == "" {
		return path
	}
	return filepath.Join(folder(), filepath.Join(name...))
}

// RegistryConfig returns the path of the file with the logins to registries, which has Docker's format, or "".
func RegistryConfig() string { return file("HELM_REGISTRY_CONFIG", "registry", "config.json") }

// Repository is a chart repository that the user has added.
type Repository struct {
	Name, URL          string
	Username, Password string
}

// Repositories returns the repositories that the user has added.
func Repositories() ([]Repository, error) {
	path := file("HELM_REPOSITORY_CONFIG", "repositories.yaml")
	data, err := limits.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	document, err := yamldoc.Parse(string(data))
	if err != nil || document.Fault != nil {
		return nil, fmt.Errorf("%s: it is not valid YAML", path) // the fault could quote a password
	}
	var repositories []Repository
	for _, entry := range document.Root.Get("repositories").Items() {
		repositories = append(repositories, Repository{entry.Text("name"), entry.Text("url"), entry.Text("username"), entry.Text("password")})
	}
	return repositories, nil
}
