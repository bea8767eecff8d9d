package githubtest

import (
	"maps"
	"slices"
	"strings"
)

// AddPullFiles adds files to a pull request, each path with a status such as "added", "modified" or
// "renamed from PATH".
func (s *Server) AddPullFiles(repo string, number int, statuses map[string]string) {
	defer s.lock()()
	pulls := s.repo(repo).pulls
	for _, path := range slices.Sorted(maps.Keys(statuses)) {
		status, old, _ := strings.Cut(statuses[path], " from ")
		pulls[number] = append(pulls[number], object{"filename": path, "status": status, "previous_filename": old})
	}
}

func (c call) listPullFiles() {
	if files, found := c.pulls[int(number(c.r.PathValue("number")))]; found {
		c.replyPage(files)
	} else {
		c.notFound()
	}
}
