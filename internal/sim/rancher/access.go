package rancher

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/rancher/norman/types"
)

type user struct {
	id     string
	groups []string
	admin  bool
}

var admin = &user{id: "user-admin", admin: true}

type access int

const (
	noAccess access = iota
	readAccess
	ownerAccess
)

type callerKey struct{}

func callerOf(request *types.APIContext) *user {
	caller, _ := request.Request.Context().Value(callerKey{}).(*user)
	return caller
}

func (s *Simulator) authenticate(r *http.Request) *user {
	if key, secret, ok := r.BasicAuth(); ok {
		return s.userOf(key + ":" + secret)
	}
	if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		return s.userOf(token)
	}
	return nil
}

// accessOf follows the per-object roles, which a controller makes a moment after the object.
func accessOf[T object](caller *user, r record[T]) access {
	switch {
	case caller.admin:
		return ownerAccess
	case time.Now().Before(r.grantedAt):
		return noAccess
	case r.object.meta().Annotations[creatorAnnotation] == caller.id:
		return ownerAccess
	}
	granted := noAccess
	for _, member := range r.object.members() {
		if member.UserPrincipalName != "local://"+caller.id && !slices.Contains(caller.groups, member.GroupPrincipalName) {
			continue
		}
		if member.AccessType == "owner" {
			return ownerAccess
		}
		granted = readAccess
	}
	return granted
}

func (s *Simulator) userOf(token string) *user {
	if token == s.Token() {
		return admin
	}
	return s.users[token]
}

// AddUser adds a standard user, who may create objects and sees only those that they made or are a member of.
// Their principal is local://<id>.
func (s *Simulator) AddUser(id, token string, groupPrincipals ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.users[token] = &user{id: id, groups: groupPrincipals}
}
