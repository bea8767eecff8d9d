package githubtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"unicode/utf8"
)

type edit struct {
	Body       *string `json:"body"`
	Tag        *string `json:"tag_name"`
	Draft      *bool   `json:"draft"`
	Prerelease *bool   `json:"prerelease"`
}

// readEdit answers 422 and returns false for what GitHub would refuse.
func (c call) readEdit(limit int) (e edit, ok bool) {
	if json.NewDecoder(c.r.Body).Decode(&e) != nil || e.Body != nil && utf8.RuneCountInString(*e.Body) > limit {
		refuse(c.w, http.StatusUnprocessableEntity, "Validation Failed")
		return e, false
	}
	return e, true
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// editRelease takes the tag off a draft unless the edit repeats it, as GitHub has been seen to do.
func (c call) editRelease() {
	release := c.find(func(r *Release) bool { return r.id == number(c.r.PathValue("id")) })
	if release == nil {
		return
	}
	if e, ok := c.readEdit(125_000); ok {
		if release.Draft {
			release.Tag = fmt.Sprintf("untagged-%d", release.id)
		}
		assign(&release.Body, e.Body)
		assign(&release.Tag, e.Tag)
		assign(&release.Draft, e.Draft)
		assign(&release.Prerelease, e.Prerelease)
		reply(c.w, c.r, c.describe(release))
	}
}

func (c call) describeComment(comment *Comment) object {
	return object{
		"id": comment.id, "body": comment.Body, "user": object{"login": comment.Author},
		"html_url": fmt.Sprintf("%s/%s/pull/%d#issuecomment-%d", c.URL, c.name, comment.number, comment.id),
	}
}

func (c call) listComments() {
	var items []object
	for _, comment := range c.comments {
		if int64(comment.number) == number(c.r.PathValue("number")) {
			items = append(items, c.describeComment(comment))
		}
	}
	c.replyPage(items)
}

func (c call) createComment() {
	if e, ok := c.readEdit(65_536); ok {
		comment := &Comment{Author: Bot, id: c.newID(), number: int(number(c.r.PathValue("number")))}
		if tokenOf(c.r) == PersonalToken {
			comment.Author = Login
		}
		assign(&comment.Body, e.Body)
		c.comments = append(c.comments, comment)
		c.w.WriteHeader(http.StatusCreated)
		reply(c.w, c.r, c.describeComment(comment))
	}
}

func (c call) editComment() {
	for _, comment := range c.comments {
		if comment.id == number(c.r.PathValue("id")) {
			if e, ok := c.readEdit(65_536); ok {
				assign(&comment.Body, e.Body)
				reply(c.w, c.r, c.describeComment(comment))
			}
			return
		}
	}
	c.notFound()
}
