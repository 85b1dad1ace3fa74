package daemon

import (
	"bufio"
	"fmt"
	"io"
	"strings"
)

// Attend lets a person at a terminal work the daemon, until their input ends.
// A terminal reports no key release, so an empty line presses the talk key and the next releases it.
func (d *Daemon) Attend(in io.Reader, out io.Writer) {
	_, _ = fmt.Fprintln(out, "输入指令后回车；或按回车开始说话，再按回车结束。Ctrl-C 退出。")
	down, key := false, d.listener.NewKey()
	for lines := bufio.NewScanner(in); lines.Scan(); {
		text := strings.TrimSpace(lines.Text())
		if down = text == "" && !down; down {
			_, _ = fmt.Fprintln(out, "正在听……")
		}
		if key.Set(down); text != "" {
			_, _ = d.Dialog.Type(d.ctx, text) // the transcript shows the reply
		}
	}
	key.Lose()
}
