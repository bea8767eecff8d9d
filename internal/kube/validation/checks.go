package validation

import "sync"

// checks holds the check of each struct, by its name without the API version.
func checks() map[string]func(*value) {
	listOnce.Do(listChecks)
	return checkList
}

var (
	listOnce  sync.Once
	checkList map[string]func(*value)
)

// skipped holds the structs into which the walk does not go: metadata is checked by its owner, and a CRD by package crds.
var skipped = map[string]bool{"meta.ObjectMeta": true, "apiextensions.CustomResourceDefinitionSpec": true, "core.EphemeralContainer": true}

func listChecks() {
	checkList = map[string]func(*value){}
	for _, family := range []map[string]func(*value){
		podChecks(), containerChecks(), volumeChecks(), schedulingChecks(), workloadChecks(), jobChecks(),
		serviceChecks(), networkChecks(), storageChecks(), configChecks(), autoscalingChecks(), accessChecks(),
	} {
		for name, check := range family {
			checkList[name] = check
		}
	}
}

// requires makes a check that only requires fields.
func requires(names ...string) func(*value) {
	return func(v *value) { v.requireAll(names...) }
}

// hasEnums makes a check of fields that are only enums.
func hasEnums(names ...string) func(*value) {
	return func(v *value) { v.enums(names...) }
}

// isUnion is the check of a struct of which exactly one field must be set.
func isUnion(v *value) { v.exactlyOne() }
