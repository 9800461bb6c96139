package main

import (
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/dialsieve/dialsieve/dataset"
)

// timeNetworks keeps a peer's times under the names of our benchmarks.
func (f figures) timeNetworks(peer string) {
	line := regexp.MustCompile(`(?m)^(\S+) +\d+ tokens +one +(\S+) us +batched +(\S+) us(?: +train +(\d+) /s)?`)
	for _, m := range line.FindAllStringSubmatch(output(command(strings.Fields(peer)...)), -1) {
		f.keepLeast("Network/"+m[1]+"/float32/one", 1e3*number(m[2]))
		f.keepLeast("Network/"+m[1]+"/float32/batched", 1e3*number(m[3]))
		if m[4] != "" {
			f.keepLeast("Training/"+m[1], 1e9/number(m[4]))
		}
	}
}

// timeFastText leaves out the time that it takes to load.
func (f figures) timeFastText() {
	if *fastText == "" {
		return
	}
	const repeats = 50
	var lines strings.Builder
	for row, err := range dataset.Read(must(os.Open(*texts)), *texts, dataset.Options{}) {
		lines.WriteString(strings.ToLower(strings.Join(strings.Fields(must(row, err).Text), " ")) + "\n")
	}
	predict := func(input string) time.Duration {
		cmd, start := command("fasttext", "predict-prob", *fastText, "-"), time.Now()
		cmd.Stdin = strings.NewReader(input)
		output(cmd)
		return time.Since(start)
	}
	loading := min(predict(""), predict(""))
	f.keepLeast("File/sms/lines", float64(predict(strings.Repeat(lines.String(), repeats))-loading)/float64(repeats*strings.Count(lines.String(), "\n")))
}

// pairUp gives a peer to the benchmarks that have none of their own name.
func (f figures) pairUp(ours figures) {
	// These leave out the peer's tokenising, which favours it. A 4 KiB call has about the network's 600 tokens.
	f["DetectSMS"] = f["Network/cnn-bigru/float32/one"]
	f["DetectCall/ko/talk/4KiB"] = f["Network/att-cnn-bilstm/float32/one"]
	f["DetectCall/zh/talk/4KiB"] = f["Network/att-cnn-bilstm/float32/one"]
	// Here we are our own peer.
	f["Kafka/messages"] = ours["Kafka/sms"]
	f["DetectAll/2core"], f["File/sms/jsonl/2core"], f["Callers/pool"] = ours["DetectAll/1core"], ours["File/sms/jsonl"], ours["Callers/binding"]
}
