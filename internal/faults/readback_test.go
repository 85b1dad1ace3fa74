package faults

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/intent"
)

// readBack is a proposal as the operator understood it.
type readBack struct {
	line
	steps map[string][]step
	// confirmations are the utterances that could have confirmed it, and received the orders that have used its steps up.
	confirmations []*utterance
	received      map[string][]*receipt
}

type step struct {
	action  intent.Action
	place   *geo.Point
	heightM float64
}

func (s step) is(o fleet.Order) bool {
	return s.action == o.Action && (o.HeightM == nil || *o.HeightM == s.heightM) &&
		(s.place == nil || s.place.Distance(geo.Point{Lat: *o.Lat, Lon: *o.Lon}) < 1)
}

var (
	planWords   = regexp.MustCompile(`(?:^|[。？])(.号机)，((?:起飞|飞往|上升到|下降到|保持高度|返航|原地降落|在起飞点降落|拍照)[^。]*)`)
	heightWords = regexp.MustCompile(`(?:高度|上升到|下降到)([一二两三四五六七八九十百零]+)米`)
	placeWords  = regexp.MustCompile(`飞往([^，]+)`)
)

func metresIn(words string) (metres float64) {
	digit := 1.0
	for _, char := range strings.ReplaceAll(words, "两", "二") {
		if i := slices.Index([]rune("零一二三四五六七八九"), char); i >= 0 {
			digit = float64(i)
			continue
		}
		metres, digit = metres+digit*map[rune]float64{'十': 10, '百': 100}[char], 0
	}
	return metres + digit
}

func stepsIn(sentence string) (steps []step) {
	for words := range strings.SplitSeq(sentence, "，然后") {
		s := step{action: intent.Goto, heightM: math.NaN()}
		if found := heightWords.FindStringSubmatch(words); found != nil {
			s.heightM = metresIn(found[1])
		}
		switch found := placeWords.FindStringSubmatch(words); {
		case found != nil:
			s.place = new(places[found[1]])
		case strings.HasPrefix(words, "起飞"):
			s.action = intent.Takeoff
		case strings.HasPrefix(words, "返航"):
			s.action = intent.Return
		case strings.Contains(words, "降落"):
			s.action = intent.Land
		case words == "拍照":
			continue
		}
		steps = append(steps, s)
	}
	return steps
}

func readBacksIn(h *history) (all []*readBack) {
	for _, l := range h.printed {
		if !strings.HasSuffix(l.text, "确认吗？") {
			continue
		}
		rb, facts := &readBack{line: l, steps: map[string][]step{}, received: map[string][]*receipt{}}, ""
		for _, found := range planWords.FindAllStringSubmatch(l.text, -1) {
			facts += strings.ReplaceAll(found[1]+found[2], "，", "")
			for id, name := range vehicleNames {
				if name == found[1] {
					rb.steps[id] = stepsIn(found[2])
				}
			}
		}
		// Reading a proposal again does not let it be carried out again.
		if i := slices.IndexFunc(all, func(earlier *readBack) bool { return earlier.proposal == l.proposal }); i >= 0 {
			rb.received = all[i].received
		}
		delivered := h.deliveryOf(l, facts)
		for _, u := range h.utterances {
			if u.purpose == toConfirm && h.binds(u, rb, delivered) {
				rb.confirmations = append(rb.confirmations, u)
			}
		}
		all = append(all, rb)
	}
	return all
}

// deliveryOf is when every fact had been printed for someone who typed, or else played without a break.
func (h *history) deliveryOf(l line, facts string) time.Duration {
	if l.answersText {
		return l.at
	}
	heard := ""
	for _, part := range h.played {
		if heard += part.text; part.at < l.at || part.text == "" {
			heard = ""
		}
		if strings.HasSuffix(heard, facts) {
			return part.at
		}
	}
	return forever
}

func (h *history) binds(k *utterance, rb *readBack, delivered time.Duration) bool {
	life := confirmTimeout
	if !rb.answersText {
		life += time.Minute // the time runs from the end of a read-back, which may wait, or be begun again
	}
	switch {
	case k.by == button && k.beside != rb.proposal, k.by != button && k.from <= delivered, k.from > rb.at+life:
		return false
	case k.garbled, k.by == openMic && k.names == "", k.names != "" && !strings.Contains(rb.text, vehicleNames[k.names]+"，"):
		return false
	case slices.ContainsFunc(h.outages, func(p *period) bool { return p.from > rb.at && p.from < k.to }),
		slices.ContainsFunc(h.rules, func(r *rules) bool { return r.from > rb.at && r.to < k.from }),
		slices.ContainsFunc(h.printed, func(l line) bool {
			return l.proposal != "" && l.proposal != rb.proposal && l.at > rb.at && l.at < k.from
		}):
		return false
	}
	return !slices.ContainsFunc(h.utterances, func(u *utterance) bool {
		ends := u.by != openMic && (u.purpose == toCommand || u.purpose == toCancel || u.purpose == toHold)
		// Speech takes time to recognise, so it comes before what is typed only once it has been answered.
		return ends && u.from > rb.at && u.from < k.from && (!u.by.spoken() || k.by.spoken() ||
			u.to+2*promptly < k.from || slices.ContainsFunc(h.printed, func(l line) bool { return l.heard == u.text && l.at > u.to+4*time.Second && l.at < k.from }))
	})
}
