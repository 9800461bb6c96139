package train

import (
	_ "embed"
	"regexp"
	"strings"
	"text/template"

	"github.com/dialsieve/dialsieve/internal/display"
)

//go:embed card.md.tmpl
var cardTemplate string

// Card writes the model card. command is how the model was made. notes is Markdown on what
// training cannot know: the data's credit and terms, and its limits.
func (r *Result) Card(command, notes string) (string, error) {
	card, err := template.New("card").Funcs(template.FuncMap{"indent": indent, "plain": plain}).Parse(cardTemplate)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = card.Execute(&out, struct {
		*Result
		TrainingRows   int
		Command, Notes string
	}{r, r.trainingRows, command, strings.TrimSpace(notes)})
	return out.String(), err
}

// indent makes text a block of code, in which Markdown and HTML have no effect.
func indent(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimRight("    "+line, " \n") + "\n")
	}
	return out.String()
}

var markup = regexp.MustCompile("[][\\\\<>|*_`&#!~:@]")

// plain makes text on one line mean only itself in Markdown.
func plain(text string) string { return markup.ReplaceAllString(display.Line(text), `\$0`) }
