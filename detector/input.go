package detector

import (
	"errors"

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
	ErrInvalidText = errors.New("text is not valid UTF-8")
)

// Input is an [SMS] or a [Call].
type Input interface {
	request() request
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
	// Language is a BCP 47 tag. Without one, the transcript's script decides.
	Language string
	// Caller is optional. No model reads it.
	Caller string
}

type request struct {
	modality       registry.Modality
	text, language string
	limit          int
}

func (m SMS) request() request {
	return request{registry.SMS, m.Text, m.Language, MaxMessageBytes}
}

func (c Call) request() request {
	return request{registry.Call, c.Transcript, c.Language, MaxTranscriptBytes}
}
