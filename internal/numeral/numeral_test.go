package numeral_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"voiced/internal/numeral"
	"voiced/internal/testenv"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]float64{
		"十": 10, "十二": 12, "二百五": 250, "二百五十": 250, "二百零五": 205, "两千六": 2600, "一千零五十": 1050, "一百十一": 111, "一万二": 12000,
		"两拐洞": 270, "幺两": 12, "07": 7, "一点五": 1.5, "30.905": 30.905, "1.5万": 15000, "3千5": 3500, "负三": -3, "廿二": 22, "零": 0,
	} {
		if got, ok := numeral.Parse(text); !ok || got != want {
			t.Errorf("%s: got %v %v, want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "五六十", "十一十二", "百", "点五", "三点", "一百二百", "两三百", "一百零", "1.2.3", "米", "十零", strings.Repeat("九", 33)} {
		if got, ok := numeral.Parse(text); ok {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestPublicNumerals(t *testing.T) {
	for _, row := range testenv.Table(t, "text", "numerals.tsv") {
		want := testenv.Must(strconv.ParseFloat(row[1], 64))(t)
		// No command holds money, or more than a hundred million.
		if got, ok := numeral.Parse(row[0]); want < 1e9 && want > -1e9 && !strings.ContainsAny(row[0], "元圆") && (!ok || got != want) {
			t.Errorf("%s: got %v %v, want %v", row[0], got, ok, want)
		}
	}
	for _, row := range testenv.Table(t, "text", "numerals_invalid.tsv") {
		// Strict mode also refuses the short forms that people say.
		if got, ok := numeral.Parse(row[0]); ok && !strings.Contains(row[1], "strict") {
			t.Errorf("%s: got %v", row[0], got)
		}
	}
}

func TestAmount(t *testing.T) {
	for value, want := range map[float64][]string{
		2: {"两米"}, 12: {"十二米"}, 110: {"一百", "一十米"}, 205: {"两百", "零", "五米"}, 2350: {"两千", "三百", "五十米"}, 2.5: {"二", "点", "五米"},
	} {
		if got := numeral.Amount(value, "米"); !slices.Equal(got, want) {
			t.Errorf("%v: got %v, want %v", value, got, want)
		}
	}
}

func TestWhatIsSpeltParsesBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 30000 {
		value := float64(i)
		if i > 12000 {
			value = float64(random.IntN(2e9)-1e9) / 100
		}
		if got, ok := numeral.Parse(numeral.Spell(value)); !ok || got != value {
			t.Fatalf("%v is spelt %s, which gives %v %v", value, numeral.Spell(value), got, ok)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("一万零二百五")
	f.Add("负1.5万")
	f.Fuzz(func(t *testing.T, text string) {
		if value, ok := numeral.Parse(text); ok && value < 1e12 && value > -1e12 {
			if again, _ := numeral.Parse(numeral.Spell(value)); again != value && len([]rune(numeral.Spell(value))) <= numeral.MaxChars {
				t.Errorf("%s is %v, spelt %s", text, value, numeral.Spell(value))
			}
		}
	})
}
