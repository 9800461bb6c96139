package detector

import (
	"context"
	"errors"

	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/registry"
)

// Longer input is refused with [ErrTooLong]. Shorter input is read to its end.
const (
	MaxMessageBytes    = 128 << 10
	MaxTranscriptBytes = 4 << 20
)

// Errors match these with errors.Is.
var (
	ErrNoModel     = registry.ErrNoModel
	ErrNeedsEngine = registry.ErrNeedsEngine
	ErrTooLong     = errors.New("input too long")
	ErrCallClosed  = errors.New("the call is closed")
	ErrInvalidText = errors.New("text is not valid UTF-8")
)

// Input is an [SMS] or a [Call].
type Input interface {
	judge(ctx context.Context, d *Detector) (Result, error)
}

// SMS is a text message.
type SMS struct {
	Text string
	// Language is a BCP 47 tag. Without one, the text's script decides.
	Language string
	// Sender is optional. No model reads it.
	Sender string
}

// Call is a phone call.
type Call struct {
	Transcript string
	// Language is a BCP 47 tag. Without one, the script of each part of the transcript decides.
	Language string
	// Caller is optional. No model reads it.
	Caller string
	// Profile is what the caller has been doing, from call records. It is judged beside the transcript, or in place of it.
	Profile *features.Profile
}

type request struct {
	modality       registry.Modality
	text, language string
}

func (m SMS) judge(ctx context.Context, d *Detector) (Result, error) { return d.DetectSMS(ctx, m) }

func (c Call) judge(ctx context.Context, d *Detector) (Result, error) { return d.DetectCall(ctx, c) }
