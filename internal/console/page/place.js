import { box, find } from "./dom.js";
import { send } from "./link.js";
import { map, markTap } from "./map.js";

const form = find("place", HTMLFormElement);
const [name, position] = [find("place-name", HTMLInputElement), find("place-position", HTMLInputElement)];
const datum = find("place-datum", HTMLSelectElement);
/** @type {L.Marker | undefined} */
let tapped;

function forgetTap() {
  tapped?.remove();
  tapped = undefined;
  datum.disabled = false;
}

box("add-place").onclick = () => (form.hidden = false);

map.on("click", ({ latlng }) => {
  if (form.hidden) return;
  forgetTap();
  tapped = markTap(latlng);
  const { lat, lng } = latlng.wrap();
  position.value = `${lat < 0 ? "南" : "北"}纬${Math.abs(lat).toFixed(6)} ${lng < 0 ? "西" : "东"}经${Math.abs(lng).toFixed(6)}`;
  [datum.value, datum.disabled] = ["wgs84", true];
});

// What is pasted over a tap may come from any map, so its datum is asked for afresh.
position.oninput = () => {
  if (tapped) datum.value = "";
  forgetTap();
};

form.onreset = () => {
  forgetTap();
  form.hidden = true;
};

form.onsubmit = (event) => {
  event.preventDefault();
  send({ type: "add_place", name: name.value, position: position.value, datum: datum.value });
};

/**
 * Closes the form once its place exists, and so keeps what was typed if it was refused.
 * @param {Site} site
 */
export function placeAdded(site) {
  if (site.places.some((place) => place.name === name.value.trim())) form.reset();
}
