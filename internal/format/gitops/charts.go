package gitops

type download struct{}
