package understand

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"voiced/internal/intent"
	"voiced/internal/llm"
	"voiced/internal/testenv"
)

func TestTheLLMIsBelievedOnlyAsFarAsTheSentenceBearsItOut(t *testing.T) {
	u := understander(t)
	var reply atomic.Value
	u.engines.LLM = llm.New(llm.Endpoint{Timeout: time.Minute, URL: testenv.MockLLM(t, func(http.ResponseWriter, *http.Request, string) string {
		text, _ := reply.Swap("").(string)
		return text
	})}, testenv.Log(t))
	testenv.Check(t, u.engines.LLM.Probe(t.Context()))
	order := func(action, values string) string {
		return fmt.Sprintf(`{"outcome":"command","commands":[{"action":%q,"vehicles":["uav-1"]%s}]}`, action, values)
	}
	const unasked, ignored = "unasked", "ignored"
	for _, c := range []struct{ text, reply, want string }{
		{"一号机劳驾晃悠到水库那头", order("goto", `,"place":"水库"`), "command goto"},
		{"一号机朝东北溜达个半公里", order("move", `,"direction":"northeast","distance_m":500`), "command move"},
		{"一号机往左拧个三十度", order("turn", `,"degrees":-30`), "command turn"},
		{"一号机朝北溜达", order("move", `,"direction":"north"`), "ask move"},
		{"一号机还有几个馒头", `{"outcome":"query","query":{"kind":"battery","vehicles":["uav-7"]}}`, "query battery[uav-1]"},
		{"你可真能干", `{"outcome":"chat"}`, "chat"},

		{"一号机劳驾晃悠到水库那头", order("goto", `,"place":"学校"`), ignored},
		{"一号机劳驾晃悠到化肥厂那头", order("goto", `,"place":"化工厂"`), ignored},
		{"一号机劳驾晃悠到水库那头", order("goto", `,"place":"水库","height_m":80`), ignored},
		{"一号机劳驾晃悠到水库那头", order("goto", `,"lat":30.9,"lon":103.7`), ignored},
		{"一号机劳驾晃悠到水库那头", order("return", ""), ignored},
		{"一号机劳驾晃悠到水库那头，八十米", order("goto", `,"place":"水库"`), ignored},
		{"一号机劳驾晃悠到水库那头", order("land", `,"place":"水库"`), ignored},
		{"二号机溜达溜达", order("takeoff", ""), ignored},
		{"一号机跟二号机溜达溜达", order("takeoff", ""), ignored},
		{"溜达溜达", order("takeoff", ""), ignored},
		{"一号机朝东北溜达个半公里", order("move", `,"direction":"north","distance_m":500`), ignored},
		{"一号机朝北溜达三四米", order("move", `,"direction":"north","distance_m":34`), ignored},
		{"一号机朝北溜达", order("move", `,"direction":"north","distance_m":1`), ignored},
		{"一号机往左拧个三十度", order("turn", `,"degrees":30`), ignored},
		{"一号机溜达溜达", order("self_destruct", ""), ignored},
		{"一号机溜达溜达", order("record_stop", ""), ignored},
		{"老张说一号机起飞", order("takeoff", ""), ignored},
		{"如果雨小一号机起飞", order("takeoff", ""), ignored},
		{"昨天一号机溜达了一趟水库", order("goto", `,"place":"水库"`), ignored},
		{"“一号机起飞”", order("takeoff", ""), ignored},
		{"就这么定", `{"outcome":"confirm"}`, ignored},
		{"随便啦", `{"outcome":"record","records":[{"kind":"note","text":"x"}]}`, ignored},
		{"一号机随便前进前进看", `{"outcome":"chat"}`, ignored},
		{"一号机还有几个馒头", `{"outcome":"query","query":{"kind":"lunch"}}`, ignored},

		{"一号机起飞", order("land", ""), unasked}, {"一号机不要起飞", order("takeoff", ""), unasked}, {"十七号机溜达溜达", order("takeoff", ""), unasked},
		{"一号机去化肥厂", order("takeoff", ""), unasked}, {"一号机开探照灯", order("takeoff", ""), unasked}, {"停", order("land", ""), unasked},
	} {
		reply.Store(c.reply)
		local := testenv.Must(u.Text(t.Context(), c.text))(t)
		m, got := u.Fallback(t.Context(), local), ignored
		switch {
		case reply.Load() != "":
			got = unasked
		case m.By != intent.ByLLM && m.Outcome == local.Outcome:
		case m.Query != nil:
			got = fmt.Sprint("query ", m.Query.Kind, m.Query.Vehicles)
		case m.Commands != nil:
			got = fmt.Sprint(m.Outcome, " ", m.Commands[0].Action)
		default:
			got = string(m.Outcome)
		}
		if got != c.want {
			t.Errorf("%s with %s: %s, want %s", c.text, c.reply, got, c.want)
		}
	}
}

// The model is far too small to understand Mandarin, which makes it a fair source of nonsense.
func TestAgainstLlamaCpp(t *testing.T) {
	model := filepath.Join(testenv.Root(), ".cache", "llm", "tiny.gguf")
	if _, err := os.Stat(model); err != nil {
		t.Skip("needs llama-server, and .cache/llm/tiny.gguf from scripts/tiny_llm.py")
	}
	free := testenv.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	_, port, _ := net.SplitHostPort(free.Addr().String())
	testenv.Check(t, free.Close())
	stop := testenv.Start(t, exec.Command(testenv.Program(t, "llama-server"), "-m", model, "--port", port, "-c", "2048", "--api-key", "secret"))
	u, endpoint := understander(t), llm.Endpoint{URL: "http://127.0.0.1:" + port + "/v1", Model: "tiny", Key: "secret", Timeout: 2 * time.Minute}
	fresh := func() *llm.Client { // so that nonsense does not trip the breaker
		c := llm.New(endpoint, testenv.Log(t))
		testenv.Eventually(t, "llama-server", func() bool { return c.Probe(t.Context()) == nil })
		return c
	}
	readable := false
	for _, text := range []string{"二号机劳烦到水库那头走一遭", "一号机的电撑得住不", "老张把绳子递给我", "如果雨小一号机起飞", "就这么定"} {
		if !readable {
			reading, err := fresh().Interpret(t.Context(), llm.Sentence{Text: text})
			t.Logf("%s: %+v, %v", text, reading, err)
			readable = err == nil
		}
		u.engines.LLM = fresh()
		m := u.Fallback(t.Context(), testenv.Must(u.Text(t.Context(), text))(t))
		if m.Acts() && (!strings.HasPrefix(text, "二号机") || gist(m) != "goto[uav-2]水库") {
			t.Errorf("%s gave %+v", text, m)
		}
	}
	if !readable {
		t.Error("no reply could be read")
	}
	endpoint.Key = "wrong"
	c := llm.New(endpoint, testenv.Log(t))
	err := c.Probe(t.Context())
	if err == nil { // some versions list their models to anyone
		_, err = c.Interpret(t.Context(), llm.Sentence{})
	}
	testenv.WantError(t, err, "401")
	if stop(); u.engines.LLM.Probe(t.Context()) == nil || u.engines.LLM.Available() {
		t.Error("it is still available")
	}
}
