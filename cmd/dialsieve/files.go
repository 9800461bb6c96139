package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/internal/textfile"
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

// wordList reads a flag's file into words, each of which must pass check, if that is set.
func wordList(words *[]string, check func(string) error) func(path string) error {
	return func(path string) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		for row, err := range dataset.Read(file, path, dataset.Options{Format: dataset.Lines}) {
			if err != nil {
				return textfile.AskForUTF8(err)
			}
			word, err := onlyCell(row.Text)
			if err == nil && check != nil {
				err = check(word)
			}
			if err != nil {
				return &dataset.RowError{Line: row.Line, Err: err}
			}
			if word != "" {
				*words = append(*words, word)
			}
		}
		return nil
	}
}

// onlyCell takes off the quotes and empty cells that a spreadsheet adds. A comment has no cell.
func onlyCell(line string) (string, error) {
	line = strings.TrimSpace(strings.Trim(line, textfile.Delimiters+" "))
	if strings.HasPrefix(strings.TrimPrefix(line, `"`), "# ") || textfile.NamesDelimiter(line) {
		return "", nil
	}
	if !strings.HasPrefix(line, `"`) && !strings.ContainsAny(line, textfile.Delimiters) {
		return line, nil
	}
	if cells, _ := csv.NewReader(strings.NewReader(line)).Read(); len(cells) == 1 && strings.HasSuffix(line, `"`) {
		return strings.TrimSpace(cells[0]), nil
	}
	return "", errors.New("it has several columns, and a list has one entry a line")
}

// readText returns a whole file's, or none if there is no path.
func readText(cmd *cobra.Command, path string) (text string, err error) {
	if path != "" {
		err = readFile(cmd, path, func(r io.Reader) (err error) {
			text, err = textfile.ReadAll(r)
			return err
		})
	}
	return text, err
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
