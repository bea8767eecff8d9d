package install

import (
	"strconv"

	"github.com/spf13/pflag"

	"github.com/compatctl/compatctl/internal/kube"
)

// applyFlags reads what the flags of kubectl or Helm say about how objects are sent.
func applyFlags(flags *pflag.FlagSet) kube.ApplyFlags {
	given := func(name string) string {
		if flags.Changed(name) {
			return flags.Lookup(name).Value.String()
		}
		return ""
	}
	serverSide, err := strconv.ParseBool(given("server-side"))
	// For helm upgrade the flag is no switch, and by default the release keeps the method that installed it.
	keepsMethod := err != nil && flags.Lookup("server-side").NoOptDefVal == ""
	validate := given("validate")
	skips, _ := strconv.ParseBool(given("disable-openapi-validation"))
	return kube.ApplyFlags{
		ServerSide: serverSide, ClientSide: keepsMethod || err == nil && !serverSide,
		NoValidation: skips || validate == "false" || validate == "warn" || validate == "ignore",
	}
}
