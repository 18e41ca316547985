package scenario

import (
	"bufio"
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/provider-traffic/provider-traffic/internal/pemkey"
	"github.com/provider-traffic/provider-traffic/internal/redact"
	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
)

const (
	// shortestMarker is the length of fixture.NewName. Shorter text occurs by chance.
	shortestMarker = 10
	secretsPath    = "/api/v1/secrets"
	// connectionSecret holds a resource's address, which is public.
	connectionSecret = "connection.crossplane.io/v1alpha1"
)

// sweptTests runs the suite against backends that quote requests in their
// errors, and fails it if the value of any Secret shows in a log, in the
// metrics, or in any version of a resource or an event.
type sweptTests struct{ *testing.M }

func (m sweptTests) Run() int {
	for _, backend := range []*control.Control{box.GCP.Control, box.Rancher.Control, box.OneAndOne.Control, box.Target.Proxy} {
		backend.EchoInErrors()
	}
	finish, err := record()
	if err != nil {
		fmt.Println("Cannot start the sweep for secrets:", err)
		return 1
	}
	code := m.M.Run()
	summary, err := finish().check()
	if testing.Verbose() {
		fmt.Println(summary)
	}
	if err != nil {
		fmt.Println("--- FAIL: the sweep for secrets\n" + err.Error())
		return 1
	}
	return code
}

// A recording holds lines of text by where they were seen.
type recording struct {
	lock  sync.Mutex
	lines map[string][][]byte
}

func (r *recording) add(place string, text io.Reader) {
	lines := bufio.NewReader(text)
	for line, err := lines.ReadBytes('\n'); err == nil; line, err = lines.ReadBytes('\n') {
		r.lock.Lock()
		r.lines[place] = append(r.lines[place], line)
		r.lock.Unlock()
	}
}

// fetch skips a failure, as tests stop the provider and remove CRDs.
func (r *recording) fetch(ctx context.Context, client *http.Client, place, url string) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return
	}
	if reply, err := client.Do(request); err == nil {
		defer reply.Body.Close()
		if reply.StatusCode == http.StatusOK {
			r.add(place, reply.Body)
		}
	}
}

func record() (finish func() *recording, err error) {
	client, clientErr := rest.HTTPClientFor(box.Control.Config)
	crds, err := sandbox.ProviderCRDs()
	if err := errors.Join(clientErr, err); err != nil {
		return nil, err
	}
	paths := []string{secretsPath, "/api/v1/events"}
	for _, crd := range crds {
		group, _, _ := unstructured.NestedString(crd.Object, "spec", "group")
		paths = append(paths, "/apis/"+group+"/v1alpha1/"+strings.TrimSuffix(crd.GetName(), "."+group))
	}

	r := &recording{lines: map[string][][]byte{}}
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	follow := func(client *http.Client, place, url string, pause time.Duration) {
		running.Go(func() {
			for ctx.Err() == nil {
				r.fetch(ctx, client, place, url)
				select {
				case <-ctx.Done():
				case <-time.After(pause):
				}
			}
		})
	}
	for _, path := range paths {
		follow(client, path, box.Control.Config.Host+path+"?watch=true&resourceVersion=0", 200*time.Millisecond)
	}
	metrics := box.Providers[0].MetricsURL
	follow(http.DefaultClient, "metrics", metrics, 10*time.Second)

	return func() *recording {
		r.fetch(ctx, http.DefaultClient, "metrics", metrics)
		stop()
		running.Wait()
		for _, provider := range box.Providers {
			log, _ := os.ReadFile(provider.Log) // check refuses a recording without a log.
			r.add("log", bytes.NewReader(log))
		}
		return r
	}, nil
}

func (r *recording) check() (summary string, err error) {
	markers := map[string]string{}
	for _, line := range r.lines[secretsPath] {
		var event struct{ Object corev1.Secret }
		if json.Unmarshal(line, &event) != nil || event.Object.Type == connectionSecret {
			continue
		}
		for key, value := range event.Object.Data {
			for _, marker := range markersIn(string(value)) {
				source := fmt.Sprintf("%s of the Secret %s/%s", key, event.Object.Namespace, event.Object.Name)
				markers[marker], markers[base64.RawStdEncoding.EncodeToString([]byte(marker[:len(marker)/3*3]))] = source, source
			}
		}
	}
	delete(r.lines, secretsPath)
	if len(markers) == 0 || len(r.lines["log"]) == 0 || len(r.lines["metrics"]) == 0 {
		return "", errors.New("no Secret, log or metrics were recorded")
	}

	var leaks []error
	var size, masks int
	find := finderOf(slices.Collect(maps.Keys(markers)))
	for place, lines := range r.lines {
		reported := map[string]bool{}
		for _, line := range lines {
			size, masks = size+len(line), masks+bytes.Count(line, []byte(redact.Mask))
			if marker, at := find(line); at >= 0 && !reported[markers[marker]] {
				reported[markers[marker]] = true
				leaks = append(leaks, fmt.Errorf("%s shows %s: …%s…", place, markers[marker], line[max(at-200, 0):at+len(marker)]))
			}
		}
	}
	return fmt.Sprintf("Swept %d MB for %d secret values: %d shown, %d masked", size/1e6, len(markers)/2, len(leaks), masks), errors.Join(leaks...)
}

// markersIn returns the lines of a Secret's value that must never show: of a
// kubeconfig, a key file or PEM text, only the tokens and private keys.
func markersIn(value string) (markers []string) {
	var keyFile struct {
		Key string `json:"private_key"`
	}
	if kubeconfig, err := clientcmd.Load([]byte(value)); err == nil && len(kubeconfig.Clusters) > 0 {
		value = ""
		for _, user := range kubeconfig.AuthInfos {
			value += user.Token + "\n" + user.Password + "\n" + string(user.ClientKeyData) + "\n"
		}
	} else if json.Unmarshal([]byte(value), &keyFile) == nil {
		value = keyFile.Key
	} else if strings.Contains(value, "-----BEGIN") {
		_, keys := pemkey.Split(value)
		value = strings.Join(keys, "\n")
	}
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= shortestMarker && !strings.HasPrefix(line, "-----") {
			markers = append(markers, line)
		}
	}
	return markers
}

// finderOf looks for all markers in one pass, which keeps the sweep quick. It gives -1 for none.
func finderOf(markers []string) func(text []byte) (marker string, at int) {
	start := func(text []byte) int { return int(text[0])<<8 | int(text[1]) }
	byStart := make([][]string, 1<<16)
	for _, marker := range markers {
		byStart[start([]byte(marker))] = append(byStart[start([]byte(marker))], marker)
	}
	return func(text []byte) (string, int) {
		for at := range len(text) - 1 {
			for _, marker := range byStart[start(text[at:])] {
				if len(text)-at >= len(marker) && string(text[at:at+len(marker)]) == marker {
					return marker, at
				}
			}
		}
		return "", -1
	}
}
