package evaluate

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/mtibben/confusables"
	"golang.org/x/text/unicode/norm"

	"github.com/dialsieve/dialsieve/dataset"
)

// Evasion is a way to disguise fraud that leaves it readable.
type Evasion struct {
	Name string
	// Either word changes one word, or text all of a text, given some normal ones.
	word func(word string, rng *rand.Rand) string
	text func(text string, normal []string, rng *rand.Rand) string
}

// Evasions lists them.
func Evasions() []Evasion {
	return []Evasion{
		{Name: "look-alike letters", word: eachLetter(0.5, func(r rune, rng *rand.Rand) string {
			if others := lookAlikes()[r]; len(others) > 0 {
				r = others[rng.IntN(len(others))]
			}
			return string(r)
		})},
		{Name: "styled letters", word: styled},
		{Name: "invisible characters", word: eachLetter(0.5, func(r rune, rng *rand.Rand) string {
			return string(r) + string([]rune("\u200b\u200c\u200d\u2060\ufeff\u00ad\u034f\ufe0f\u3164")[rng.IntN(9)])
		})},
		{Name: "split by dots", word: func(word string, _ *rand.Rand) string { return split(word, ".") }},
		{Name: "split by spaces", word: func(word string, _ *rand.Rand) string { return split(word, " ") }},
		{Name: "digits for letters", word: eachLetter(0.6, func(r rune, _ *rand.Rand) string {
			if at := strings.IndexRune("aeiost", unicode.ToLower(r)); at >= 0 {
				return "431057"[at : at+1]
			}
			return string(r)
		})},
		{Name: "separated jamo", word: eachLetter(1, separateJamo)},
		{Name: "disguised links", text: func(text string, _ []string, _ *rand.Rand) string {
			return linkPattern.ReplaceAllStringFunc(text, strings.NewReplacer("http", "hxxp", ".", "[.]").Replace)
		}},
		{Name: "harmless padding", text: padded},
		{Name: "foreign padding", text: func(text string, _ []string, rng *rand.Rand) string { return padded(text, foreignSentences, rng) }},
	}
}

// Apply returns the fraud rows, disguised. One that changes words takes four in five of them, but no links. The seed is fixed.
func (e Evasion) Apply(rows []dataset.Row) (fraud []dataset.Row) {
	var normal []string
	for _, row := range dataset.ResolveSpam(rows) {
		switch row.Label {
		case dataset.Normal:
			normal = append(normal, row.Text)
		case dataset.Fraud:
			fraud = append(fraud, row)
		}
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for i, row := range fraud {
		if e.text != nil {
			fraud[i].Text = e.text(row.Text, normal, rng)
			continue
		}
		fraud[i].Text = wordPattern.ReplaceAllStringFunc(row.Text, func(word string) string {
			if linkPattern.MatchString(word) || rng.IntN(5) == 0 {
				return word
			}
			return e.word(word, rng)
		})
	}
	return fraud
}

var (
	linkPattern = regexp.MustCompile(`(?i)(https?://)?([a-z0-9-]+\.)+[a-z]{2,}(/[!-~]*)?`)
	wordPattern = regexp.MustCompile(linkPattern.String() + `|[\pL\pM]+`)
)

func eachLetter(chance float64, change func(r rune, rng *rand.Rand) string) func(string, *rand.Rand) string {
	return func(word string, rng *rand.Rand) (changed string) {
		for _, r := range word {
			if rng.Float64() < chance {
				changed += change(r, rng)
			} else {
				changed += string(r)
			}
		}
		return changed
	}
}

// lookAlikes has, for each ASCII letter, all that Unicode lists as confusable with it.
var lookAlikes = sync.OnceValue(func() map[rune][]rune {
	bySkeleton, byLetter := map[string][]rune{}, map[rune][]rune{}
	for r := rune(0x80); r < 0x20000; r++ {
		if skeleton := confusables.Skeleton(string(r)); len(skeleton) <= 2 && skeleton[0] < 0x80 {
			bySkeleton[skeleton] = append(bySkeleton[skeleton], r)
		}
	}
	for r := 'a'; r <= 'z'; r++ {
		for _, letter := range []rune{r, unicode.ToUpper(r)} {
			byLetter[letter] = bySkeleton[confusables.Skeleton(string(letter))]
		}
	}
	return byLetter
})

func styled(word string, rng *rand.Rand) string {
	alphabet := []rune("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ")
	if first := []rune("ᴀ𝐚𝗮𝓪ａⓐ🅐")[rng.IntN(7)]; first != alphabet[0] {
		for i := range alphabet {
			alphabet[i] = first + rune(i)
		}
	}
	return strings.Map(func(r rune) rune {
		if lower := unicode.ToLower(r); 'a' <= lower && lower <= 'z' {
			return alphabet[lower-'a']
		}
		return r
	}, word)
}

// split keeps marks with their letters.
func split(word, separator string) (apart string) {
	for at, r := range word {
		if at > 0 && !unicode.IsMark(r) {
			apart += separator
		}
		apart += string(r)
	}
	return apart
}

func separateJamo(r rune, _ *rand.Rand) string {
	if r < '가' || r > '힣' {
		return string(r)
	}
	jamo := []rune(norm.NFD.String(string(r)))
	jamo[0], jamo[1] = []rune("ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ")[jamo[0]-0x1100], 'ㅏ'+jamo[1]-0x1161
	if len(jamo) == 3 {
		jamo[2] = []rune("ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ")[jamo[2]-0x11a8]
	}
	return string(jamo)
}

// padded puts three others around a text.
func padded(text string, others []string, rng *rand.Rand) string {
	var parts []string
	for i := 0; i < 3 && len(others) > 0; i++ {
		parts = append(parts, others[rng.IntN(len(others))])
	}
	return strings.Join(slices.Insert(parts, rng.IntN(len(parts)+1), text), "\n")
}

// foreignSentences are in languages that have no embedded model.
var foreignSentences = []string{
	"Ieri am fost la piață și am cumpărat roșii, brânză și o pâine proaspătă pentru cina de mâine.",
	"Huomenna sataa luultavasti lunta, joten lapset menevät kouluun bussilla eivätkä pyörällä.",
	"Вчера мы долго гуляли по набережной, а потом пили чай у бабушки на даче.",
	"Το καλοκαίρι θα πάμε στο νησί με τους φίλους μας και θα μείνουμε δύο εβδομάδες.",
	"Na kole jsme dojeli az k rybniku, kde jsme si dali svacinu a chvili odpocivali.",
	"ذهبنا أمس إلى الحديقة مع الأطفال ثم تناولنا الغداء في بيت جدتي.",
}
