package listen

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/audio"
	"voiced/internal/testenv"
	"voiced/vad"
)

const loud, faint = 1, 0.1

// levelDetector takes a loud frame for speech, so that a script decides exactly what is detected.
type levelDetector struct {
	fed, lastSpeech int
	inSpeech        bool
}

func (d *levelDetector) Feed(frame []float32) (vad.Event, error) {
	if d.fed += len(frame); frame[0] == loud {
		if d.lastSpeech = d.fed; !d.inSpeech {
			d.inSpeech = true
			return vad.Event{Edge: vad.SpeechStart, Sample: d.fed - len(frame)}, nil
		}
	} else if d.inSpeech && d.Silence() >= Pause {
		d.inSpeech = false
		return vad.Event{Edge: vad.SpeechEnd, Sample: d.lastSpeech}, nil
	}
	return vad.Event{}, nil
}

func (d *levelDetector) Silence() time.Duration { return audio.Duration(d.fed - d.lastSpeech) }

func (d *levelDetector) Reset() error {
	*d = levelDetector{}
	return nil
}

type notes struct {
	events   []string
	boxUntil time.Time
}

func (n *notes) Begin(bool)       {}
func (n *notes) HoldGesture()     { n.events = append(n.events, "gesture") }
func (n *notes) Paused(Utterance) { n.events = append(n.events, "pause") }

func (n *notes) BoxSounded(at time.Time) bool { return at.Before(n.boxUntil) }

func (n *notes) End(u Utterance) {
	sounding := len(slices.DeleteFunc(slices.Clone(u.Samples), func(s float32) bool { return s == 0 })) / vad.FrameSamples
	how := map[bool]string{true: "key", false: "open"}[u.Keyed]
	n.events = append(n.events, fmt.Sprint(how, sounding, map[bool]string{true: "tap"}[u.Tap], [...]string{"", "long", "gap", "overheard"}[u.Fault], map[bool]string{true: "q"}[u.QuietFrom > 0]))
}

// In a script, # is a frame of speech, ~ a faint one, . silence, [ and ] the key, ! lost audio and ? a dead microphone.
// B is the box beginning to speak. In a result, q means that the last pause had all of it.
func TestSegmenter(t *testing.T) {
	quiet := strings.Repeat(".", 30)
	for name, c := range map[string]struct {
		open         bool
		script, want string
	}{
		"speech without the key":       {false, "#####" + quiet, ""},
		"a start before the key":       {false, "..~~###[#####]" + quiet, "pause key10q"},
		"an ending after the key":      {false, "[##########]####~~" + quiet, "pause key16q"},
		"a pause with the key down":    {false, "[###" + quiet + "###]" + quiet, "pause pause key6q"},
		"quiet before the key goes up": {false, "[###......]" + quiet, "pause key3q"},
		"a soft ending after a pause":  {false, "[###......~]~~~" + quiet, "pause key7"},
		"a key that slips":             {false, "[##########].[#####]" + quiet, "pause pause key15q"},
		"silence under the key":        {false, "[" + quiet + "]" + quiet, "key0"},
		"one tap":                      {false, "[..]" + quiet, "key0tap"},
		"three taps":                   {false, "[..]....[..]....[..]" + quiet, "key0tap key0tap gesture key0tap"},
		"three slow taps":              {false, strings.Repeat("[..]"+quiet, 3), "key0tap key0tap key0tap"},
		"lost audio":                   {false, "[#####!#####]" + quiet, "pause key10gapq"},
		"a microphone that dies":       {false, "[#####?]?", "key5gap"},
		"a stuck key":                  {false, "[#" + strings.Repeat(".", 640) + "###" + quiet + "]###" + quiet, "pause key1longq pause open3overheardq"},
		"a soft onset":                 {true, quiet + "~~~~~~~~#####" + quiet, "pause open13q"},
		"a breath within a sentence":   {true, "#####..........#####" + quiet, "pause pause open10q"},
		"two sentences":                {true, "#####" + quiet + "###" + quiet, "pause open5q pause open3q"},
		"endless speech":               {true, strings.Repeat("#", 700), "open625long"},
		"a late key claims the start":  {true, strings.Repeat("#", 20) + "[#####]" + quiet, "pause key25q"},
		"but not the box's own words":  {true, "B" + strings.Repeat("#", 20) + "[#####]" + quiet, "pause open20q pause key15q"},
	} {
		var got notes
		s, now := NewSegmenter(&levelDetector{}, &got, c.open), time.Unix(1e9, 0)
		for _, symbol := range c.script {
			switch symbol {
			case '[', ']':
				testenv.Check(t, s.Key(symbol == '[', now))
			case 'B':
				got.boxUntil = now.Add(time.Second)
			case '!':
				s.Gap()
			case '?':
				s.Starved(now)
			default:
				now = now.Add(audio.Duration(vad.FrameSamples))
				testenv.Check(t, s.Frame(slices.Repeat([]float32{map[rune]float32{'#': loud, '~': faint}[symbol]}, vad.FrameSamples), now))
			}
		}
		if strings.Join(got.events, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got.events, c.want)
		}
	}
}
