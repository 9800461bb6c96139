package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dialsieve/dialsieve/dataset"
)

// fileFlags is how every command reads a file of texts.
type fileFlags struct{ dataset.Options }

func (f *fileFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Format, "format", "", "jsonl, csv, tsv or lines (default: by the file's extension or first line)")
	flags.StringVar(&f.Encoding, "encoding", "", "the file's character set, such as windows-1252 (default UTF-8)")
	flags.StringVar(&f.TextColumn, "text-column", "", "the text column's name, or its number if there is no header")
}

// readFile hands the open file, or standard input for "-", to use, and puts its name on an error.
func readFile(cmd *cobra.Command, path string, use func(io.Reader) error) error {
	if path == "-" {
		return use(cmd.InOrStdin())
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := use(file); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// withFoldersListed puts each folder's files in its place, by name, but for hidden ones.
func withFoldersListed(paths []string) (files []string, _ error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		entries, err := os.ReadDir(path)
		if err != nil {
			return nil, err
		}
		before := len(files)
		for _, entry := range entries {
			if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				files = append(files, filepath.Join(path, entry.Name()))
			}
		}
		if len(files) == before {
			return nil, fmt.Errorf("%s has no files", path)
		}
	}
	return files, nil
}

func isTerminal(file *os.File) bool { return file != nil && term.IsTerminal(int(file.Fd())) }
