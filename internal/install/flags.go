package install

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// newFlagSet returns a silent flag set that takes the listed flags, each NAME or NAME,SHORTHAND, and keeps their text.
// A switch takes a value only after "=".
func newFlagSet(switches, settings string) *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for entry := range strings.FieldsSeq(switches + " " + settings) {
		name, shorthand, _ := strings.Cut(entry, ",")
		flags.StringP(name, shorthand, "", "")
		if slices.Contains(strings.Fields(switches), entry) {
			flags.Lookup(name).NoOptDefVal = "true"
		}
	}
	return flags
}

func flagError(program string, err error) error {
	if errors.Is(err, pflag.ErrHelp) {
		return notUnderstood(program + " --help")
	}
	return fmt.Errorf("cannot check this %s command, so it was not run: %w", program, err)
}
