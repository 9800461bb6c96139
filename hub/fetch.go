package hub

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/dialsieve/dialsieve/internal/atomicfile"
)

var (
	errNotFound = errors.New("the hub has no such repository or file")
	errStalled  = errors.New("nothing has arrived for five minutes")
)

const patience = 5 * time.Minute

// source is one repository. After the first file its revision is that file's commit, so that the files belong together.
type source struct {
	address, revision, token string
	progress                 func(file string, done, total int64)
}

func (s *source) fetch(ctx context.Context, name, dir string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(patience, func() { cancel(errStalled) })
	defer stall.Stop()

	response, err := s.get(ctx, name)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	want := s.readHeaders(response)
	return atomicfile.Stream(filepath.Join(dir, name), func(file io.Writer) error {
		hash, done := sha256.New(), int64(0)
		count := counter(func(n int) {
			stall.Reset(patience)
			if done += int64(n); s.progress != nil {
				s.progress(name, done, response.ContentLength)
			}
		})
		if _, err := io.Copy(io.MultiWriter(file, hash, count), response.Body); err != nil {
			return fmt.Errorf("after %d bytes: %w", done, err)
		}
		if want != "" && want != hex.EncodeToString(hash.Sum(nil)) {
			return errors.New("what arrived does not match the hub's checksum")
		}
		return nil
	})
}

func (s *source) get(ctx context.Context, name string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.address+"/resolve/"+url.PathEscape(s.revision)+"/"+name, nil)
	if err != nil {
		return nil, err
	}
	if s.token != "" {
		request.Header.Set("Authorization", "Bearer "+s.token) // net/http drops it on a redirect to another domain.
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil || response.StatusCode == http.StatusOK {
		return response, err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusNotFound:
		return nil, errNotFound
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, fmt.Errorf("the hub answered %s: check the name, and set HF_TOKEN for a private repository", response.Status)
	}
	return nil, fmt.Errorf("the hub answered %s", response.Status)
}

// readHeaders takes the commit, and returns any SHA-256, from the hub's own answer, which may be a redirect to a store.
func (s *source) readHeaders(response *http.Response) (sum string) {
	for response.Request.Response != nil && response.Header.Get("X-Repo-Commit") == "" {
		response = response.Request.Response
	}
	s.revision = cmp.Or(response.Header.Get("X-Repo-Commit"), s.revision)
	// A small file's tag is a shorter hash, of Git's.
	tag := strings.Trim(cmp.Or(response.Header.Get("X-Linked-Etag"), response.Header.Get("Etag")), `"`)
	if len(tag) == 2*sha256.Size {
		return tag
	}
	return ""
}

type counter func(n int)

func (c counter) Write(p []byte) (int, error) {
	c(len(p))
	return len(p), nil
}
