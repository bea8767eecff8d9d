package install

import (
	"context"
	"errors"
	"fmt"

	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/source/sourcename"
)

// addKustomization adds the folder of -k to a request, if there is one.
func (a *kubectlApply) addKustomization(ctx context.Context, s *session, request *engine.Request) error {
	if a.kustomization == "" {
		return nil
	}
	if kustomize.IsRemote(a.kustomization) || sourcename.IsRemote(a.kustomization) {
		return errors.New("cannot check kubectl apply -k with a URL, so it was not run\nBuild first: kubectl kustomize URL | compatctl check -- kubectl apply -f -")
	}
	source, err := s.open(ctx, a.kustomization)
	if err != nil {
		return err
	}
	if !kustomize.IsKustomization(source) || sourcename.IsArchive(a.kustomization) {
		return fmt.Errorf("%s: kubectl apply -k takes a folder with a kustomization.yaml", a.kustomization)
	}
	request.AsGiven = false
	request.Sources = append(request.Sources, source)
	request.Settings = append(request.Settings, kustomize.TopOnly)
	return nil
}
