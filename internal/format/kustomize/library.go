package kustomize

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/compatctl/compatctl/internal/limits"
)

// Object is one object that a build gives.
type Object struct {
	Text     string // as kustomize prints it
	resource *resource.Resource
}

// libraryLock serialises builds: the library keeps its OpenAPI schema in a global variable.
var libraryLock sync.Mutex

// deprecatedFields are those for which the library prints a warning.
var deprecatedFields = []string{"bases", "commonLabels", "imageTags", "patchesJson6902", "patchesStrategicMerge", "vars"}

// runLibrary builds with the steps that are on. Its errors may quote any input, so they must not be shown.
func (b *Build) runLibrary(steps []*step, isOn func(*step) bool) (objects []Object, err error) {
	libraryLock.Lock()
	defer libraryLock.Unlock()
	defer silence(slices.ContainsFunc(steps, func(s *step) bool { return slices.Contains(deprecatedFields, s.field) }))()
	if slices.ContainsFunc(steps, func(s *step) bool { return s.field == "openapi" }) {
		openapi.ResetOpenAPI()
		defer openapi.ResetOpenAPI()
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s: %v", crashed, cause)
		}
	}()
	// A copy operation can double an object. The limit on that is another global variable.
	defer func(limit int64) { jsonpatch.AccumulatedCopySizeLimit = limit }(jsonpatch.AccumulatedCopySizeLimit)
	jsonpatch.AccumulatedCopySizeLimit = limits.PatchCopies
	options := &krusty.Options{
		Reorder: krusty.ReorderOptionUnspecified, PluginConfig: types.DisabledPluginConfig(),
		LoadRestrictions: types.LoadRestrictionsNone, // followFile has noted where they would apply
	}
	built, err := krusty.MakeKustomizer(options).Run(memory{filesys.MakeFsInMemory(), b, isOn}, virtualTop)
	if err != nil && strings.Contains(err.Error(), "the accumulated size increase of copy") {
		return nil, limits.ErrPatchCopies
	}
	if err != nil {
		return nil, err
	}
	for _, r := range built.Resources() {
		text, err := r.AsYAML()
		if err != nil {
			return nil, err
		}
		objects = append(objects, Object{string(text), r})
	}
	return objects, nil
}

// silence keeps the library from printing, and returns the function that undoes that. The library has no option for it:
// it writes to the standard logger, and its warnings about deprecated fields to os.Stderr.
func silence(stderrToo bool) (restore func()) {
	logged := log.Writer()
	log.SetOutput(fatalToPanic{})
	if !stderrToo {
		return func() { log.SetOutput(logged) }
	}
	stderr := os.Stderr
	os.Stderr = nil // writing to a nil file fails, and does nothing else
	return func() {
		os.Stderr = stderr
		log.SetOutput(logged)
	}
}

// fatalToPanic discards log output. The library calls log.Fatal on some input; a panic comes before that exits, and can be recovered.
type fatalToPanic struct{}

func (fatalToPanic) Write(message []byte) (int, error) {
	var callers [8]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasPrefix(frame.Function, "log.Fatal") {
			panic(string(message))
		}
	}
	return len(message), nil
}

// virtualTop is where the library believes the top kustomization to be. It is deep, to leave room for ../ in references.
var virtualTop = filepath.FromSlash(strings.Repeat("/_", 64))

// memory is the file system that the library is given. It holds only what the plan has read, with each kustomization
// file rewritten. The library calls no method but the two below.
type memory struct {
	filesys.FileSystem

	build *Build
	isOn  func(*step) bool
}

func (m memory) realPath(virtual string) string {
	relative, err := filepath.Rel(virtualTop, virtual)
	if err != nil {
		return ""
	}
	return m.build.tree.Join(m.build.Folder, relative)
}

func (m memory) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	path = filepath.Clean(path)
	if m.build.folders[m.realPath(path)] != nil {
		return filesys.ConfirmedDir(path), "", nil
	}
	return filesys.ConfirmedDir(filepath.Dir(path)), filepath.Base(path), nil
}

func (m memory) ReadFile(virtual string) ([]byte, error) {
	path := m.realPath(virtual)
	if k := m.build.folders[filepath.Dir(path)]; k != nil && IsFileName(path) {
		if filepath.Base(path) == fileNames[0] {
			return k.encode(m.isOn)
		}
	} else if content, found := m.build.content[path]; found {
		return content, nil
	}
	return nil, fs.ErrNotExist
}
