// Package docs_test keeps the manual true to the code.
package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, patterns ...string) map[string]string {
	files := map[string]string{}
	for _, pattern := range patterns {
		paths, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, paths, pattern)
		for _, path := range paths {
			content, err := os.ReadFile(path)
			require.NoError(t, err)
			files[path] = strings.ReplaceAll(string(content), "\r\n", "\n")
		}
	}
	return files
}

func blocks(page, language string) (all []string) {
	for _, m := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		all = append(all, m[1])
	}
	return all
}

func needClone(t *testing.T) {
	if _, err := os.Stat("../examples/plugin"); err != nil {
		t.Skip("a module's zip leaves out the examples that are modules")
	}
}

func TestEveryGoBlockIsCodeThatTheTestsRun(t *testing.T) {
	needClone(t)
	unspaced := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	var compiled string
	for _, code := range read(t, "snippets_test.go", "../examples/*/*_test.go") {
		compiled += unspaced(code)
	}
	for path, page := range read(t, "*.md") {
		for _, block := range blocks(page, "go") {
			assert.True(t, strings.Contains(compiled, unspaced(block)), "%s:\n%s", path, block)
		}
	}
}

func anchors(page string) (all []string) {
	for _, m := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		all = append(all, strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return all
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	needClone(t)
	pages := read(t, "*.md", "../*.md")
	for path, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(page, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			if _, err := os.Stat(target); assert.NoError(t, err, path) && link[2] != "" {
				assert.True(t, slices.Contains(anchors(read(t, target)[target]), link[2]), "%s: %s", path, link[0])
			}
		}
	}
}

func TestTheNoticeListsEveryModuleAndNoOther(t *testing.T) {
	modules := func(path, pattern string) (all []string) {
		for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(read(t, path)[path], -1) {
			all = append(all, m[1])
		}
		return all
	}
	required := modules("../go.mod", `(?m)^\t(\S+) v`)
	require.NotEmpty(t, required)
	assert.ElementsMatch(t, required, modules("../NOTICE", `(?m)^  ([a-z.]+\.[a-z]+/\S+) +\S`))
}
