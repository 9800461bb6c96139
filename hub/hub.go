// Package hub fetches a pretrained BERT from Hugging Face into the user's cache.
//
// It is the only part of the SDK that uses the network.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/dialsieve/dialsieve/internal/bert"
)

// Multilingual is the BERT of the Bangla paper. It knows 104 languages.
const Multilingual = "google-bert/bert-base-multilingual-cased"

// Options may all be left out.
type Options struct {
	// Cache defaults to $DIALSIEVE_CACHE, or else to "dialsieve" in the user's cache folder.
	Cache string
	// Endpoint defaults to $HF_ENDPOINT, or else to Hugging Face's own.
	Endpoint string
	// Token opens a private repository. It defaults to $HF_TOKEN.
	Token string
	// Progress is told of each file's bytes as they arrive. The total is -1 if it is not known.
	Progress func(file string, done, total int64)
}

var repositoryName = regexp.MustCompile(`^(\w[\w.-]*/)?\w[\w.-]*$`)

// Folder returns where a repository is, or would be once pulled.
func Folder(repository string, o Options) (string, error) {
	if !repositoryName.MatchString(repository) || strings.Contains(repository, "--") {
		return "", fmt.Errorf("%.80q is not a repository's name, such as %s", repository, Multilingual)
	}
	cache := cmp.Or(o.Cache, os.Getenv("DIALSIEVE_CACHE"))
	if cache == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("set DIALSIEVE_CACHE: %w", err)
		}
		cache = filepath.Join(user, "dialsieve")
	}
	return filepath.Join(cache, strings.Replace(repository, "/", "--", 1)), nil
}

// Pull returns a repository's folder, and fetches it first unless a sound one is there.
// The folder appears only once all its files have arrived and passed their checks.
func Pull(ctx context.Context, repository string, o Options) (string, error) {
	folder, err := Folder(repository, o)
	if err != nil {
		return "", err
	}
	if _, err := bert.Open(folder); err == nil {
		return folder, nil
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o777); err != nil {
		return "", err
	}
	staging, err := os.MkdirTemp(filepath.Dir(folder), ".pull-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(staging) }() // After the rename there is nothing to remove.

	// The folder inside has the user's usual permissions, which MkdirTemp's has not.
	fresh := filepath.Join(staging, filepath.Base(folder))
	if err := fetchAll(ctx, repository, fresh, o); err != nil {
		return "", fmt.Errorf("%s: %w", repository, err)
	}
	if _, err := bert.Open(folder); err == nil {
		return folder, nil // Another pull was quicker.
	}
	return folder, errors.Join(os.RemoveAll(folder), os.Rename(fresh, folder))
}

func fetchAll(ctx context.Context, repository, dir string, o Options) error {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	endpoint := strings.TrimRight(cmp.Or(o.Endpoint, os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	s := source{endpoint + "/" + repository, "main", cmp.Or(o.Token, os.Getenv("HF_TOKEN")), o.Progress}
	for _, name := range []string{bert.ConfigFile, bert.TokenizerFile, bert.VocabularyFile, bert.WeightsFile} {
		if err := s.fetch(ctx, name, dir); err != nil && (name != bert.TokenizerFile || !errors.Is(err, errNotFound)) {
			return fmt.Errorf("%s: %w", name, err)
		}
		// What has arrived is checked at once, so that no weights are fetched for a model that cannot be used.
		if _, err := bert.Open(dir); err != nil && !errors.Is(err, os.ErrNotExist) {
			return errors.New(strings.TrimPrefix(err.Error(), dir+string(filepath.Separator)))
		}
	}
	return nil
}
