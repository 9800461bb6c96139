package hub

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/internal/bert"
	"github.com/dialsieve/dialsieve/internal/fixture"
)

// fakeHub answers as Hugging Face does: it sends weights from a store, which sendWeights plays.
func fakeHub(t *testing.T, dir string, sendWeights func(w http.ResponseWriter, data []byte)) (o Options, requests *[]string) {
	t.Setenv("HF_TOKEN", "")
	requests = new([]string)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		*requests = append(*requests, r.URL.Path)
		data, err := os.ReadFile(filepath.Join(dir, path.Base(r.URL.Path)))
		if strings.HasPrefix(r.URL.Path, "/store/") {
			sendWeights(w, data)
			return
		}
		w.Header().Set("X-Repo-Commit", "c0ffee")
		switch {
		case err != nil || !strings.HasPrefix(r.URL.Path, "/team/tiny/"):
			http.NotFound(w, r)
		case path.Base(r.URL.Path) == bert.WeightsFile:
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
			http.Redirect(w, r, "/store/"+bert.WeightsFile, http.StatusFound)
		default:
			_, _ = w.Write(data)
		}
	}))
	t.Cleanup(server.Close)
	return Options{Cache: t.TempDir(), Endpoint: server.URL}, requests
}

func send(w http.ResponseWriter, data []byte) { _, _ = w.Write(data) }

func TestAPullFetchesOneCommitOnceAndMendsDamage(t *testing.T) {
	o, requests := fakeHub(t, fixture.TinyBERT(t), send)
	arrived := map[string]int64{}
	o.Progress = func(file string, done, _ int64) { arrived[file] = done }
	folder, err := Pull(t.Context(), "team/tiny", o)
	require.NoError(t, err)
	info, err := os.Stat(filepath.Join(folder, bert.WeightsFile))
	require.NoError(t, err)
	assert.Equal(t, info.Size(), arrived[bert.WeightsFile])
	assert.Contains(t, *requests, "/team/tiny/resolve/c0ffee/vocab.txt")

	*requests = nil
	_, err = Pull(t.Context(), "team/tiny", o)
	require.NoError(t, err)
	assert.Empty(t, *requests)

	require.NoError(t, os.Truncate(filepath.Join(folder, bert.WeightsFile), 100))
	_, err = Pull(t.Context(), "team/tiny", o)
	require.NoError(t, err)
	_, err = bert.Open(folder)
	assert.NoError(t, err)
}

func TestAFailedPullLeavesNothing(t *testing.T) {
	fails := func(ctx context.Context, repository string, o Options, want string) {
		_, err := Pull(ctx, repository, o)
		assert.ErrorContains(t, err, want)
		left, err := os.ReadDir(o.Cache)
		require.NoError(t, err)
		assert.Empty(t, left, want)
	}
	dir := fixture.TinyBERT(t)
	for want, sendWeights := range map[string]func(http.ResponseWriter, []byte){
		"unexpected EOF": func(w http.ResponseWriter, data []byte) {
			w.Header().Set("Content-Length", fmt.Sprint(len(data)))
			send(w, data[:len(data)/2])
		},
		"checksum": func(w http.ResponseWriter, data []byte) { data[len(data)-4]++; send(w, data) },
		"503":      func(w http.ResponseWriter, _ []byte) { w.WriteHeader(http.StatusServiceUnavailable) },
	} {
		o, _ := fakeHub(t, dir, sendWeights)
		fails(t.Context(), "team/tiny", o, want)
	}

	o, requests := fakeHub(t, dir, send)
	fails(t.Context(), "team/other", o, "no such repository")
	fails(t.Context(), "../tiny", o, "not a repository's name")
	ctx, cancel := context.WithCancel(t.Context())
	o.Progress = func(string, int64, int64) { cancel() }
	fails(ctx, "team/tiny", o, "canceled")

	require.NoError(t, os.WriteFile(filepath.Join(dir, bert.ConfigFile), []byte(`{"model_type": "gpt2"}`), 0o600))
	*requests = nil
	fails(t.Context(), "team/tiny", o, "only bert")
	assert.Len(t, *requests, 1)
}
