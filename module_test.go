package dialsieve_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The README's program is built as a user would: in a module of its own, without cgo.
func TestTheReadmeProgramRunsFromAnotherModule(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a program")
	}
	clone, err := os.Getwd()
	require.NoError(t, err)
	read := func(name string) []byte {
		content, err := os.ReadFile(name)
		require.NoError(t, err)
		return content
	}
	program := regexp.MustCompile("(?s)```go\r?\n(package main.*?)```").FindSubmatch(read("README.md"))
	require.NotNil(t, program)

	dir := t.TempDir()
	for name, content := range map[string][]byte{
		"main.go": program[1],
		"go.sum":  read("go.sum"),
		"go.mod":  fmt.Appendf(nil, "module user\nreplace github.com/dialsieve/dialsieve => %q\n", clone),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	binary := filepath.Join(dir, "user.exe")
	build := exec.Command("go", "build", "-mod=mod", "-o", binary)
	build.Dir, build.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
	output, err := build.CombinedOutput()
	require.NoError(t, err, "%s", output)

	output, err = exec.Command(binary).CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Regexp(t, `^fraud `, string(output))
	info, err := os.Stat(binary)
	require.NoError(t, err)
	assert.Less(t, info.Size(), int64(15e6))
}

func TestTheExamplesThatAreModulesPass(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds them")
	}
	modules, err := filepath.Glob("examples/*/go.mod")
	require.NoError(t, err)
	for _, module := range modules {
		output, err := exec.Command("go", "test", "-C", filepath.Dir(module), "./...").CombinedOutput()
		assert.NoError(t, err, "%s", output)
	}
	if len(modules) == 0 {
		t.Skip("a module's zip leaves them out")
	}
}

func TestOnlyTheCommandLinksKafka(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the go command")
	}
	output, err := exec.Command("go", "list", "-f", "{{.ImportPath}} {{.Deps}}", "./...").Output()
	require.NoError(t, err)
	var linking []string
	for _, m := range regexp.MustCompile(`(?m)^github.com/dialsieve/dialsieve/?(\S*) .*franz-go`).FindAllStringSubmatch(string(output), -1) {
		linking = append(linking, m[1])
	}
	assert.Equal(t, []string{"cmd/dialsieve", "internal/kafkatest", "internal/worker"}, linking)
}
