package main

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/compatctl/compatctl/internal/limits"
)

// These scripts have two more commands:
//
//	package FOLDER ARCHIVE   write a chart archive, as helm package does but with every file
//	crowd ARCHIVE N          write a chart archive with N% of the entries that an archive may have
func TestHelm(t *testing.T) {
	runScripts(t, "helm", map[string]scriptCommand{"package": packageChart, "crowd": writeCrowdedChart})
}

func writeChartArchive(ts *testscript.TestScript, path string, fill func(add func(name string, data []byte))) {
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.Create(path)
	ts.Check(err)
	zipped := gzip.NewWriter(file)
	archive := tar.NewWriter(zipped)
	fill(func(name string, data []byte) {
		ts.Check(archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(data)), Mode: 0o644}))
		_, err := archive.Write(data)
		ts.Check(err)
	})
	ts.Check(errors.Join(archive.Close(), zipped.Close(), file.Close()))
}

func packageChart(ts *testscript.TestScript, _ bool, args []string) {
	folder := ts.MkAbs(args[0])
	writeChartArchive(ts, ts.MkAbs(args[1]), func(add func(string, []byte)) {
		ts.Check(fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				add(filepath.Base(folder)+"/"+name, []byte(ts.ReadFile(filepath.Join(folder, name))))
			}
			return err
		}))
	})
}

func writeCrowdedChart(ts *testscript.TestScript, _ bool, args []string) {
	percent, err := strconv.Atoi(args[1])
	ts.Check(err)
	writeChartArchive(ts, ts.MkAbs(args[0]), func(add func(string, []byte)) {
		add("c/Chart.yaml", []byte("name: c\nversion: 1.0.0\n"))
		for i := range limits.ArchiveEntries * percent / 100 {
			add("c/files/"+strconv.Itoa(i), nil)
		}
	})
}
