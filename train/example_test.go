package train_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/train"
)

func ExampleTrain() {
	ctx := context.Background()
	rows := fixture.Rows(1, 300, dataset.Normal, dataset.Fraud) // Yours come from dataset.ReadLabelled.
	trained, err := train.Train(ctx, rows, train.Options{Settings: train.Defaults(registry.Key{Language: "es", Modality: registry.SMS})})
	if err != nil {
		log.Fatal(err)
	}

	var models registry.Registry
	if err := models.Add(trained.Model); err != nil {
		log.Fatal(err)
	}
	result, err := detector.New(detector.WithRegistry(&models)).DetectSMS(ctx, detector.SMS{Text: "Urgente: verifique su cuenta hoy"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Language, result.Label, result.Action)
	// Output: es fraud review
}
