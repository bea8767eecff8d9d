package history

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Published returns the record among a release's files, or nil if it has none.
func Published(release *releases.Release) (*record.Record, error) {
	for _, f := range release.Files {
		if f.Name == record.FileName {
			data, err := f.Read()
			if err != nil {
				return nil, err
			}
			return record.Parse(f.Path, data)
		}
	}
	return nil, nil
}

// Promised returns what was promised for an earlier release. The policy may have been edited since, so the records
// come first: the one that the release published, and the one beside the policy file.
func Promised(policy *matrix.Policy, release *releases.Release, version matrix.Version) (*record.Release, error) {
	published, err := Published(release)
	if row := published.Find(version); err != nil || row != nil && len(row.Files) > 0 {
		return row, err
	}
	if policy != nil {
		kept, err := record.Read(filepath.Join(filepath.Dir(policy.Path()), record.FileName))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if row := kept.Find(version); row != nil && len(row.Files) > 0 {
			return row, nil
		}
	}
	return record.Promises(policy, version), nil
}
