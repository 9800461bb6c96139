// Package report writes an evaluation as one HTML page, which has no scripts or links and loads nothing.
package report

import (
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/evaluate"
	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/registry"
)

// DefaultFraudShare is one input in a thousand.
const DefaultFraudShare = 0.001

// Judge is a model that gave outcomes. Either field may be left out.
type Judge struct {
	// Detector explains the model's errors.
	Detector *detector.Detector
	// Manifest gives its name, thresholds and training curves.
	Manifest models.Manifest
}

// Options is what the outcomes do not say. All of it is optional.
type Options struct {
	// Data names the rows, such as by their file.
	Data string
	// Key is the one that [evaluate.Run] was given.
	Key registry.Key
	// Judges has the one model or, after [evaluate.CrossValidate], each fold's in order.
	Judges []Judge
	// FraudShare is the share of fraud in the traffic to choose thresholds for. 0 means [DefaultFraudShare].
	FraudShare float64
}

var (
	//go:embed page.html.tmpl
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// Write writes the page for outcomes and their summary, from [evaluate.Summarize]. Its size does not
// grow with the rows. It quotes those that were judged worst, so it is as private as they are.
func Write(ctx context.Context, w io.Writer, summary evaluate.Report, outcomes []evaluate.Outcome, o Options) error {
	if o.FraudShare = cmp.Or(o.FraudShare, DefaultFraudShare); !(o.FraudShare > 0 && o.FraudShare < 1) {
		return fmt.Errorf("the share of fraud is %v: it must be above 0 and below 1", o.FraudShare)
	}
	t, err := template.New("page").Funcs(formats).Parse(pageTemplate)
	if err != nil {
		return err
	}
	p := newPage(summary, o)
	if p.AboutFraud {
		p.Errors = o.worstErrors(ctx, outcomes)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	// The policy allows this one style sheet, by the hash of what a browser reads.
	style := strings.ReplaceAll(pageStyle, "\r\n", "\n")
	hash := sha256.Sum256([]byte(style))
	p.Style, p.StyleHash = template.CSS(style), base64.StdEncoding.EncodeToString(hash[:])
	return t.Execute(w, p)
}
