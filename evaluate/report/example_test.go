package report_test

import (
	"context"
	"log"
	"os"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/evaluate"
	"github.com/dialsieve/dialsieve/evaluate/report"
	_ "github.com/dialsieve/dialsieve/models/ensms"
	"github.com/dialsieve/dialsieve/registry"
)

func ExampleWrite() {
	ctx, d, key := context.Background(), detector.New(), registry.Key{Language: "en", Modality: registry.SMS}
	rows, err := dataset.ReadLabelled(os.Stdin, "labelled.csv", dataset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	outcomes, err := evaluate.Run(ctx, d, key, rows)
	if err != nil {
		log.Fatal(err)
	}
	o := report.Options{Key: key, Judges: []report.Judge{{Detector: d}}}
	if err := report.Write(ctx, os.Stdout, evaluate.Summarize(outcomes), outcomes, o); err != nil {
		log.Fatal(err)
	}
}
