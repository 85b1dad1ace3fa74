import { box, clock, make, write } from "./dom.js";
import { look, mood, readings } from "./map.js";

/** @type {Record<string, [string, string]>} Each part's name, and what to do when it is not well. */
const parts = {
  loops: ["程序", "程序卡住了，请重启盒子。"],
  links: ["通信", "检查网线、电台和消息服务器。"],
  vehicles: ["设备", "确认设备已开机并已定位。"],
  microphone: ["麦克风", "重新插好麦克风。文字和按钮仍然可用。"],
  talk_key: ["通话键", "重新插好通话键，或用本页的按住说话。"],
  speaker: ["扬声器", "重新插好扬声器。请在本页看复述并确认。"],
  recogniser: ["语音识别", "模型缺失或损坏，请找技术人员。文字仍然可用。"],
  storage: ["存储", "记录可能无法保存，请找技术人员。"],
  disk: ["磁盘空间", "空间快用完了，请找技术人员。"],
};
/** @type {Record<string, string>} */
const states = { ok: "正常", off: "未启用", degraded: "注意", down: "故障" };

const tabs = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("nav button"));
let latestRequest = 0;

/** @param {string} view */
export function turnTo(view) {
  document.body.dataset.view = view;
  tabs.forEach((tab) => tab.setAttribute("aria-pressed", String(tab.dataset.view === view)));
  refresh();
}
tabs.forEach((tab) => (tab.onclick = () => turnTo(tab.dataset.view ?? "map")));

/** @param {Row} row */
function rowItem(row) {
  const what = [row.what.startsWith(row.vehicle) ? "" : row.vehicle, row.what, row.amount ? `${row.amount} 元` : ""].filter(Boolean).join(" ");
  const day = new Date(row.time).toLocaleDateString("zh-CN", { month: "numeric", day: "numeric" });
  const note = [`${day} ${clock(row.time)}`, row.where, row.consent, row.said && `原话：${row.said}`].filter(Boolean).join(" · ");
  return make("li", row.trouble ? "trouble" : row.struck ? "struck" : "",
    make("b", "", row.category), make("div", "", make("p", "", what), make("p", "note", note)), make("span", "result", row.result));
}

/** Reads the records or the journal again, if one is showing. */
export async function refresh() {
  const [view, request] = [document.body.dataset.view, ++latestRequest];
  if (view !== "records" && view !== "journal") return;
  /** @type {Listing | undefined} */
  const listing = await fetch(`api/${view}`).then((response) => response.json()).catch(() => undefined);
  if (request !== latestRequest) return;
  const title = view === "records" ? `记录 · 开销合计 ${listing?.total} 元` : "最近的日志";
  box(`view-${view}`).replaceChildren(
    make("h2", "", listing ? title : "读取失败"),
    listing?.rows.length === 0 ? make("p", "", "还没有内容。") : make("ol", "", ...(listing?.rows ?? []).map(rowItem)),
    make("p", "note", listing?.earlier ? `更早的 ${listing.earlier} 条见行动报告。` : ""));
}

/**
 * Redraws only on a change, so that a tap is not lost between two drawings.
 * @param {HTMLElement} holder
 * @param {unknown} content
 * @param {() => HTMLElement[]} draw
 */
function redraw(holder, content, draw) {
  const key = JSON.stringify(content);
  if (holder.dataset.drawn !== key) holder.replaceChildren(...draw());
  holder.dataset.drawn = key;
}

/** @type {Vehicle[]} */
let fleet = [];

/** @param {Vehicle[]} vehicles */
function showStrip(vehicles) {
  fleet = vehicles;
  redraw(box("vehicles"), vehicles.map((v) => v.name), () => vehicles.map((v, i) => {
    const chip = make("button", "", make("b", "", v.name), make("span", ""), make("span", ""));
    chip.onclick = () => fleet[i].at && look(fleet[i].at);
    return chip;
  }));
  vehicles.forEach((v, i) => {
    const chip = /** @type {HTMLElement} */ (box("vehicles").children[i]);
    chip.className = mood(v);
    write(/** @type {HTMLElement} */ (chip.children[1]), readings(v));
    write(/** @type {HTMLElement} */ (chip.children[2]), v.fresh ? (v.watch ? "只监视 " : "") + v.state_text : "情况不明");
  });
}

/** @param {State} state */
export function showState({ health, vehicles, alarms }) {
  showStrip(vehicles);
  box("alarms").hidden = alarms.length === 0;
  write(box("alarms"), alarms.slice(0, 3).join("") + (alarms.length > 3 ? `另有 ${alarms.length - 3} 项，见状态。` : ""));
  tabs[tabs.length - 1].classList.toggle("trouble", health.parts.some((part) => part.state === "down"));
  redraw(box("view-health"), [health.parts, alarms], () => [
    make("h2", "", "盒子状态"),
    make("ol", "", ...health.parts.map(({ name, state, of }) => {
      const unwell = state === "down" || state === "degraded";
      const names = vehicles.filter((v) => of?.includes(v.id)).map((v) => v.name).join("、");
      return make("li", unwell ? "trouble" : "", make("b", "", parts[name][0]),
        make("div", "", unwell ? (names && `${names}：`) + parts[name][1] : ""), make("span", "result", states[state]));
    })),
    make("h2", "", alarms.length ? "告警" : "现在没有告警"),
    make("ol", "", ...alarms.map((text) => make("li", "trouble", text))),
  ]);
}
