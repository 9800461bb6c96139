package registry

import "context"

// Streamer is a Model that can read a call as it goes on, in bounded memory. Any other
// model is given the whole transcript so far at each update.
type Streamer interface {
	// Start returns a stream that has read nothing.
	Start() Stream
}

// Stream is what a model has made of some text. It never changes, so an update that fails, or was only interim, leaves no trace.
type Stream interface {
	// Append returns the stream after more text. The pieces are cut between words where that can be done.
	Append(ctx context.Context, pieces []string) (Stream, error)
	// Score judges the text as if it ended here.
	Score(ctx context.Context) (Probabilities, error)
}
