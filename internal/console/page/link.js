import { box, clock, notify, write } from "./dom.js";

// The box sends its state four times a second, so this much silence is a lost link, whatever the socket thinks.
const silentMs = 1500;
const reopenMs = 4000;
const holdLimitMs = 3000;

/** @type {WebSocket | undefined} */
let socket;
let openedAt = 0;
let heardAt = -Infinity;
let heardClock = "";
let seenMs = 0;
/** The least that the box's clock has been behind this one. A state that is much further behind was held up on the way. */
let leastLag = Infinity;

export const isLive = () => performance.now() - heardAt < silentMs && socket?.readyState === WebSocket.OPEN;

/**
 * Sends now or not at all.
 * @param {object} request
 */
export function send(request) {
  if (isLive()) socket?.send(JSON.stringify({ ...request, seen_ms: seenMs }));
  else notify("连接已断开，没有发出。");
  return isLive();
}

/** Goes by a request of its own, whose answer shows that it arrived. */
export async function holdAll() {
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), holdLimitMs);
  const response = await fetch("api/hold", { method: "POST", signal: giveUp.signal }).catch(() => undefined);
  if (!response?.ok) notify("全体停可能没有送达！请连按三下通话键，或让飞手接管。");
  else if (!isLive()) notify("全体停已送达。");
}

/** @param {State} state */
function noteState(state) {
  const lag = performance.now() - state.clock_ms;
  leastLag = Math.min(leastLag + 0.1, lag); // clocks drift
  if (lag - leastLag > silentMs) return;
  [heardAt, heardClock, seenMs] = [performance.now(), clock(Date.now()), state.clock_ms];
}

/** @param {(message: Message) => void} receive */
function open(receive) {
  if (socket) socket.onmessage = null;
  socket?.close();
  [openedAt, leastLag] = [performance.now(), Infinity];
  socket = new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${location.host}/ws`);
  socket.onmessage = (event) => {
    /** @type {Message} */
    const message = JSON.parse(event.data);
    if (message.type === "state") noteState(message);
    receive(message);
  };
}

/**
 * @param {(message: Message) => void} receive
 * @param {() => void} changed is called often, for whatever depends on isLive.
 */
export function connect(receive, changed) {
  open(receive);
  const check = () => {
    const live = isLive();
    document.body.classList.toggle("lost", !live);
    write(box("link"), live ? "已连接" : "未连接");
    box("lost").hidden = live;
    if (heardClock) write(box("lost"), `连接已断开！画面停在 ${heardClock}，不是实时情况。正在重连……`);
    const patience = socket?.readyState === WebSocket.CLOSED ? 1000 : reopenMs;
    if (performance.now() - Math.max(heardAt, openedAt) > patience) open(receive);
    changed();
  };
  setInterval(check, 200);
  document.addEventListener("visibilitychange", check);
}
