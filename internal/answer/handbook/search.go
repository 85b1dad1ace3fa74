package handbook

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"voiced/embed"
	"voiced/internal/pinyin"
)

// A passage is given only if it has this share of the question's keywords, or less of them and this similarity.
const (
	clearCoverage                = 0.75
	someCoverage, someSimilarity = 0.3, 0.55
	closeSimilarity              = 0.68
)

// asking matches the words that make a question, and say nothing of its subject.
var asking = regexp.MustCompile(`请问|手册[里上中]?|怎么样?|怎样|如何|咋|应该|应当|需要|可以|什么|哪些|多少|多[远久大长]|注意事项|注意|处[置理]|应对|急救|施救|抢救|救治|救援|` +
	`步骤|方法|办法|流程|现在|发[生现]|遇到|出现|有人|人员|伤员|队员|时候|情况|一下|[幺两洞拐一二三四五六七八九十\d]+号(无人)?机(器狗)?|[办救做弄整该要得有是的了吗呢啊吧啥被给在时后说写]`)

// runs is text as stretches of characters with no punctuation in them.
type runs [][]rune

func runsOf(text string) (all runs) {
	folded := strings.ReplaceAll(strings.ToLower(norm.NFKC.String(text)), "泄露", "泄漏")
	for run := range strings.FieldsFuncSeq(folded, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		all = append(all, []rune(run))
	}
	return all
}

// topicOf leaves what a question is about.
func topicOf(question string) runs { return runsOf(asking.ReplaceAllString(question, " ")) }

// isGeneric reports whether a heading could stand over any subject.
func isGeneric(heading string) bool {
	generic := strings.Fields("症状 表现 措施 要点 原则 防护 预防 禁忌 概述 识别 判断 现场")
	return !slices.ContainsFunc(topicOf(heading), func(run []rune) bool { return !slices.Contains(generic, string(run)) })
}

// soundOf spells characters in pinyin, each syllable with a space on both sides.
func soundOf(chars []rune) string {
	sound := " "
	for _, char := range chars {
		if readings := pinyin.Of(char); len(readings) > 0 {
			sound += readings[0].Sound + " "
		} else {
			sound += string(char) + " "
		}
	}
	return sound
}

// terms holds a passage's characters and each pair of them, and the sounds of the pairs in its heading.
// A recogniser's 绿气 must find 氯气, but in running text 冻伤 would find 搬动伤员.
type terms map[string]bool

func termsOf(heading, text string) terms {
	all := terms{}
	for _, run := range runsOf(heading + " " + text) {
		for i := range run {
			all[string(run[i])], all[string(pairAt(run, i))] = true, true
		}
	}
	for _, run := range runsOf(heading) {
		for i := range len(run) - 1 {
			all[soundOf(pairAt(run, i))] = true
		}
	}
	return all
}

// pairAt is the two characters from a position, or the one if it is the last.
func pairAt(run []rune, i int) []rune { return run[i:min(i+2, len(run))] }

// keyword is one character of a topic.
type keyword struct {
	// forms are the pairs that it is part of, and their sounds, or itself if it stands alone.
	forms  []string
	weight float64
}

func (k keyword) in(t terms) bool {
	return slices.ContainsFunc(k.forms, func(form string) bool { return t[form] })
}

type keywords struct {
	bodies, headings []terms
	passagesWith     map[string]int
}

func newKeywords(passages []Passage) keywords {
	k := keywords{passagesWith: map[string]int{}}
	for _, p := range passages {
		body := termsOf(p.Heading, p.Text)
		k.bodies, k.headings = append(k.bodies, body), append(k.headings, termsOf(p.Heading, ""))
		for term := range body {
			k.passagesWith[term]++
		}
	}
	return k
}

// of gives each run of a topic as keywords. One counts for more the fewer passages have it.
func (k keywords) of(topic runs) (all [][]keyword) {
	for _, run := range topic {
		words := make([]keyword, len(run))
		for i := range run {
			count := 0
			for start := max(0, i-1); start <= min(i, max(0, len(run)-2)); start++ {
				written, sound := string(pairAt(run, start)), soundOf(pairAt(run, start))
				words[i].forms, count = append(words[i].forms, written, sound), max(count, k.passagesWith[written], k.passagesWith[sound])
			}
			words[i].weight = math.Log(1 + float64(len(k.bodies))/(0.5+float64(count)))
		}
		all = append(all, words)
	}
	return all
}

func coverage(asked []keyword, t terms) float64 {
	var covered, whole float64
	for _, word := range asked {
		if whole += word.weight; word.in(t) {
			covered += word.weight
		}
	}
	return covered / max(whole, 1e-9)
}

// swapsSubject catches a question that is like a heading but for the word in front, as 氨气泄漏 is like 氯气泄漏.
// Neither score can tell them apart, and advice for the one may be deadly for the other.
func swapsSubject(topic runs, words [][]keyword, heading string, body terms) bool {
	for _, title := range topicOf(heading) {
		for r, run := range topic {
			for i := 1; i+1 < len(run); i++ {
				if strings.Contains(soundOf(title[1:]), soundOf(pairAt(run, i))) && !words[r][i-1].in(body) {
					return true
				}
			}
		}
	}
	return false
}

func (h *Handbook) search(ctx context.Context, question string, topic runs) (best Passage, found bool) {
	if len(topic) == 0 {
		return best, false
	}
	var vector []float32
	m := h.meanings.Load()
	if m != nil {
		vector, _ = m.embedder.Embed(ctx, question) // without it, keywords decide
	}
	words, bestScore := h.keywords.of(topic), 0.0
	asked := slices.Concat(words...)
	for i, p := range h.passages {
		covered, similarity := coverage(asked, h.keywords.bodies[i]), 0.0
		if vector != nil {
			similarity = embed.Similarity(vector, m.vectors[i])
		}
		relevant := covered >= clearCoverage || covered >= someCoverage && similarity >= someSimilarity || similarity >= closeSimilarity
		if !relevant || swapsSubject(topic, words, p.Heading, h.keywords.bodies[i]) {
			continue
		}
		if score := similarity + covered/2 + coverage(asked, h.keywords.headings[i])/4; score > bestScore {
			best, bestScore = p, score
		}
	}
	return best, bestScore > 0
}
