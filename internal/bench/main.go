// Command bench runs the benchmarks on one thread, and prints them as a table beside any peers' times.
//
// From the root of the clone:
//
//	go run ./internal/bench -texts corpus/en-sms/test.jsonl -networks 'python peers/networks.py'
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
	"time"

	"github.com/dialsieve/dialsieve/dataset"
)

var (
	texts    = flag.String("texts", "", "a file of English messages, in place of the benchmarks' own")
	networks = flag.String("networks", "", "the command that times the papers' networks in ONNX Runtime and PyTorch")
	fastText = flag.String("fasttext", "", "a model for the fasttext command, to time on -texts")
)

// suites gives each package's benchmarks, and whether they take -texts.
var suites = []struct {
	path, pattern string
	takesTexts    bool
}{
	{"./models/ensms", ".", true}, {"./cmd/dialsieve", "SMSFile|Start", true}, {"./models/all", ".", true},
	{"./models/arch", ".", false}, {"./train", "Training", false}, {"./internal/bert", ".", false}, {"./session", ".", true},
}

func main() {
	flag.Parse()
	peers := map[string]float64{}
	timeNetworks(peers)
	timeFastText(peers)
	fmt.Println("| Benchmark | dialsieve | Peer | Ratio |\n| --- | --- | --- | --- |")
	for _, suite := range suites {
		args := []string{"go", "test", suite.path, "-run", "^$", "-bench", suite.pattern, "-benchtime", "300ms", "-count", "2"}
		if *texts != "" && suite.takesTexts {
			args = append(args, "-texts", must(filepath.Abs(*texts)))
		}
		best := map[string]float64{}
		for _, m := range regexp.MustCompile(`(?m)^Benchmark(\S+)\s+\d+\s+([\d.]+) ns/op`).FindAllStringSubmatch(output("", args...), -1) {
			best[m[1]] = min(number(m[2]), cmp.Or(best[m[1]], number(m[2])))
		}
		for _, name := range slices.Sorted(maps.Keys(best)) {
			peer, ratio := "", ""
			if theirs, ok := peers[strings.Replace(name, "int8", "float32", 1)]; ok {
				peer, ratio = show(theirs), fmt.Sprintf("%.1f", theirs/best[name])
			}
			fmt.Printf("| %s | %s | %s | %s |\n", name, show(best[name]), peer, ratio)
		}
	}
}

// timeNetworks sets nanoseconds under the names of our benchmarks.
func timeNetworks(peers map[string]float64) {
	if *networks == "" {
		return
	}
	line := regexp.MustCompile(`(?m)^(\S+) +\d+ tokens +one +(\S+) us +batched +(\S+) us +train +(\d+) /s`)
	for _, m := range line.FindAllStringSubmatch(output("", strings.Fields(*networks)...), -1) {
		peers["Network/"+m[1]+"/float32/one"], peers["Network/"+m[1]+"/float32/batched"] = 1e3*number(m[2]), 1e3*number(m[3])
		peers["Training/"+m[1]] = 1e9 / number(m[4])
	}
	// These leave out the peer's tokenising, which favours it. A 4 KiB call has about the networks' 600 tokens.
	peers["DetectSMS"] = peers["Network/cnn-bigru/float32/one"]
	peers["DetectCall/ko/talk/4KiB"] = peers["Network/att-cnn-bilstm/float32/one"]
	peers["DetectCall/zh/talk/4KiB"] = peers["Network/att-cnn-bilstm/float32/one"]
}

// timeFastText leaves out the time that it takes to load.
func timeFastText(peers map[string]float64) {
	if *fastText == "" {
		return
	}
	const repeats = 50
	var lines strings.Builder
	for row, err := range dataset.Read(must(os.Open(*texts)), *texts, dataset.Options{}) {
		lines.WriteString(strings.ToLower(strings.Join(strings.Fields(must(row, err).Text), " ")) + "\n")
	}
	predict := func(input string) time.Duration {
		start := time.Now()
		output(input, "fasttext", "predict-prob", *fastText, "-")
		return time.Since(start)
	}
	loading := min(predict(""), predict(""))
	peers["SMSFile"] = float64(predict(strings.Repeat(lines.String(), repeats))-loading) / float64(repeats*strings.Count(lines.String(), "\n"))
}

func output(input string, args ...string) string {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env, cmd.Stdin, cmd.Stderr = append(os.Environ(), "GOMAXPROCS=1", "ORT_DISABLE_TELEMETRY=1"), strings.NewReader(input), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		log.Fatalf("%s: %v\n%s", args, err, out)
	}
	return string(out)
}

func show(nanoseconds float64) string {
	if nanoseconds < 1e6 {
		return fmt.Sprintf("%.1f µs", nanoseconds/1e3)
	}
	return fmt.Sprintf("%.1f ms", nanoseconds/1e6)
}

func number(text string) float64 { return must(strconv.ParseFloat(text, 64)) }

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
