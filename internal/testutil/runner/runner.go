// Package runner reads action.yml as a GitHub runner does, as far as our own Action needs. It is for tests only.
package runner

import (
	"os"
	"regexp"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Action is a composite action.
type Action struct {
	Name, Description string
	Branding          map[string]string
	Inputs            map[string]struct{ Description, Default string }
	Outputs           map[string]struct{ Description, Value string }
	Runs              struct {
		Using string
		Steps []Step
	}
}

// Step is one step of an Action.
type Step struct {
	ID, If, Uses, Shell, Run string
	With, Env                map[string]string
}

// Read reads an action.yml.
func Read(path string) (*Action, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var action Action
	return &action, yamldoc.DecodeTrusted(data, &action)
}

var inputExpression = regexp.MustCompile(`\$\{\{ inputs\.([\w-]+) }}`)

// Env returns a step's environment as NAME=VALUE, with the inputs that are given and the defaults of the others.
func (a *Action) Env(step Step, inputs map[string]string) []string {
	var env []string
	for name, value := range step.Env {
		env = append(env, name+"="+inputExpression.ReplaceAllStringFunc(value, func(expression string) string {
			input := inputExpression.FindStringSubmatch(expression)[1]
			if given, found := inputs[input]; found {
				return given
			}
			return a.Inputs[input].Default
		}))
	}
	return env
}

// Outputs reads the entries of a GITHUB_OUTPUT file that have a delimiter.
func Outputs(text string) map[string]string {
	outputs := map[string]string{}
	for text != "" {
		var head string
		head, text, _ = strings.Cut(text, "\n")
		if name, delimiter, found := strings.Cut(head, "<<"); found {
			outputs[name], text, _ = strings.Cut(text, "\n"+delimiter+"\n")
		}
	}
	return outputs
}
