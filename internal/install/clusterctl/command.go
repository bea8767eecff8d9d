package clusterctl

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// ErrOtherCommand says that a command line is neither init nor upgrade apply.
var ErrOtherCommand = errors.New("not an install")

// none is the provider name that opts out of an implied provider.
const none = "-"

// Command is a command line of clusterctl init or clusterctl upgrade apply.
type Command struct {
	Upgrade bool

	flags *pflag.FlagSet
	words []string
	given []string // the flags that were given, as flag.COMMAND.NAME in the client's data
}

// InitFlags returns the flags that any version of clusterctl init takes.
func InitFlags() *pflag.FlagSet {
	flags := sharedFlags()
	flags.StringP("target-namespace", "n", "", "the `NAMESPACE` to install into")
	flags.String("watching-namespace", "", "the `NAMESPACE` that the providers watch")
	flags.Bool("validate", true, "refuse what fails clusterctl's own validation")
	flags.Bool("list-images", false, "")
	return flags
}

func sharedFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("clusterctl", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for _, k := range kinds {
		if usage := "as `NAME[:VERSION]`"; k.isCore() {
			flags.String(k.flag, "", "the core provider, "+usage)
		} else {
			flags.StringSliceP(k.flag, k.shorthand, nil, k.flag+" providers, "+usage+"; repeats")
		}
	}
	flags.String("config", "", "clusterctl's config `FILE`, or its URL")
	flags.String("kubeconfig", "", "the kubeconfig `FILE` of the management cluster")
	flags.String("kubeconfig-context", "", "the `CONTEXT` in the kubeconfig")
	flags.Bool("wait-providers", false, "")
	flags.Int("wait-provider-timeout", 0, "")
	flags.IntP("v", "v", 0, "")
	return flags
}

func upgradeFlags() *pflag.FlagSet {
	flags := sharedFlags()
	flags.String("contract", "", "")
	flags.String("management-group", "", "")
	flags.Bool("enable-crd-storage-version-migration", false, "")
	return flags
}

// Parse reads clusterctl's arguments. With ErrOtherCommand, Words still says which command they are.
func Parse(args []string) (*Command, error) {
	every := InitFlags()
	every.AddFlagSet(upgradeFlags())
	err := every.Parse(args)
	c := &Command{words: every.Args(), flags: InitFlags()}
	prefix := "flag.init."
	switch strings.Join(c.words, " ") {
	case "init":
	case "upgrade apply":
		c.Upgrade, c.flags, prefix = true, upgradeFlags(), "flag.upgrade."
	default:
		if err != nil && len(c.words) == 0 {
			return nil, err
		}
		return c, ErrOtherCommand
	}
	err = c.flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		c.given = append(c.given, prefix+flag.Name)
		return c.flags.Set(flag.Name, value)
	})
	if c.isSet("target-namespace") && !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--target-namespace") }) {
		c.given = append(c.given, prefix+"n")
	}
	if err == nil && c.Flag("list-images") == "true" {
		c.words, err = append(c.words, "--list-images"), ErrOtherCommand
	}
	return c, err
}

// Words returns the subcommand.
func (c *Command) Words() []string { return slices.Clone(c.words) }

// Flag returns the value of a flag, or "" if the command has no such flag.
func (c *Command) Flag(name string) string {
	if flag := c.flags.Lookup(name); flag != nil {
		return flag.Value.String()
	}
	return ""
}

func (c *Command) isSet(name string) bool { return c.flags.Changed(name) }

// checkFlags refuses a flag that the client does not have.
func (c *Command) checkFlags(client Client) error {
	for _, capability := range c.given {
		name := capability[strings.LastIndex(capability, ".")+1:]
		if _, limited := client.Data.Capability(capability); limited {
			if err := client.require(capability, "the flag "+strings.Repeat("-", min(2, len(name)))+name); err != nil {
				return err
			}
		}
	}
	return nil
}

// values returns what was given for the providers of one kind.
func (c *Command) values(k *kind) []string {
	if list, isList := c.flags.Lookup(k.flag).Value.(pflag.SliceValue); isList {
		return list.GetSlice()
	}
	if value := c.Flag(k.flag); value != "" {
		return []string{value}
	}
	return nil
}

// providers returns the providers that the command names.
func (c *Command) providers(client Client) ([]provider, error) {
	var named []provider
	for _, k := range kinds {
		for _, text := range c.values(k) {
			if text == none && !k.isCore() && !c.Upgrade {
				continue
			}
			p, err := parseProvider(k, text, c.Upgrade, client)
			if err != nil {
				return nil, fmt.Errorf("--%s: %w", k.flag, err)
			}
			if slices.ContainsFunc(named, func(other provider) bool { return other.label() == p.label() }) {
				return nil, fmt.Errorf("--%s: %s is named twice", k.flag, p.name)
			}
			named = append(named, p)
		}
	}
	return named, nil
}

// with returns the command's arguments with these providers in place of its own.
func (c *Command) with(providers []provider) []string {
	args := c.Words()
	for _, k := range kinds {
		var values []string
		for _, p := range providers {
			if p.kind == k {
				values = append(values, p.String())
			}
		}
		if len(values) == 0 && slices.Contains(c.values(k), none) {
			values = []string{none}
		}
		if len(values) > 0 {
			args = append(args, "--"+k.flag, strings.Join(values, ","))
		}
	}
	c.flags.Visit(func(flag *pflag.Flag) {
		isProvider := slices.ContainsFunc(kinds, func(k *kind) bool { return k.flag == flag.Name })
		if !isProvider && flag.Name != "contract" {
			args = append(args, Arguments(flag)...)
		}
	})
	return args
}

// Arguments returns the arguments that give a flag its present value.
func Arguments(flag *pflag.Flag) []string {
	name, value := "--"+flag.Name, flag.Value.String()
	if list, isList := flag.Value.(pflag.SliceValue); isList {
		value = strings.Join(list.GetSlice(), ",")
	}
	switch flag.NoOptDefVal {
	case "":
		return []string{name, value}
	case value:
		return []string{name}
	}
	return []string{name + "=" + value}
}
