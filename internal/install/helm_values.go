package install

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/format/helm/chartvalues"
	"github.com/compatctl/compatctl/internal/syntax/subst"
)

// userValues reads what the command says about rendering. No value is ever shown.
func (c *helmCommand) userValues(ctx context.Context, s *session) (helm.UserValues, error) {
	isUpgrade, mayInstall := c.action == "upgrade", c.action == "install" || c.isOn("install")
	user := helm.UserValues{
		Name: c.release, Namespace: cmp.Or(c.value("namespace"), os.Getenv("HELM_NAMESPACE")),
		Upgrade:   isUpgrade && !mayInstall || c.isOn("is-upgrade"),
		SkipsCRDs: !mayInstall || c.isOn("skip-crds"), SkipsSchema: c.isOn("skip-schema-validation"), SkipsHooks: c.isOn("no-hooks"),
		NotStored: c.action == "template" || !slices.Contains([]string{"", "secret", "secrets", "configmap", "configmaps"}, os.Getenv("HELM_DRIVER")),
	}
	user.APIVersions = c.list("api-versions")
	user.PostRenderer = c.value("post-renderer")
	unread := errors.New("left to Helm")
	read := func(path string) ([]byte, error) {
		data, readable, err := valuesFile(ctx, s, path)
		if err == nil && !readable {
			user.Incomplete = true
			return nil, unread
		}
		return data, err
	}
	flags := chartvalues.Flags{
		SetJSON: c.list("set-json"), Set: c.list("set"), SetString: c.list("set-string"), SetFile: c.list("set-file"), SetLiteral: c.list("set-literal"),
		ReadFile: func(path string) ([]byte, error) {
			if data, err := read(path); !errors.Is(err, unread) {
				return data, err
			}
			return []byte(subst.StandIn), nil
		},
	}
	for _, path := range c.list("values") {
		data, err := read(path)
		if err != nil && !errors.Is(err, unread) {
			return user, err
		}
		flags.Files = append(flags.Files, chartvalues.File{Path: path, Data: data})
	}
	var err error
	if user.Values, user.AllDocuments, err = flags.Merge(); err != nil {
		return user, err
	}
	if user.Incomplete {
		s.notChecked("the values in a URL, a pipe or a missing file", "only Helm reads them, so what depends on values is a warning at most")
	}
	return user, nil
}

// valuesFile leaves a URL or a pipe to Helm, and any complaint about a file that is missing.
func valuesFile(ctx context.Context, s *session, path string) (data []byte, readable bool, err error) {
	if info, _ := os.Stat(path); path != "-" && (info == nil || !info.Mode().IsRegular()) {
		return nil, false, nil
	}
	source, err := s.open(ctx, path)
	if err != nil || !source.Single {
		return nil, false, err
	}
	data, err = source.Files[0].Read()
	return data, true, err
}
