import { box, clock, find, make } from "./dom.js";
import { isLive, send } from "./link.js";

const keptLines = 200;
// The box lets go of the key unless it keeps hearing that the button is down.
const repeatMs = 400;

const list = box("conversation");
const [talk, text] = [find("talk", HTMLButtonElement), find("text", HTMLInputElement)];
let talking = 0;

const toEnd = () => (list.scrollTop = list.scrollHeight);

/** @param {Line} line */
export function addLine(line) {
  const trouble = line.refusals || (line.alarm && !line.alarm.cleared) || (line.kind && !["accepted", "done"].includes(line.kind));
  const item = make("li", trouble ? "trouble" : "");
  const note = [clock(line.time)];
  if (line.type === "turn") {
    item.append(make("p", "heard", line.heard || (line.spoken ? "（没有听到话）" : "（通话键）")));
    note.push(`理解为：${line.understood}`, line.ms ? `用时${line.ms}毫秒` : "用时不到1毫秒");
  }
  item.append(make("p", "reply", line.text), make("p", "note", note.join(" · ")));
  const following = line.type === "turn" || list.scrollHeight - list.scrollTop - list.clientHeight < 60;
  list.append(item);
  if (list.childElementCount > keptLines) list.firstElementChild?.remove();
  if (following) toEnd();
}
new ResizeObserver(toEnd).observe(list);

/** @param {Line[]} lines */
export function showHistory(lines) {
  list.replaceChildren();
  lines.forEach(addLine);
}

/** @param {Health} health */
export function showMicrophone(health) {
  const works = health.parts.some((part) => part.name === "microphone" && part.state === "ok");
  const share = Math.max(0, 1 + (20 * Math.log10(Math.max(health.level, 1e-4))) / 60);
  box("level").setAttribute("aria-valuenow", String(Math.round(100 * share)));
  box("level-bar").style.width = `${100 * share}%`;
  box("level-bar").classList.toggle("clipping", health.level >= 0.99);
  talk.classList.toggle("down", health.talking);
  talk.textContent = !works ? "无麦克风" : health.talking ? "正在听…" : "按住说话";
  talk.disabled = !works && !talking;
}

function press() {
  if (!talking && send({ type: "talk", down: true })) talking = setInterval(() => isLive() && send({ type: "talk", down: true }), repeatMs);
}

function release() {
  if (talking) send({ type: "talk", down: false });
  clearInterval(talking);
  talking = 0;
}

talk.onpointerdown = (event) => {
  talk.setPointerCapture(event.pointerId);
  press();
};
talk.onkeydown = (event) => event.key === " " && press();
talk.onpointerup = talk.onpointercancel = talk.onkeyup = talk.onblur = release;
talk.oncontextmenu = (event) => event.preventDefault();

box("say").onsubmit = (event) => {
  event.preventDefault();
  if (text.value.trim() && send({ type: "say", text: text.value })) text.value = "";
};
