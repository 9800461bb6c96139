// Command everything judges a message, a call and a caller with the embedded models.
package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/features/tracker"
	_ "github.com/dialsieve/dialsieve/models/all"
)

func main() {
	const caller = "+12025550100"
	calls, err := tracker.New(tracker.Options{Directions: tracker.Both})
	start := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	for i := 0; i < 60 && err == nil; i++ {
		err = calls.Add(features.Record{Caller: caller, Callee: fmt.Sprint("+1202555", 1000+i), Start: start.Add(time.Duration(i) * time.Minute), Talk: 45 * time.Second})
	}
	if err != nil {
		log.Fatal(err)
	}
	profile := calls.Profile(caller, start)
	for _, outcome := range detector.DetectAll(context.Background(), []detector.Input{
		detector.SMS{Text: "Your account is locked. Verify your card today at http://secure-login.example.net/verify"},
		detector.Call{Transcript: "这里是银行安全中心，您的账户涉嫌洗钱，请立即把钱转到安全账户，再把验证码告诉我。"},
		detector.Call{Profile: &profile},
	}) {
		if outcome.Err != nil {
			log.Fatal(outcome.Err)
		}
		fmt.Println(outcome.Label)
	}
}
