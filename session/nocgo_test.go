//go:build !cgo

package session

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const withCgo = false

func TestWithoutCgoTheErrorSaysHowToRebuild(t *testing.T) {
	_, err := New(Options{})
	assert.ErrorIs(t, err, ErrUnavailable)
	assert.ErrorContains(t, err, "CGO_ENABLED=1")
}
