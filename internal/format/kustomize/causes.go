package kustomize

import (
	"regexp"
	"sync"

	"github.com/compatctl/compatctl/internal/text/phrase"
)

// cause is why the library fails, in words that quote no value from the input.
type cause struct {
	message     string
	capability  string // of the versions that do not fail; message is then a predicate
	isInInput   bool   // a file cannot be read, whatever other objects there are
	lacksTarget bool   // the object to change is absent
}

// crashed starts the error for a panic in the library.
const crashed = "the library crashed"

// knownCause is a cause and the errors that have it. Its message may refer to the pattern's groups, which match only names.
type knownCause struct {
	pattern *regexp.Regexp
	cause
}

var knownCauses = sync.OnceValue(func() []knownCause {
	when := regexp.MustCompile
	return []knownCause{
		{when(`^` + crashed), cause{message: "kustomize crashes on this"}},
		{when(`mapping key "[^"]*" already defined`), cause{message: "refuses a resource in which a key is repeated", capability: "resources.repeated-keys", isInInput: true}},
		{when(`unable to parse SM or JSON patch|illegally qualifies as both`), cause{message: "the patch is neither a list of JSON operations nor an object with a kind and a name", isInInput: true}},
		{when(`MalformedYAMLError|yaml: (line \d+|unknown anchor|did not find|found |invalid |mapping values|control char)`), cause{message: "invalid YAML", isInInput: true}},
		{when(`missing (Resource metadata|kind in object|metadata\.name in object)|invalid document separator`), cause{message: "a document is not an object with a kind and a name", isInInput: true}},
		{when(`empty item at (\S+) in object`), cause{message: "the list at $1 has an empty item", isInInput: true}},
		{when(`already registered id: ([^\s']+)`), cause{message: "the object $1 is there twice"}},
		{when(`namespace transformation produces ID conflict`), cause{message: "two objects have the same kind and name once they are in this namespace"}},

		{when(`multiple matches for Id ([^\s;]+)`), cause{message: "the patch for $1 matches several objects"}},
		{when(`no matches for Id ([^\s;]+)`), cause{message: "the patch is for $1, and there is no such object", lacksTarget: true}},
		{when(`must specify a target for JSON patch|must specify the target name`), cause{message: "a JSON patch needs a target", isInInput: true}},
		{when(`must specify (one of patch and path|file path or|either)|empty file path and empty|can't be set at the same time`), cause{message: "a patch needs either path or patch", isInInput: true}},
		{when(`Multiple Strategic-Merge Patches`), cause{message: "a patch with a target may have only one document", isInInput: true}},
		{when(`(\w+) operation does not apply|error in (remove) for path`), cause{message: "a JSON patch cannot $1$2 at a path that the object does not have"}},
		{when(`testing value \S+ failed|test failed`), cause{message: "a test operation of the JSON patch fails"}},
		{when(`Unexpected kind|invalid index`), cause{message: "an operation of the JSON patch is not valid"}},

		{when(`unable to find or create field`), cause{message: "the replacement cannot create its field"}},
		{when(`unable to find field "[^\n]*" in replacement target: `), cause{message: "the replacement's field path does not fit the object"}},
		{when(`unable to find field "([^\n]*)" in replacement target`), cause{message: "refuses a replacement into $1, which the object does not have", capability: "replacements.absent-field"}},
		{when(`nothing selected by ([^\s:]+)`), cause{message: "the replacement's source $1 matches no object"}},
		{when(`multiple matches for selector ([^\s:]+)`), cause{message: "the replacement's source $1 matches several objects"}},
		{when("fieldPath `([^`]*)` is missing for replacement source"), cause{message: "the replacement's source has no $1"}},
		{when(`options\.index \S+ is out of bounds`), cause{message: "the replacement's index lies beyond the parts of the value"}},
		{when(`must specify a source|must specify resources to select|mutually exclusive`), cause{message: "a replacement needs one source, and targets with select", isInInput: true}},

		{when(`does not exist; cannot merge or replace`), cause{message: "the generator is to merge with or replace an object that does not exist", lacksTarget: true}},
		{when(`behavior must be merge or replace`), cause{message: "an object of the generator's name exists, so its behavior must be merge or replace"}},
		{when(`invalid literal source|is not a valid key name|illegally repeats the key|invalid utf8 bytes`), cause{message: "a key or a KEY=VALUE pair of the generator is invalid or repeated", isInInput: true}},
		{when(`resource with name (\S+) does not match a config`), cause{message: "replicas names $1, and there is no such workload", lacksTarget: true}},
		{when(`cannot be mapped to a field|field specified in var`), cause{message: "the object or field that a var refers to does not exist"}},
		{when(`var '([^']*)' already encountered`), cause{message: "the var $1 is defined twice"}},
		{when(`found multiple possible referrals`), cause{message: "a reference by name fits several objects"}},
		{when(`(?i)wrong node kind|expected sequence or mapping node`), cause{message: "a field holds a list, a mapping or a single value where kustomize expects another of these"}},
	}
})

// resourceID matches the library's KIND.VERSION.GROUP/NAME.NAMESPACE.
var resourceID = regexp.MustCompile(`(\w+)\.[^/\s]+/(\S+)\.(?:\[noNs\]|[\w-]+)`)

func causeOf(err error) cause {
	message := err.Error()
	for _, known := range knownCauses() {
		if match := known.pattern.FindStringSubmatchIndex(message); match != nil {
			found := known.cause
			found.message = string(known.pattern.ExpandString(nil, found.message, message, match))
			found.message = phrase.Shorten(resourceID.ReplaceAllString(found.message, "$1 $2"), 200)
			return found
		}
	}
	return cause{message: "the build fails here; kustomize build prints the reason, which may quote secrets"}
}
