package kustomize

import "github.com/compatctl/compatctl/internal/artifact"

type chartOutput struct{ documents []*artifact.Document }

func (b *Build) followChart(_ *kustomization, s *step) {
	b.Flags = append(b.Flags, Flag{s.at(), EnableHelm, s.field + " runs Helm"})
	s.chart = &chartOutput{}
}

func (b *Build) renderChart(_ *kustomization, s *step, _ int) {
	b.leaveOut(s, "the chart "+text(s.value, "name"), "charts in a kustomization are not rendered")
}

func (b *Build) chartFolders() []string { return nil }
