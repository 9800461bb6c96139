package models

import (
	"context"
	"fmt"
	"io/fs"
	"reflect"
	"strings"

	"github.com/dialsieve/dialsieve/registry"
)

// Register adds the bundle in one folder of files, such as an embed.FS, to
// [registry.Default]. It is opened at first use.
func Register(key registry.Key, files fs.FS, dir string) {
	registry.Default.Register(key, func() (registry.Model, error) { return openBelow(files, dir) })
}

func openBelow(files fs.FS, dir string) (*Model, error) {
	folder, err := fs.Sub(files, dir)
	if err != nil {
		return nil, err
	}
	return Open(folder)
}

// Load adds a bundle, or a folder of bundles, to a registry that may be in use. Each is first tried on the engines
// that will run it, or else natively. If any fails, nothing changes and the old models go on serving.
func Load(ctx context.Context, into *registry.Registry, folder fs.FS, engines ...registry.Engine) error {
	dirs, err := bundlesIn(folder)
	if err != nil {
		return err
	}
	var all []registry.Model
	for _, dir := range dirs {
		m, err := openBelow(folder, dir)
		if err == nil {
			err = m.tryOn(ctx, engines)
		}
		if err != nil && dir != "." {
			err = fmt.Errorf("%s: %w", dir, err)
		}
		if all = append(all, m); err != nil {
			return err
		}
	}
	return into.Add(all...)
}

// bundlesIn takes every folder that is not hidden for one, so that a bundle which is half copied is not passed over.
func bundlesIn(folder fs.FS) (dirs []string, _ error) {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		name := "of bundles"
		if path := reflect.ValueOf(folder); path.Kind() == reflect.String { // That is os.DirFS, whose errors leave its path out.
			name = path.String()
		}
		return nil, fmt.Errorf("the folder %s cannot be read: %w", name, err)
	}
	for _, entry := range entries {
		if entry.Name() == ManifestFile {
			return []string{"."}, nil
		}
		hidden := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "lost+found"
		if info, err := fs.Stat(folder, entry.Name()); !hidden && (err != nil || info.IsDir()) {
			dirs = append(dirs, entry.Name())
		}
	}
	if len(dirs) == 0 {
		return nil, fmt.Errorf("the folder has neither a %s nor folders that do", ManifestFile)
	}
	return dirs, nil
}

func (m *Model) tryOn(ctx context.Context, engines []registry.Engine) error {
	if err := m.Info().Check(); err != nil {
		return err
	}
	if len(engines) == 0 {
		return m.try(ctx)
	}
	for _, engine := range engines {
		running, err := engine.Load(ctx, m)
		if bundle, ok := running.(*Model); ok && err == nil {
			err = bundle.try(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// try runs the network once, since weights that pass every check can still overflow.
func (m *Model) try(ctx context.Context) error {
	r := m.resume(&progress{})
	defer r.release()
	if in := m.manifest.Inputs; in != nil {
		r.ids = append(r.ids, make([]int32, in.Len())...)
	} else {
		for i := range min(m.manifest.Window, 32) {
			r.ids = append(r.ids, int32(i%m.vocabulary.Len()))
		}
	}
	r.windows = append(r.windows[:0], r.ids)
	if err := r.run(ctx); err != nil {
		return err
	}
	if r.spans == 0 {
		r.judgeSpan()
	}
	if p := r.standing[m.fraud]; !(p >= 0 && p <= 1) {
		return fmt.Errorf("%w: it gives %v as a probability", ErrDamaged, p)
	}
	return nil
}
