package acme_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	_ "example.com/acme"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/registry/registrytest"
)

const scam = "Vahvista pankkitunnuksesi heti: http://pankki.example.net"

func TestThePluginKeepsItsContracts(t *testing.T) {
	registrytest.Model(t, registry.Key{Language: "fi", Modality: registry.SMS}, registry.Input{Text: scam})
	registrytest.Tokenizer(t, "acme-stems", scam)
	registrytest.Format(t, "acme", "a_party|b_party|seized|held\n5550100|5550101|2026-03-02T14:05:00Z|42\n",
		features.Record{Caller: "5550100", Callee: "5550101", Start: time.Date(2026, 3, 2, 14, 5, 0, 0, time.UTC), Talk: 42 * time.Second})
}

func Example() {
	result, err := detector.DetectSMS(context.Background(), detector.SMS{Text: scam, Language: "fi"})
	fmt.Println(result.Action, result.Model, err)
	// Output: review acme-rules@1 <nil>
}
