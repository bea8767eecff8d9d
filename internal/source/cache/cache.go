// Package cache keeps answers from the network on disk. It is only ever an aid: an entry that cannot be
// written is dropped, and one that is damaged counts as absent.
//
// An entry is one file, a line of JSON and then the body, and is replaced by rename.
// Runs therefore need no lock, and a kill leaves the old entry or the new one.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/compatctl/compatctl/internal/atomicfile"
	"github.com/compatctl/compatctl/internal/limits"
)

const (
	// FolderVariable names the environment variable that moves the cache.
	FolderVariable = "COMPATCTL_CACHE_DIR"

	format       = "http-1" // a new format gets a new folder, so that versions of compatctl can share a cache
	headerBytes  = 64 << 10
	abandonedAge = time.Hour
)

// Cache is safe for concurrent use. The zero value keeps nothing.
type Cache struct {
	folder string
	swept  sync.Once
}

// Entry is one answer.
type Entry struct {
	Missing bool   `json:"missing,omitempty"` // the server said that there is no such thing
	ETag    string `json:"etag,omitempty"`
	Link    string `json:"link,omitempty"`
	Body    []byte `json:"-"`
}

type header struct {
	Entry

	Size     int    `json:"size"`
	Checksum uint32 `json:"crc32"`
}

// In returns the cache in a folder, which is made at the first write.
func In(folder string) *Cache { return &Cache{folder: filepath.Join(folder, format)} }

// Default returns the user's cache, or one that keeps nothing if the user has no cache folder.
func Default() *Cache {
	if folder := os.Getenv(FolderVariable); folder != "" {
		return In(folder)
	}
	folder, err := os.UserCacheDir()
	if err != nil {
		return &Cache{}
	}
	return In(filepath.Join(folder, "compatctl"))
}

// path hashes the key, which may hold a password.
func (c *Cache) path(key string) string {
	sum := sha256.Sum256([]byte(key))
	return filepath.Join(c.folder, hex.EncodeToString(sum[:]))
}

// Get returns the entry for key, if there is a sound one.
func (c *Cache) Get(key string) (Entry, bool) {
	if c.folder == "" {
		return Entry{}, false
	}
	path := c.path(key)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > limits.FileBytes+headerBytes {
		return Entry{}, false
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return Entry{}, false
	}
	return decode(data)
}

func decode(data []byte) (Entry, bool) {
	line, body, whole := bytes.Cut(data, []byte("\n"))
	var h header
	if !whole || json.Unmarshal(line, &h) != nil || h.Size != len(body) || h.Checksum != crc32.ChecksumIEEE(body) {
		return Entry{}, false
	}
	h.Body = body
	return h.Entry, true
}

func encode(entry Entry) []byte {
	line, _ := json.Marshal(header{entry, len(entry.Body), crc32.ChecksumIEEE(entry.Body)}) // strings and numbers cannot fail
	return append(append(line, '\n'), entry.Body...)
}

// Put keeps an entry if it can. If it cannot, it tries to drop the old one, which is now known to be stale.
func (c *Cache) Put(key string, entry Entry) {
	if c.folder == "" || os.MkdirAll(c.folder, 0o700) != nil {
		return
	}
	c.swept.Do(c.sweep)
	if atomicfile.Write(c.path(key), encode(entry), 0o600) != nil {
		c.Drop(key)
	}
}

// Drop forgets an entry if it can.
func (c *Cache) Drop(key string) {
	if c.folder != "" {
		_ = os.Remove(c.path(key))
	}
}

// sweep removes the temporary files of runs that were killed.
func (c *Cache) sweep() {
	entries, _ := os.ReadDir(c.folder)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".tmp") {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAge {
			_ = os.Remove(filepath.Join(c.folder, entry.Name()))
		}
	}
}
