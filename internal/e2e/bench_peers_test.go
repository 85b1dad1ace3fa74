package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"voiced/audio"
	"voiced/internal/intent"
	"voiced/internal/models"
	"voiced/internal/pinyin"
	"voiced/internal/router"
	"voiced/internal/testenv"
	"voiced/internal/understand"
)

// askPeer gives what one of scripts/peers.py's programs made of each input, and how long it took.
func askPeer(b *testing.B, inputs []string, args ...string) (outputs []string, millis []float64) {
	python := filepath.Join(testenv.Root(), ".cache", "peers", "bin", "python")
	if _, err := os.Stat(python); err != nil {
		b.Skip("needs the peers, which `make bench` installs")
	}
	command := exec.Command(python, append([]string{filepath.Join(testenv.Root(), "scripts", "peers.py")}, args...)...)
	command.Stdin, command.Stderr = bytes.NewReader(testenv.Must(json.Marshal(inputs))(b)), os.Stderr
	var results struct {
		Outputs []string
		Millis  []float64
	}
	testenv.Check(b, json.Unmarshal(testenv.Must(command.Output())(b), &results))
	return results.Outputs, results.Millis
}

func compare(what, peer string, ours, theirs []float64) {
	sum := func(values []float64) (total float64) {
		for _, value := range values {
			total += value
		}
		return total
	}
	report(what+": voiced", ours)
	report(what+": "+peer, theirs)
	fmt.Printf("    %.1f times as fast at the median, and %.1f in all\n", percentile(theirs, 50)/percentile(ours, 50), sum(theirs)/sum(ours))
}

func BenchmarkAgainstFasterWhisper(b *testing.B) {
	folder, dir := testenv.Models(b, models.SileroVAD, models.WhisperBase, models.BGESmallZh), b.TempDir()
	texts, paths := heldOut(b, "commands")[:30], []string(nil)
	for i, text := range texts {
		paths = append(paths, testenv.WriteFile(b, dir, fmt.Sprint(i, ".wav"), string(audio.EncodeWAV(testenv.Synthetic(b, text), audio.Rate))))
	}
	for _, threads := range []int{2, 1} {
		engines := understand.NewEngines()
		testenv.Check(b, engines.LoadRouter(b.Context(), folder, router.DefaultSettings()))
		testenv.Check(b, engines.LoadRecognisers(folder, threads, models.WhisperBase)())
		u := testenv.Must(understand.New(testenv.Site(b), engines))(b)
		testenv.Must(u.Recording(b.Context(), testenv.Synthetic(b, toThePlant)))(b)
		var (
			ours                 []float64
			ourShare, theirShare float64
		)
		for _, text := range texts {
			clip := testenv.Synthetic(b, text)
			began := time.Now()
			m := testenv.Must(u.Recording(b.Context(), clip))(b)
			ours, ourShare = append(ours, millisBetween(began, time.Now())), ourShare+pinyin.Resemblance(text, m.Text)
		}
		engines.Close()
		readings, theirs := askPeer(b, paths, "faster-whisper", folder.Path(models.WhisperBase, ""), fmt.Sprint(threads))
		for i, reading := range readings {
			theirShare += pinyin.Resemblance(texts[i], reading)
		}
		compare(fmt.Sprint("audio to meaning, threads ", threads), "faster-whisper", ours, theirs)
		fmt.Printf("    syllables right: %.0f%% against %.0f%%\n", 100*ourShare/float64(len(texts)), 100*theirShare/float64(len(texts)))
	}
}

func BenchmarkAgainstSemanticRouter(b *testing.B) {
	engines, folder := understand.NewEngines(), testenv.Models(b, models.BGESmallZh)
	defer engines.Close()
	testenv.Check(b, engines.LoadRouter(b.Context(), folder, router.DefaultSettings()))
	u := testenv.Must(understand.New(testenv.Site(b), engines))(b)
	texts, millis := map[string][]string{}, map[string][]float64{}
	for range 5 {
		for _, text := range append(heldOut(b, "text"), heldOut(b, "traps")...) {
			began := time.Now()
			m := testenv.Must(u.Text(b.Context(), text))(b)
			took, tier := millisBetween(began, time.Now()), "grammar"
			if _, embedded := m.Millis["embedding"]; embedded {
				tier = "embedding"
			} else if m.By != intent.ByGrammar {
				continue
			}
			texts[tier], millis[tier] = append(texts[tier], text), append(millis[tier], took)
		}
	}
	for _, tier := range []string{"grammar", "embedding"} {
		_, theirs := askPeer(b, texts[tier], "semantic-router", folder.Path(models.BGESmallZh, ""), filepath.Join(testenv.Root(), "internal", "router", "examples.yaml"))
		compare("routing by "+tier, "semantic-router", millis[tier], theirs)
	}
}
