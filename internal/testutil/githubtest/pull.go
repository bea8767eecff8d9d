package githubtest

import (
	"maps"
	"slices"
)

// AddPullFiles adds files to a pull request, each path with a status such as "added" or "modified".
func (s *Server) AddPullFiles(repo string, number int, statuses map[string]string) {
	defer s.lock()()
	pulls := s.repo(repo).pulls
	for _, path := range slices.Sorted(maps.Keys(statuses)) {
		pulls[number] = append(pulls[number], object{"filename": path, "status": statuses[path]})
	}
}

func (c call) listPullFiles() {
	if files, found := c.pulls[int(number(c.r.PathValue("number")))]; found {
		c.replyPage(files)
	} else {
		c.notFound()
	}
}
