//go:build cgo

package session

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	ort "github.com/yalue/onnxruntime_go"

	"github.com/dialsieve/dialsieve/detector"
)

const withCgo = true

// inFreshProcess reruns the test in a process that has not loaded ONNX Runtime, and reports whether this is that one.
func inFreshProcess(t *testing.T) bool {
	const marker = "DIALSIEVE_FRESH_PROCESS"
	if os.Getenv(marker) != "" {
		return true
	}
	t.Setenv(marker, "1")
	output, err := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v").CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.Contains(t, string(output), "--- PASS")
	return false
}

func TestAMissingOrOldLibrarySaysWhatToInstall(t *testing.T) {
	needLibrary(t)
	if !inFreshProcess(t) {
		return
	}
	_, err := New(Options{Library: filepath.Join(t.TempDir(), "absent.so")})
	assert.ErrorIs(t, err, ErrUnavailable)
	assert.ErrorContains(t, err, "install version 1.24 or later, and set "+LibraryVariable)

	old := filepath.Join(t.TempDir(), "old.so")
	compile := exec.Command("cc", "-shared", "-fPIC", "-o", old, "-x", "c", "-")
	compile.Stdin = strings.NewReader(`
		static void *no_api(unsigned version) { return 0; }
		static const char *version(void) { return "1.20.0"; }
		static void *base[] = {no_api, version};
		void *OrtGetApiBase(void) { return base; }`)
	require.NoError(t, compile.Run())
	_, err = New(Options{Library: old})
	assert.ErrorContains(t, err, "old.so is too old: install version 1.24 or later")

	require.NoError(t, os.Unsetenv("ORT_DISABLE_TELEMETRY"))
	requireAgreement(t, englishModel(t), []string{"a failed start spoils no later one"})
	assert.Equal(t, "1", os.Getenv("ORT_DISABLE_TELEMETRY"))
}

func TestPoolsShareTheHostsRuntimeAndLeaveItLoaded(t *testing.T) {
	needLibrary(t)
	if !inFreshProcess(t) {
		return
	}
	t.Setenv("ORT_DISABLE_TELEMETRY", "1")
	ort.SetSharedLibraryPath(os.Getenv(LibraryVariable))
	require.NoError(t, ort.InitializeEnvironment())
	model, texts := englishModel(t), []string{"see you at home"}
	graph, err := model.Graph()
	require.NoError(t, err)
	hosts, err := ort.NewDynamicAdvancedSessionWithONNXData(graph.File, names(graph.Inputs), names(graph.Outputs), nil)
	require.NoError(t, err)

	first, second := realPool(t, Options{Library: "never opened"}), realPool(t, Options{})
	want := judgeAll(t, model, texts, 1, detector.WithEngine(first))
	require.NoError(t, first.Close())
	assert.Equal(t, want, judgeAll(t, model, texts, 1, detector.WithEngine(second)))
	require.NoError(t, second.Close())

	assert.NoError(t, runAlone(hosts, []int32{2, 3}))
	assert.NoError(t, hosts.Destroy())
	assert.NoError(t, ort.DestroyEnvironment())
}

func TestCUDANeverFallsBackToTheCPU(t *testing.T) {
	needLibrary(t)
	_, err := New(Options{Provider: CUDA, Devices: []int{99}})
	assert.ErrorIs(t, err, ErrUnavailable)
	assert.ErrorContains(t, err, "CUDA device 99: install the GPU build")
}
