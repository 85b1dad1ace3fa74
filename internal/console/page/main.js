import { addLine, showHistory, showMicrophone } from "./conversation.js";
import { box, notify } from "./dom.js";
import { connect, holdAll } from "./link.js";
import { fit, setTrails, showSite, showVehicles } from "./map.js";
import { placeAdded } from "./place.js";
import { enableButtons, showProposal, showRefusal } from "./proposal.js";
import { refresh, showState, turnTo } from "./views.js";

// The journal is written just after its news is told.
const journalLagMs = 400;

/** @param {Message} message */
function receive(message) {
  switch (message.type) {
    case "site":
      document.title = box("site-name").textContent = message.name || "语音指挥";
      showSite(message);
      placeAdded(message);
      break;
    case "history":
      showHistory(message.lines);
      setTrails(message.trails);
      refresh();
      break;
    case "state":
      showProposal(message.waiting);
      showVehicles(message.vehicles);
      showMicrophone(message.health);
      showState(message);
      break;
    case "navigate":
      turnTo(message.view);
      break;
    case "error":
      notify(message.text);
      break;
    case "turn":
    case "news":
    case "report":
    case "alarm":
      addLine(message);
      if (message.type === "turn") showRefusal(message);
      setTimeout(refresh, journalLagMs);
  }
}

/** @param {boolean} night */
function setTheme(night) {
  document.documentElement.classList.toggle("night", night);
  box("theme").textContent = night ? "白天" : "夜间";
}

// It acts as the finger lands, and not when it lifts. A click with no detail is from a keyboard.
box("hold").onpointerdown = holdAll;
box("hold").onclick = (event) => event.detail === 0 && holdAll();
box("fit").onclick = fit;
box("theme").onclick = () => {
  const night = !document.documentElement.classList.contains("night");
  localStorage.setItem("night", String(night));
  setTheme(night);
};

history.replaceState(null, "", location.pathname); // the secret is now in a cookie
setTheme((localStorage.getItem("night") ?? String(matchMedia("(prefers-color-scheme: dark)").matches)) === "true");
turnTo("map");
connect(receive, enableButtons);
