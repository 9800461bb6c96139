//go:build !cgo

package session

import "fmt"

func startRuntime(Options) (opener, error) {
	return nil, fmt.Errorf("%w: this program was built without cgo: install a C compiler, and rebuild it with CGO_ENABLED=1", ErrUnavailable)
}
