package handbook

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const (
	maxPassageChars = 140
	maxHeadingChars = 24
	// The Markdown parser is slow on nesting, and on lines, far beyond what people write.
	maxNesting, maxLineBytes = 64, 16 << 10
)

var (
	frontMatter = regexp.MustCompile(`\A---\n(?s:.*?)\n---\n`)
	// People who write Chinese often leave out the space after a heading's marks.
	tightHeading = regexp.MustCompile(`(?m)^(#{1,6})([^#\s])`)
	numbering    = regexp.MustCompile(`^(第[一二三四五六七八九十百\d]+[章节条部分]+|[(（]?[一二三四五六七八九十]+[、)）.]|[(（]?\d+(\.\d+)*[、)）]|\d+(\.\d+)*\.?\s|\d+\.(?:\s|$)|[-*]\s|[•·])\s*`)
	sentenceEnd  = regexp.MustCompile(`[^。！？!?；;]*[。！？!?；;]+|[^。！？!?；;]+`)
)

// section is the text under one heading.
type section struct {
	heading string
	blocks  []string
}

func (s *section) add(block string) {
	block = strings.Join(strings.FieldsFunc(block, func(r rune) bool { return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf) }), " ")
	if !strings.ContainsFunc(block, unicode.IsLetter) {
		return
	}
	if last, _ := utf8.DecodeLastRuneInString(block); !strings.ContainsRune("。！？!?；;：:，,.", last) {
		block += "。"
	}
	s.blocks = append(s.blocks, block)
}

// passages packs whole sentences, because half of an instruction can mean its opposite.
func (s section) passages(source string) (passages []Passage) {
	for _, block := range s.blocks {
		for _, sentence := range sentenceEnd.FindAllString(block, -1) {
			if last := len(passages) - 1; last >= 0 && utf8.RuneCountInString(passages[last].Text+sentence) <= maxPassageChars {
				passages[last].Text += sentence
			} else {
				passages = append(passages, Passage{Source: source, Heading: cmp.Or(s.heading, source), Text: strings.TrimSpace(sentence)})
			}
		}
	}
	for i := range passages {
		passages[i].Partial = len(passages) > 1
	}
	return passages
}

func headed(title string) section {
	return section{heading: strings.Trim(numbering.ReplaceAllString(strings.TrimSpace(title), ""), " ：:【】[]")}
}

// textSections takes a short line that is no sentence, after a blank line or a full stop, for a heading.
// Paragraphs with no heading stand alone.
func textSections(data []byte) ([]section, error) {
	sections := []section{{}}
	for paragraph := range strings.SplitSeq(regexp.MustCompile(`\n[ \t　]*\n`).ReplaceAllString(string(data), "\x00"), "\x00") {
		lines := slices.DeleteFunc(strings.Split(paragraph, "\n"), func(line string) bool { return !strings.ContainsFunc(line, unicode.IsLetter) })
		if sections[len(sections)-1].heading == "" {
			sections = append(sections, section{})
		}
		var pending string
		for i, line := range lines {
			line = strings.TrimSpace(line)
			if pending == "" && looksLikeHeading(line) && (i == 0 || !listed(line) && len(sections[len(sections)-1].blocks) > 0 && i+1 < len(lines)) {
				sections = append(sections, headed(line))
				continue
			}
			// A line that is long and has no full stop was wrapped, and goes on in the next.
			if pending += numbering.ReplaceAllString(line, ""); i+1 == len(lines) || listed(lines[i+1]) || !wrapped(line) {
				sections[len(sections)-1].add(pending)
				pending = ""
			}
		}
	}
	return sections, nil
}

func listed(line string) bool {
	line = strings.TrimSpace(line)
	first, _ := utf8.DecodeRuneInString(line)
	return numbering.MatchString(line) && !unicode.Is(unicode.Han, first)
}

func looksLikeHeading(line string) bool {
	return utf8.RuneCountInString(line) <= maxHeadingChars && !strings.ContainsAny(strings.TrimRight(line, "：:？?"), "。！，,；;：:")
}

func wrapped(line string) bool {
	last, _ := utf8.DecodeLastRuneInString(line)
	return utf8.RuneCountInString(line) > maxHeadingChars && !strings.ContainsRune("。！？!?；;", last)
}

func markdownSections(data []byte) ([]section, error) {
	for line := range bytes.Lines(data) {
		if len(line) > maxLineBytes || len(line)-len(bytes.TrimLeft(line, " \t>-*+")) > maxNesting && bytes.ContainsFunc(line, unicode.IsLetter) {
			return nil, errors.New("a line is longer than 16 KiB, or nested too deeply")
		}
	}
	data = tightHeading.ReplaceAll(frontMatter.ReplaceAll(data, nil), []byte("$1 $2"))
	sections, titles := []section{{}}, [7]string{}
	document := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough)).Parser().Parse(text.NewReader(data))
	err := ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		current := &sections[len(sections)-1]
		switch heading, isHeading := n.(*ast.Heading); {
		case !entering:
		case isHeading:
			// 处置 or 症状 says little without the heading above it.
			s := headed(plain(n, data))
			clear(titles[heading.Level:])
			if titles[heading.Level] = s.heading; utf8.RuneCountInString(s.heading) <= 4 && titles[heading.Level-1] != "" && isGeneric(s.heading) {
				s.heading = titles[heading.Level-1] + s.heading
			}
			sections = append(sections, s)
		case n.Kind() == tables.KindTableRow:
			current.add(tableRow(n, data))
		case n.Kind() == ast.KindCodeBlock: // in Chinese, indenting begins a paragraph
			current.add(strings.ReplaceAll(string(n.Lines().Value(data)), "\n", ""))
		case n.Kind() == ast.KindParagraph || n.Kind() == ast.KindTextBlock:
			if current.add(plain(n, data)); current.heading == "" && n.Parent() == document {
				sections = append(sections, section{})
			}
		}
		return ast.WalkContinue, nil
	})
	return sections, err
}

// tableRow puts each cell after its column's name.
func tableRow(row ast.Node, source []byte) string {
	var cells []string
	for cell, name := row.FirstChild(), row.Parent().FirstChild().FirstChild(); cell != nil && name != nil; cell, name = cell.NextSibling(), name.NextSibling() {
		cells = append(cells, plain(name, source)+"："+plain(cell, source))
	}
	return strings.Join(cells, "，")
}

// plain gives a node's words, without its pictures, markup or anything struck out.
func plain(node ast.Node, source []byte) string {
	var words strings.Builder
	_ = ast.Walk(node, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if n.Kind() == ast.KindImage || n.Kind() == tables.KindStrikethrough {
			return ast.WalkSkipChildren, nil
		}
		if t, isText := n.(*ast.Text); isText && entering {
			words.Write(util.ResolveEntityNames(util.UnescapePunctuations(t.Value(source))))
		}
		return ast.WalkContinue, nil
	})
	return strings.ReplaceAll(words.String(), "**", "") // emphasis next to Chinese punctuation is not parsed as such
}
