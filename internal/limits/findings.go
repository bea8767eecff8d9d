package limits

import "fmt"

// Findings is how much the rules may report about one release, before the engine drops what is not worth showing.
const Findings = 100_000

// ErrFindings is the error for a release with more.
var ErrFindings = Error(fmt.Sprintf("more than the limit of %d findings for a run", Findings))
