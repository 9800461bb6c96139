package detector

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
)

// A transcript is cut into pieces at places that only its text decides, so that it
// makes no difference how the text arrives. Each goes to the model for its script.
const (
	shortestPiece, longestPiece = 256, 1024 // bytes
	piecesAtOnce                = 64
)

// firstPiece returns "" until the text has a whole one.
func firstPiece(text string) string {
	for at := shortestPiece; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		at += size
		whole := r != utf8.RuneError || size > 1 // The search may start inside a character.
		if whole && (unicode.IsSpace(r) || strings.ContainsRune("。，？！", r) || at >= longestPiece) {
			return text[:at]
		}
	}
	return ""
}

// transcript is a call's text so far. Its methods return a new one and leave it as it is.
type transcript struct {
	detector *Detector
	language string
	// voices has one for each model that has been given text.
	voices []voice
	// unfinished is the start of the next piece.
	unfinished string
	// unjudged is why there is no verdict, if there is none.
	unjudged   Reason
	characters int
}

type voice struct {
	info   registry.Info
	stream registry.Stream
}

func (d *Detector) newTranscript(ctx context.Context, c Call) (transcript, error) {
	return transcript{detector: d.frozen(), language: c.Language, unjudged: ReasonBlank}.with(ctx, c.Transcript)
}

func (t transcript) with(ctx context.Context, text string) (transcript, error) {
	if err := t.detector.admit(ctx, request{registry.Call, text, t.language}, MaxTranscriptBytes); err != nil {
		return t, err
	}
	t.characters += utf8.RuneCountInString(text)
	text = t.unfinished + text
	var pieces []string
	for piece := firstPiece(text); piece != ""; piece = firstPiece(text) {
		pieces, text = append(pieces, piece), text[len(piece):]
	}
	t.unfinished = strings.Clone(text)
	return t.read(ctx, pieces)
}

func (t transcript) read(ctx context.Context, pieces []string) (_ transcript, err error) {
	t.voices = slices.Clone(t.voices)
	for batch := range slices.Chunk(pieces, piecesAtOnce) {
		var errands []errand
		for _, piece := range batch {
			if errands, err = t.route(ctx, errands, piece); err != nil {
				return t, err
			}
		}
		for i, v := range t.voices {
			var own []string
			for _, e := range errands {
				if e.key == v.info.Key {
					own = append(own, e.text)
				}
			}
			if t.voices[i].stream, err = v.stream.Append(ctx, own); err != nil {
				return t, err
			}
		}
	}
	return t, nil
}

// route appends who reads a piece, and who reads its sentences in other languages.
func (t *transcript) route(ctx context.Context, errands []errand, piece string) ([]errand, error) {
	whole, parts, err := t.detector.route(request{registry.Call, piece, t.language})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	if t.unjudged == ReasonBlank && !tokenize.Blank(piece) {
		t.unjudged = ReasonTooLittle
	}
	if whole.why != "" && whole.why != ReasonBlank && whole.why != ReasonTooLittle {
		t.unjudged = whole.why
	}
	for i, e := range append([]errand{whole}, parts...) {
		if e.why == "" && (i == 0 || e.key != whole.key) {
			if err := t.startVoice(ctx, e.key); err != nil {
				return nil, err
			}
			errands = append(errands, e)
		}
	}
	return errands, nil
}

func (t *transcript) startVoice(ctx context.Context, key registry.Key) error {
	if slices.ContainsFunc(t.voices, func(v voice) bool { return v.info.Key == key }) {
		return nil
	}
	model, err := t.detector.Model(ctx, key)
	if err != nil {
		return err
	}
	var stream registry.Stream = wholeText{model: model}
	if streamer, ok := model.(registry.Streamer); ok {
		stream = streamer.Start()
	}
	t.voices = append(t.voices, voice{model.Info(), stream})
	return nil
}

// verdict judges the call as if it ended here. The worst of the voices stands.
func (t transcript) verdict(ctx context.Context) (Result, error) {
	t, err := t.read(ctx, []string{t.unfinished})
	if err != nil {
		return Result{}, err
	}
	worst := unknown(t.unjudged)
	if t.unjudged == ReasonBlank {
		return worst, nil
	}
	for _, v := range t.voices {
		p, err := v.stream.Score(ctx)
		r, err := t.detector.result(v.info, p, err)
		if err != nil {
			return Result{}, err
		}
		worst = worse(worst, r)
	}
	return worst, nil
}

// wholeText is the stream of a model that has none of its own.
type wholeText struct {
	model registry.Model
	text  string
}

func (w wholeText) Append(_ context.Context, pieces []string) (registry.Stream, error) {
	if w.text += strings.Join(pieces, ""); len(w.text) > MaxTranscriptBytes {
		return nil, fmt.Errorf("%w: %s reads whole transcripts, of at most %d bytes", ErrTooLong, w.model.Info().Name, MaxTranscriptBytes)
	}
	return w, nil
}

func (w wholeText) Score(ctx context.Context) (registry.Probabilities, error) {
	if tokenize.Blank(w.text) {
		return registry.Probabilities{}, registry.ErrTooLittle
	}
	return w.model.Score(ctx, registry.Input{Text: w.text})
}
