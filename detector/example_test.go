package detector_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/dialsieve/dialsieve/detector"
	_ "github.com/dialsieve/dialsieve/models/ensms"
)

const phishing = "Your account is locked. Verify your card today at http://secure-login.example.net/verify"

func ExampleDetectSMS() {
	for _, text := range []string{phishing, "481516 is your login code", "Καλημέρα"} {
		result, err := detector.DetectSMS(context.Background(), detector.SMS{Text: text})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Label, result.Reasons)
	}
	// Output:
	// fraud []
	// normal []
	// unknown [unsupported_language]
}

// A trial on live traffic records verdicts and lets everything through.
func ExampleWithMaxAction() {
	ctx := context.Background()
	trial := detector.New(detector.WithMaxAction(detector.Allow))
	if err := trial.Warm(ctx); err != nil {
		log.Fatal(err)
	}
	result, err := trial.DetectSMS(ctx, detector.SMS{Text: phishing})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Label, result.Action, result.Reasons)
	// Output: fraud allow [action_capped]
}

func ExampleDetect() {
	_, err := detector.Detect(context.Background(), detector.SMS{Text: "Hej, hur mår du?", Language: "sv"})
	fmt.Println(errors.Is(err, detector.ErrNoModel))
	// Output: true
}
