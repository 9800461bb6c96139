// Command bench runs the benchmarks on one thread, and prints them as a table beside any peers' times.
//
// From the root of the clone:
//
//	go run ./internal/bench -texts corpus/en-sms/test.jsonl -peer 'python peers/networks.py'
//
// BERT's rows need DIALSIEVE_BERT, the pool's DIALSIEVE_ONNXRUNTIME, and the worker's DIALSIEVE_KAFKA=1.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	texts    = flag.String("texts", "", "a file of English messages, in place of the benchmarks' own")
	fastText = flag.String("fasttext", "", "a model for the fasttext command, to time on -texts")
	rounds   = flag.Int("rounds", 3, "how often each side is timed, in turn. The best time stands")
	only     = flag.String("only", "", "run only the suites whose packages match this pattern")
)

type suite struct {
	path, pattern string
	takesTexts    bool
	// withoutAVX512 switches that off, for our side alone.
	withoutAVX512 bool
}

var suites = []suite{
	{path: "./models/ensms", pattern: ".", takesTexts: true},
	{path: "./cmd/dialsieve", pattern: ".", takesTexts: true},
	{path: "./models/all", pattern: "Detect|Worst|Latency|Live|Explain|Export", takesTexts: true},
	{path: "./models/all", pattern: "Resident"},
	{path: "./models/arch", pattern: "."},
	{path: "./internal/bert", pattern: "."},
	{path: "./models/arch", pattern: "Network/./float32", withoutAVX512: true},
	{path: "./internal/bert", pattern: "Network/./float32", withoutAVX512: true},
	{path: "./train", pattern: "Training"},
	{path: "./session", pattern: ".", takesTexts: true},
}

// figures has nanoseconds, or megabytes, by a benchmark's name.
type figures map[string]float64

func (f figures) keepLeast(name string, value float64) { f[name] = min(value, cmp.Or(f[name], value)) }

const avx2 = ", AVX2"

func main() {
	var commands []string
	flag.Func("peer", "a command that times networks in ONNX Runtime and PyTorch. It may be repeated", func(peer string) error {
		commands = append(commands, peer)
		return nil
	})
	flag.Parse()
	ours, peers := figures{}, figures{}
	for range *rounds {
		for _, peer := range commands {
			peers.timeNetworks(peer)
		}
		peers.timeFastText()
		for _, s := range suites {
			if regexp.MustCompile(*only).MatchString(s.path) {
				s.run(ours)
			}
		}
	}
	peers.pairUp(ours)
	fmt.Println("| Benchmark | dialsieve | Peer | Ratio |\n| --- | --- | --- | --- |")
	for _, name := range slices.Sorted(maps.Keys(ours)) {
		peer, ratio := "", ""
		if theirs := peers[strings.NewReplacer("int8", "float32", avx2, "", "-tuned", "").Replace(name)]; theirs > 0 {
			peer, ratio = show(name, theirs), fmt.Sprintf("%.2f", theirs/ours[name])
		}
		fmt.Printf("| %s | %s | %s | %s |\n", name, show(name, ours[name]), peer, ratio)
	}
}

func (s suite) run(into figures) {
	cmd, suffix := command("go", "test", s.path, "-run", "^$", "-bench", s.pattern, "-benchtime", "300ms"), ""
	if *texts != "" && s.takesTexts {
		cmd.Args = append(cmd.Args, "-texts", must(filepath.Abs(*texts)))
	}
	if s.withoutAVX512 {
		cmd.Env, suffix = append(cmd.Env, "GODEBUG=cpu.avx512f=off"), avx2
	}
	for _, m := range regexp.MustCompile(`(?m)^Benchmark(\S+)\s+\d+\s+([\d.]+) (ns/op|MB)`).FindAllStringSubmatch(output(cmd), -1) {
		into.keepLeast(m[1]+suffix, number(m[2]))
	}
}

func command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOMAXPROCS=1", "ORT_DISABLE_TELEMETRY=1"), os.Stderr
	return cmd
}

func output(cmd *exec.Cmd) string {
	out, err := cmd.Output()
	if err != nil {
		log.Fatalf("%s: %v\n%s", cmd.Args, err, out)
	}
	return string(out)
}

func show(name string, figure float64) string {
	switch {
	case name == "Resident":
		return fmt.Sprintf("%.0f MB", figure)
	case figure < 1e6:
		return fmt.Sprintf("%.1f µs", figure/1e3)
	}
	return fmt.Sprintf("%.2f ms", figure/1e6)
}

func number(text string) float64 { return must(strconv.ParseFloat(text, 64)) }

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
