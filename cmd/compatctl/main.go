// Command compatctl tells which versions of which client can take a set of Kubernetes release files.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/compatctl/compatctl/internal/output/report"
	"github.com/compatctl/compatctl/internal/text/redact"
)

// The exit statuses.
const (
	exitCompatible   = 0
	exitIncompatible = 1
	exitCannotTell   = 2
)

// exitError ends the program with a status. cause is nil if the output already explains the status.
type exitError struct {
	status int
	cause  error
}

func (e exitError) Error() string {
	if e.cause == nil {
		return ""
	}
	return e.cause.Error()
}

func main() {
	paceCollections()
	collectSoonerNearLimit()
	root := newRootCommand()
	if strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") == pluginName {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: pluginCommand}
		rewordExamples(root)
	}
	os.Exit(run(root, os.Args[1:]))
}

// If the program's file is named pluginName, clusterctl runs it as pluginCommand.
const (
	pluginName    = "clusterctl-compat"
	pluginCommand = "clusterctl compat"
)

func rewordExamples(cmd *cobra.Command) {
	cmd.Example = strings.ReplaceAll(cmd.Example, "compatctl ", pluginCommand+" ")
	for _, child := range cmd.Commands() {
		rewordExamples(child)
	}
}

func run(root *cobra.Command, args []string) int {
	root.SetArgs(args)
	err := root.ExecuteContext(context.Background())
	if err == nil {
		return exitCompatible
	}
	if message := redact.URLs(redact.Arguments(err.Error(), args)); message != "" {
		fmt.Fprint(root.ErrOrStderr(), report.Lines("compatctl: "+message))
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.status
	}
	return exitCannotTell
}
