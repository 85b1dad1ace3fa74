package phrase

import "slices"

// Advice names its source first, so that the operator hears what the passage is really about.
func Advice(source, heading, text string, partial bool) Line {
	var section, more Line
	if heading != source && heading != "" {
		section = Line{heading}
	}
	if partial {
		more = sentence(Line{"这只是其中一部分"}, Line{"请查看手册"})
	}
	return slices.Concat(sentence(Line{"根据", source}, section), sentence(withoutEnd(Split(text))), more)
}
