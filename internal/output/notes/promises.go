package notes

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/matrix"
)

// promises is what the project says of the release and of the previous one.
type promises struct {
	now, before *record.Release // before is nil without a previous release, and if it is unknown
	from        matrix.Version  // the previous release's version
	unknown     bool            // a record that would tell before cannot be read
}

func promisesOf(run *engine.Run) promises {
	request := run.Request()
	p := promises{now: record.Promises(request.Policy, run.Set.Version)}
	if run.Previous != nil && request.Policy != nil {
		var err error
		p.from = run.Previous.Version
		p.before, err = history.Promised(request.Policy, request.Previous, p.from)
		p.unknown = err != nil
	}
	return p
}

// promiseActions says which promises were narrowed, although the files may still work.
func (w *writer) promiseActions() []string {
	var actions []string
	now, before := w.promises.now, w.promises.before
	if from := now.UpgradeFrom; !from.IsZero() && (before == nil || before.UpgradeFrom.Compare(from) < 0 || !now.Upgrades(w.promises.from)) {
		actions = append(actions, fmt.Sprintf("**If you run a release before %[1]s, upgrade to %[1]s first.** This release cannot replace an older one directly.", code(from.Text())))
	}
	if before == nil {
		return actions
	}
	for _, c := range w.clients {
		promise := now.Client(c.Name)
		if promise == nil {
			continue
		}
		// Versions that the files themselves have lost already have an action.
		had, past := versions(c.Previous), "promised no versions"
		if was := before.Client(c.Name); was != nil && !was.Promised.IsEmpty() {
			had, past = was.Promised, "supported "+code(was.Promised.String())
		}
		if !had.Intersect(versions(c.Compatible)).Minus(promise.Promised).Finals().IsEmpty() {
			actions = append(actions, fmt.Sprintf("**Use %s %s.** Other versions are not supported, where %s %s.",
				displayName(c.Name), code(promise.Promised.String()), w.previous, past))
		}
	}
	for _, component := range now.Components {
		use := fmt.Sprintf("**Use %s %s.**", code(component.Client), code(component.Versions.String()))
		switch had, named := before.Component(component.Client); {
		case !named:
			actions = append(actions, fmt.Sprintf("%s This release needs it, where %s named no version.", use, w.previous))
		case !had.Minus(component.Versions).Finals().IsEmpty():
			actions = append(actions, fmt.Sprintf("%s This release needs it, where %s took %s.", use, w.previous, code(had.String())))
		}
	}
	return actions
}

// componentTable lists what the release needs of other components.
func (w *writer) componentTable() string {
	var rows [][]string
	for _, component := range w.promises.now.Components {
		rows = append(rows, []string{cell(component.Client), cell(component.Versions.String())})
	}
	return table([]string{"Component", "Needed"}, rows)
}

// upgradeLimit repeats the oldest release to upgrade from, for those who skip releases.
func (w *writer) upgradeLimit() string {
	if from := w.promises.now.UpgradeFrom; !from.IsZero() {
		return fmt.Sprintf("This release can be installed over %s or newer.\n", code(from.Text()))
	}
	return ""
}
