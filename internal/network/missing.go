package network

import (
	"errors"
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/network/netmodel"
)

// awsCommands returns the commands that fetch what the plan lacks.
func awsCommands(plan *netmodel.Plan) []string {
	var commands []string
	seen := map[string]bool{}
	for _, gap := range plan.Gaps {
		for _, listing := range gap.Needs {
			if command := awsCommand(listing, gap.VPC, plan.Region); !seen[command] {
				seen[command] = true
				commands = append(commands, command)
			}
		}
	}
	return commands
}

// awsCommand leaves out an id or a region that is not a plain word, so the line needs no quoting in any shell.
func awsCommand(listing netmodel.Listing, vpc, region string) string {
	command, file := "aws ec2 describe-"+string(listing), string(listing)+".json"
	if isPlainWord(region) {
		command += " --region " + region
	}
	if isPlainWord(vpc) {
		file = vpc + "-" + file
		switch listing {
		case netmodel.VPCs:
			command += " --vpc-ids " + vpc
		case netmodel.NATGateways:
			command += " --filter Name=vpc-id,Values=" + vpc
		default:
			command += " --filters Name=vpc-id,Values=" + vpc
		}
	}
	return command + " --output json > aws/" + file
}

// fetchedFor returns the VPC in a file name that awsCommand chose, and "" for any other name.
func fetchedFor(name string, listing netmodel.Listing) string {
	vpc, isListing := strings.CutSuffix(name, "-"+string(listing)+".json")
	if digits, isVPC := strings.CutPrefix(vpc, "vpc-"); isListing && isVPC && len(digits) >= 8 && strings.Trim(digits, "0123456789abcdef") == "" {
		return vpc
	}
	return ""
}

func isPlainWord(text string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"
	return text != "" && len(text) <= 64 && text[0] != '-' && strings.Trim(text, plain) == ""
}

func missingData(path string, plan *netmodel.Plan, commands []string) error {
	var text strings.Builder
	for _, gap := range plan.Gaps {
		if len(gap.Needs) > 0 {
			// A line break in a path or an id must not start a line that looks like one of the commands.
			text.WriteString(strings.Join(strings.Fields(fmt.Sprintf("%s uses an existing VPC, and %s.", path, gap.Why)), " "))
			break
		}
	}
	text.WriteString("\nRun these, then add --aws aws; or give --spec-only to check the rest:\n  mkdir -p aws")
	for _, command := range commands {
		text.WriteString("\n  " + command)
	}
	return errors.New(text.String())
}
