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
	text() string
	// withText returns an input of the same kind that has nothing but a text and its language.
	withText(text, language string) Input
}

var errNilInput = errors.New("the input is nil: pass an SMS or a Call")

func isNil(in Input) bool { return in == nil || in == (*SMS)(nil) || in == (*Call)(nil) }

// SMS is a text message.
type SMS struct {
	Text string
	// Language is a BCP 47 tag. Without one, the text's script decides.
	Language string
	// Sender is optional, and only for [Lists]. SenderVerified is your word that it is not forged.
	Sender         string
	SenderVerified bool
}

// Call is a phone call.
type Call struct {
	Transcript string
	// Language is a BCP 47 tag. Without one, the script of each part of the transcript decides.
	Language string
	// Caller is optional, and only for [Lists]. CallerVerified is your word that it is not forged, as from STIR/SHAKEN.
	Caller         string
	CallerVerified bool
	// Profile is what the caller has been doing, from call records. It is judged beside the transcript, or in place of it.
	Profile *features.Profile
}

type request struct {
	modality       registry.Modality
	text, language string
}

func (m SMS) judge(ctx context.Context, d *Detector) (Result, error) { return d.DetectSMS(ctx, m) }

func (c Call) judge(ctx context.Context, d *Detector) (Result, error) { return d.DetectCall(ctx, c) }

func (m SMS) text() string { return m.Text }

func (c Call) text() string { return c.Transcript }

func (SMS) withText(text, language string) Input { return SMS{Text: text, Language: language} }

func (Call) withText(text, language string) Input { return Call{Transcript: text, Language: language} }
