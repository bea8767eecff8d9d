package sourcename

import "testing"

func TestFolderVersion(t *testing.T) {
	for folder, want := range map[string]string{"a/v1.2": "v1.2.0", "1.2.3/": "v1.2.3", "v1.2.3-rc.1": "v1.2.3-rc.1", "1.2": "", "v1": "", "v1.2.3/out": ""} {
		if got := FolderVersion(folder); got.IsZero() != (want == "") || want != "" && got.String() != want {
			t.Errorf("%s gave %s", folder, got)
		}
	}
}
