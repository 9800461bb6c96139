package detectortest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"

	"github.com/dialsieve/dialsieve/internal/atomicfile"
	"github.com/dialsieve/dialsieve/internal/textfile"
	"github.com/dialsieve/dialsieve/registry"
)

// format is the version of the files that are written, and the newest that is read.
const format = 1

type versioned struct {
	Format int `json:"format"`
}

// origin is what gave a golden.
type origin struct {
	Model   string `json:"model"`
	Version string `json:"version"`
	registry.Build
}

// goldenFile has one stage's value for each case, by name.
type goldenFile struct {
	versioned
	origin
	Cases map[string]json.RawMessage `json:"cases"`
}

// read refuses a field that it does not know, since that is mostly a slip in typing.
func read[T caseSet | goldenFile](path string) (content T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return content, err
	}
	defer file.Close()
	text, err := textfile.ReadAll(file)
	data, v := []byte(text), versioned{}
	if err = cmp.Or(err, json.Unmarshal(data, &v)); err == nil && v.Format > format {
		err = fmt.Errorf("it has format %d, and this dialsieve reads up to %d", v.Format, format)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err = cmp.Or(err, decoder.Decode(&content)); err != nil {
		return content, fmt.Errorf("%s: %w", path, err)
	}
	return content, nil
}

// write gives each case a line of its own, in the order of names, so that a change is easy to review.
func (f *goldenFile) write(path string, names []string) error {
	head, err := encode(struct {
		versioned
		origin
	}{versioned{format}, f.origin})
	if err != nil {
		return err
	}
	var lines [][]byte
	for _, name := range names {
		if quoted, _ := encode(name); f.Cases[name] != nil { // Any string can be encoded.
			lines = append(lines, fmt.Appendf(nil, "  %s: %s", quoted, f.Cases[name]))
		}
	}
	return atomicfile.Write(path, fmt.Appendf(nil, "%s,\"cases\":{\n%s\n}}\n", head[:len(head)-1], bytes.Join(lines, []byte(",\n"))))
}
