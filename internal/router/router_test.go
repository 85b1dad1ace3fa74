package router

import (
	"fmt"
	"math"
	"testing"

	"voiced/embed"
	"voiced/internal/intent"
	"voiced/internal/models"
	"voiced/internal/testenv"
)

func embedder(t *testing.T) Embedder {
	folder := testenv.Models(t, models.BGESmallZh)
	m := testenv.Must(embed.Open(folder.Path(models.BGESmallZh, "model_quantized.onnx"), folder.Path(models.BGESmallZh, "tokenizer.json")))(t)
	t.Cleanup(m.Close)
	return m
}

func TestTheBuiltInCalibrationFitsItsExamples(t *testing.T) {
	r := testenv.Must(New(t.Context(), embedder(t), DefaultSettings()))(t)
	if fitted := calibrate(r.examples); math.Abs(fitted.Temperature-r.calibration.Temperature) > 0.006 || math.Abs(fitted.Background-r.calibration.Background) > 0.06 {
		t.Errorf("examples.yaml has %+v, and its examples give %+v", r.calibration, fitted)
	}
}

func TestAChoiceNeedsItsThresholdAndTheMargin(t *testing.T) {
	for _, c := range []struct {
		temperature, command, chat float64
		want                       intent.Route
	}{
		{0.03, 0.80, 0.70, intent.RouteCommand}, {0.03, 0.80, 0.76, intent.RouteNone}, {0.03, 0.76, 0.80, intent.RouteChitchat},
		{0.005, 0.80, 0.785, intent.RouteNone}, {0.03, 0.50, 0.20, intent.RouteNone},
	} {
		r := &Router{settings: DefaultSettings(), calibration: Calibration{c.temperature, 0.55}}
		got := r.choose(likeness{intent.RouteCommand: {c.command, c.command, "robot_command"}, intent.RouteChitchat: {c.chat, c.chat, "chitchat"}, intent.RouteNone: {}})
		if got.Route != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestFitLearnsATeamsJargonAndScoresItOnHeldOutSentences(t *testing.T) {
	var own []Example
	for _, lead := range []string{"", "问下", "喂，", "现在"} {
		for _, tail := range []string{"还有几个馒头", "馒头剩多少", "的馒头够吃吗", "还剩几个馒头啊"} {
			own = append(own, Example{"battery", lead + "无人机" + tail})
		}
	}
	file, before, after, err := Fit(t.Context(), embedder(t), DefaultSettings(), append(own, own...))
	if testenv.Check(t, err); len(file.Examples["battery"]) != 16 || after.Right != 4 || before.Right >= after.Right {
		t.Errorf("before %+v, after %+v, file %+v", before, after, file)
	}
	_, _, _, err = Fit(t.Context(), embedder(t), DefaultSettings(), own[:3])
	testenv.WantError(t, err, "3 new sentences")
}

func TestABadFileIsNamed(t *testing.T) {
	path := testenv.WriteFile(t, t.TempDir(), "router.yaml", fmt.Sprintln("version: 2\nexamples: {weather: [下雨吗]}"))
	testenv.WantError(t, Settings{File: path}.CheckFile(), "router.yaml:1: version", "calibration.temperature", "examples.weather")
}
