//go:build !purego

package kernel

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// Without this, the comparisons with plain Go would skip and still pass.
func TestNEONIsActive(t *testing.T) { require.Equal(t, "NEON", Name()) }
