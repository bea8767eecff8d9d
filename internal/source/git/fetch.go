package git

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

const longestFetch = 10 * time.Minute

func (r *Repo) mayFetch() bool { return r.options.Fetch && !r.options.Offline }

// fetch brings one commit from origin. It asks for the commit by its id, so that no ref is written.
func (r *Repo) fetch(ctx context.Context, ref string) (object, error) {
	id := ref
	if !isObjectID(ref) {
		refs, err := r.listRemote(ctx)
		if err != nil {
			return object{}, err
		}
		id = cmp.Or(refs[ref], refs["refs/tags/"+ref], refs["refs/heads/"+strings.TrimPrefix(ref, "origin/")])
	}
	if id == "" {
		return object{}, errMissing
	}
	if commit, err := r.objects.read(id + "^{commit}"); err == nil {
		return commit, nil
	}
	args := []string{"-c", "gc.auto=0", "-c", "maintenance.auto=false", "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"}
	if r.IsShallow(ctx) { // --depth would make a whole clone shallow
		args = append(args, "--depth=1")
	}
	if _, err := r.remoteOutput(ctx, append(args, "origin", id)...); err != nil {
		return object{}, fmt.Errorf("cannot fetch %s: %w", ref, err)
	}
	return r.objects.read(id + "^{commit}")
}

// listRemote returns the commit of each branch and tag of origin. A clone without that remote has none.
func (r *Repo) listRemote(ctx context.Context) (map[string]string, error) {
	if r.remoteRefs != nil {
		return r.remoteRefs, nil
	}
	refs := map[string]string{}
	if r.config(ctx, "--get", "remote.origin.url") != "" {
		listed, err := r.remoteOutput(ctx, "ls-remote", "--heads", "--tags", "origin")
		if err != nil {
			return nil, fmt.Errorf("cannot list the tags of origin: %w", err)
		}
		for line := range strings.Lines(listed) {
			if id, ref, found := strings.Cut(strings.TrimSpace(line), "\t"); found && isObjectID(id) {
				refs[strings.TrimSuffix(ref, "^{}")] = id // an annotated tag's commit follows the tag itself
			}
		}
	}
	r.remoteRefs = refs
	return refs, nil
}

func (r *Repo) config(ctx context.Context, args ...string) string {
	value, _ := r.output(ctx, append([]string{"config"}, args...)...) // it fails for a key that is not set
	return strings.TrimSpace(value)
}

func (r *Repo) remoteOutput(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, longestFetch)
	defer cancel()
	if r.remoteEnv == nil {
		r.remoteEnv = append([]string{}, r.jobToken(ctx)...)
	}
	cmd := r.command(ctx, args...)
	cmd.Env = append(cmd.Env, r.remoteEnv...)
	return outputOf(cmd)
}

// jobToken returns the environment that makes git send an Actions job's token to the job's own server, and to
// no other. It is for a checkout that kept no credentials.
func (r *Repo) jobToken(ctx context.Context) []string {
	server := strings.TrimSuffix(os.Getenv("GITHUB_SERVER_URL"), "/") + "/"
	token := strings.TrimSpace(os.Getenv("GITHUB_TOKEN"))
	if token == "" || !strings.HasPrefix(server, "https://") || r.config(ctx, "--get-urlmatch", "http.extraheader", server) != "" {
		return nil
	}
	n, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // 0 if it is not set
	return []string{
		fmt.Sprintf("GIT_CONFIG_COUNT=%d", n+1),
		fmt.Sprintf("GIT_CONFIG_KEY_%d=http.%s.extraheader", n, server),
		fmt.Sprintf("GIT_CONFIG_VALUE_%d=Authorization: Basic %s", n, base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token))),
	}
}
