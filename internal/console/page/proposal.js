import { box, find, write } from "./dom.js";
import { isLive, send } from "./link.js";
import { showPaths } from "./map.js";

// A finger that is already on its way must not confirm a proposal that has just taken another's place.
const readingMs = 1000;
const refusalShownMs = 20000;

const [confirm, cancel] = [find("confirm", HTMLButtonElement), find("cancel", HTMLButtonElement)];
let shown = "";
let shownAt = 0;
let refusalTimer = 0;
/** The proposal that was showing when the finger came down. */
let touched = "";

/** @param {Proposal | null} waiting */
export function showProposal(waiting) {
  const id = waiting?.proposal ?? "";
  box("proposal").hidden = !waiting;
  write(box("proposal-text"), waiting?.text ?? "");
  write(box("countdown"), `${Math.ceil(waiting?.remaining_s ?? 0)} 秒`);
  if (id !== shown && (waiting || !refusalTimer)) {
    clearTimeout(refusalTimer);
    refusalTimer = 0;
    showPaths("proposed", waiting?.paths ?? [], waiting?.warnings ?? [], waiting?.zone);
  }
  if (id !== shown) [shown, shownAt] = [id, performance.now()];
  enableButtons();
}

/** @param {Line} line */
export function showRefusal(line) {
  if (!line.refusals && !refusalTimer) return;
  clearTimeout(refusalTimer);
  refusalTimer = line.refusals ? setTimeout(() => showRefusal({ ...line, refusals: undefined, paths: [] }), refusalShownMs) : 0;
  showPaths("refused", line.paths ?? [], line.refusals ?? []);
}

export function enableButtons() {
  cancel.disabled = !isLive();
  confirm.disabled = !isLive() || performance.now() - shownAt < readingMs;
}

confirm.onpointerdown = () => (touched = shown);
confirm.onclick = (event) => send({ type: "confirm", proposal: event.detail === 0 ? shown : touched }); // detail is 0 from a keyboard
cancel.onclick = () => send({ type: "cancel", proposal: shown });
