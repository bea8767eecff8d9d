package action

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/format/helm/chartvalues"
	"github.com/compatctl/compatctl/releases"
)

// chartValues reads the inputs values, set and explore.
func (j *Job) chartValues(ctx context.Context, opener *releases.Opener) (helm.UserValues, error) {
	lines := func(input string) []string {
		var all []string
		for line := range strings.Lines(j.getenv("INPUT_" + input)) {
			if line = strings.TrimSpace(line); line != "" {
				all = append(all, line)
			}
		}
		return all
	}
	var user helm.UserValues
	explore := cmp.Or(strings.TrimSpace(j.getenv("INPUT_EXPLORE")), "false")
	var err error
	if user.Explore, err = strconv.ParseBool(explore); err != nil {
		return user, fmt.Errorf("the input explore is %q, and must be true or false", explore)
	}
	files, err := helm.ReadValuesFiles(ctx, opener.Open, lines("VALUES"))
	if err != nil {
		return user, fmt.Errorf("the input values: %w", err)
	}
	if user.Values, user.AllDocuments, err = (chartvalues.Flags{Files: files, Set: lines("SET")}).Merge(); err != nil {
		return user, fmt.Errorf("the inputs values and set: %w", err)
	}
	user.OnlyForCharts = user.Explore || len(user.Values) > 0
	return user, nil
}
