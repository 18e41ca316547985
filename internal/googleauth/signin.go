package googleauth

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"cloud.google.com/go/compute/metadata"
	"golang.org/x/oauth2"

	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

type tokenFunc func() (*oauth2.Token, error)

func (f tokenFunc) Token() (*oauth2.Token, error) { return f() }

// A signIn tells a refusal of the credentials from an outage. Google's libraries
// flatten errors to text, so it is also their transport, and notes a failure there.
type signIn struct {
	next   http.RoundTripper
	tokens oauth2.TokenSource

	// lock is held for a whole Token call, within which failure is set.
	lock    sync.Mutex
	failure error
}

func (s *signIn) Token() (*oauth2.Token, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.failure = nil
	token, err := s.tokens.Token()
	if err == nil {
		return token, nil
	}
	// Never fault.Unknown: the request that needed the token was not sent.
	class := fault.Unavailable
	if fault.Of(s.failure) == fault.Denied {
		class = fault.Denied
	}
	return nil, class.Errorf("cannot sign in to Google: %w", cmp.Or(s.failure, err))
}

func (s *signIn) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := s.next.RoundTrip(request)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		response, err = nil, explain(response)
	}
	s.failure = err
	return response, err
}

// noteMetadataFailure covers the metadata server, whose library has a transport of its own.
func (s *signIn) noteMetadataFailure(err error) {
	if answer, ok := errors.AsType[*metadata.Error](err); ok {
		s.failure = fault.ForStatus(answer.Code).Errorf("%w", answer)
	} else if _, ok := errors.AsType[*url.Error](err); ok && s.failure == nil {
		s.failure = rest.Cause(err)
	}
}

// explain returns an error that holds only a reply's status and stated
// reason. Google's libraries would quote the whole body, whoever sent it.
func explain(response *http.Response) error {
	content, _ := rest.ReadReply(response)
	var body struct {
		Error json.RawMessage `json:"error"`
	}
	// OAuth endpoints give a code, and the IAM API an object with a status.
	var reason struct{ Status string }
	if json.Unmarshal(content, &body) == nil && json.Unmarshal(body.Error, &reason) != nil {
		_ = json.Unmarshal(body.Error, &reason.Status)
	}
	status := response.StatusCode
	answer := strings.TrimSpace(fmt.Sprintf("HTTP %d %.40s", status, reason.Status))
	// A bad key gets a 400 and a missing account a 404. Without a reason, either may be a proxy's.
	explained := reason.Status != "" && (status == http.StatusBadRequest || status == http.StatusNotFound)
	if explained || fault.ForStatus(status) == fault.Denied {
		return fault.Denied.Errorf("the credentials were refused: %s", answer)
	}
	return fault.Unavailable.Errorf("the token service answered %s", answer)
}
