import { box, make, write } from "./dom.js";

const mostPlaces = 300;
const trailPoints = 600;
const trailStepM = 5;

export const map = L.map("map", { attributionControl: false, zoomControl: false, minZoom: 3, maxZoom: 20, zoomSnap: 0.25 }).setView([35, 105], 4);
L.control.zoom({ zoomInTitle: "放大", zoomOutTitle: "缩小" }).addTo(map);
L.control.scale({ imperial: false }).addTo(map);

const [ground, places, drawing] = [L.layerGroup().addTo(map), L.layerGroup().addTo(map), L.layerGroup().addTo(map)];
/** @type {Map<string, L.Polygon[]>} */
const zones = new Map();
/** @type {Map<string, { marker: L.Marker, arrow: HTMLElement, label: HTMLElement, trail: L.Polyline, route: L.Polyline }>} */
const vehicles = new Map();
/** @type {Record<string, Position[]>} */
let trails = {};
/** @type {Site | undefined} */
let site;
let fitted = false;
/** @type {Finding[]} */
let breaches = [];

/**
 * Leaflet takes a string for markup, so it is only ever given elements.
 * @param {L.LatLngExpression} at
 * @param {HTMLElement} content
 * @param {number} zIndexOffset
 */
const pin = (at, content, zIndexOffset = 0) =>
  L.marker(at, { icon: L.divIcon({ html: content, className: "pin", iconSize: [0, 0] }), interactive: false, keyboard: false, zIndexOffset });

/**
 * @param {Zone} zone
 * @param {L.LayerGroup} layer
 */
function drawZone(zone, layer) {
  const shape = L.polygon(zone.polygons, { className: `zone ${zone.kind}`, interactive: false }).addTo(layer);
  const bounds = shape.getBounds();
  pin([bounds.getNorth(), bounds.getCenter().lng], make("span", `label zone-label ${zone.kind}`, zone.name), -500).addTo(layer);
  return shape;
}

/** @param {Site} next */
export function showSite(next) {
  site = next;
  ground.clearLayers();
  zones.clear();
  if (site.tiles) {
    L.tileLayer("tiles/{z}/{x}/{y}", { minNativeZoom: site.tiles.min_zoom, minZoom: site.tiles.min_zoom - 1, maxNativeZoom: site.tiles.max_zoom, maxZoom: 20 }).addTo(ground);
  }
  box("map").dataset.credit = site.tiles?.attribution.replace(/<[^>]*>/g, "") ?? "";
  for (const zone of site.zones) zones.set(zone.name, [...(zones.get(zone.name) ?? []), drawZone(zone, ground)]);
  drawPlaces();
}

/** Labels only those in view that have room, so that a gazetteer stays readable and quick. */
function drawPlaces() {
  places.clearLayers();
  const view = map.getBounds().pad(0.1);
  /** @type {L.Bounds[]} */
  const taken = [];
  for (const place of (site?.places ?? []).filter((p) => view.contains(p.at)).slice(-mostPlaces).reverse()) {
    const corner = map.latLngToContainerPoint(place.at);
    const room = L.bounds(corner.add([0, -9]), corner.add([12 + 15 * place.name.length, 9]));
    const fits = !taken.some((other) => other.intersects(room));
    if (fits) taken.push(room);
    pin(place.at, make("span", "place", fits ? make("span", "label", place.name) : "")).addTo(places);
  }
}
map.on("moveend resize", drawPlaces);

/** @param {Position[]} points */
function frame(points) {
  if (points.length === 0 || map.getSize().y < 50) return false;
  map.fitBounds(L.latLngBounds(points), { padding: [45, 45], maxZoom: 17, animate: false });
  return true;
}

/** Shows the vehicles and what lies near them, or else every place. */
export function fit() {
  const fleet = [...vehicles.values()].map(({ marker }) => marker.getLatLng());
  const near = (/** @type {Position} */ at) => fleet.length === 0 || fleet[0].distanceTo(at) < 2000;
  const marks = [...(site?.places ?? []).map((p) => p.at), ...(site?.zones ?? []).flatMap((z) => z.polygons[0][0])].filter(near);
  fitted = frame([...fleet.map((at) => /** @type {Position} */ ([at.lat, at.lng])), ...marks]) && fleet.length > 0;
}

/** @param {Position} at */
export const look = (at) => map.panTo(at, { animate: false });

/** @param {Record<string, Position[]>} past */
export function setTrails(past) {
  trails = past;
}

/** @param {Vehicle} v */
export function readings(v) {
  if (!v.at) return "没有数据";
  if (!v.fresh) return `失联 ${v.age_s}秒`;
  const height = v.kind === "drone" && v.state !== "ground" ? `${Math.round(v.height_m ?? 0)}米 ` : "";
  return height + (v.battery_pct == null ? "电量未知" : `${Math.round(v.battery_pct)}%`);
}

/** @param {Vehicle} v */
export const mood = (v) => (!v.fresh ? "stale" : v.state === "failsafe" || v.state === "manual" ? "trouble" : v.watch ? "watched" : "");

/** @param {Position} at */
function addVehicle(at) {
  const [arrow, label] = [make("span", "arrow"), make("span", "label")];
  const line = (/** @type {string} */ className) => L.polyline([], { className, interactive: false }).addTo(map);
  return { arrow, label, trail: line("trail"), route: line("route"), marker: pin(at, make("span", "", arrow, label), 1000).addTo(map) };
}

/** @param {Vehicle[]} fleet */
export function showVehicles(fleet) {
  for (const [id, { marker, trail, route }] of vehicles) {
    if (!fleet.some((v) => v.id === id && v.at)) vehicles.delete(id) && [marker, trail, route].forEach((layer) => layer.remove());
  }
  /** @type {L.Point[]} */
  const labelled = [];
  const idle = (/** @type {Vehicle} */ v) => Number(v.state === "ground" && v.route.length === 0);
  for (const v of [...fleet].sort((a, b) => idle(a) - idle(b))) {
    if (!v.at) continue;
    const drawn = vehicles.get(v.id) ?? addVehicle(v.at);
    const trail = (trails[v.id] ??= []);
    vehicles.set(v.id, drawn);
    if (v.fresh && (trail.length === 0 || map.distance(trail[trail.length - 1], v.at) > trailStepM)) trail.push(v.at) > trailPoints && trail.shift();
    drawn.marker.setLatLng(v.at).setZIndexOffset(idle(v) ? 500 : 1000);
    drawn.trail.setLatLngs(trail);
    drawn.route.setLatLngs(v.fresh ? v.route : []);
    const blamed = breaches.some((f) => f.code === "conflict" && f.subject === v.id) ? "trouble" : "";
    /** @type {HTMLElement} */ (drawn.arrow.parentElement).className = `vehicle ${mood(v)} ${blamed} ${idle(v) ? "parked" : ""} ${v.heading_deg == null ? "no-heading" : ""}`;
    drawn.arrow.style.transform = `rotate(${v.heading_deg ?? 0}deg)`;
    // Parked vehicles stand close together, and the strip above the map has their readings.
    const point = map.latLngToContainerPoint(v.at);
    drawn.label.hidden = idle(v) === 1 && labelled.some((other) => Math.abs(other.y - point.y) < 24 && Math.abs(other.x - point.x) < 110);
    if (!drawn.label.hidden) labelled.push(point);
    write(drawn.label, `${v.name} ${readings(v)}`);
  }
  if (!fitted && !map.getContainer().dataset.touched) fit();
}
map.getContainer().addEventListener("pointerdown", () => (map.getContainer().dataset.touched = "yes"));

/**
 * Draws a proposed or refused flight, and marks what it breaks.
 * @param {"proposed" | "refused"} how
 * @param {Path[]} paths
 * @param {Finding[]} findings
 * @param {Zone} [newZone]
 */
export function showPaths(how, paths, findings, newZone) {
  drawing.clearLayers();
  breaches = findings;
  for (const [name, shapes] of zones) {
    const broken = findings.some((f) => f.subject === name && (f.code === "no_fly" || f.code === "keep_in"));
    shapes.forEach((shape) => shape.getElement()?.classList.toggle("broken", broken));
  }
  for (const { points } of paths.filter((path) => path.points.length > 0)) {
    L.polyline(points, { className: how, interactive: false }).addTo(drawing);
    pin(points[points.length - 1], make("span", `target ${how}`, how === "refused" ? "✕" : ""), 1500).addTo(drawing);
  }
  if (newZone) drawZone(newZone, drawing).getElement()?.classList.add("broken");
  const points = [...paths.flatMap((path) => path.points), ...(newZone?.polygons.flat(2) ?? [])];
  map.invalidateSize();
  const [view, around] = [map.getBounds(), points.length > 2 && L.latLngBounds(points).pad(1)];
  const tiny = around && around.getNorthWest().distanceTo(around.getSouthEast()) < view.getNorthWest().distanceTo(view.getSouthEast());
  if (tiny || points.some((at) => !view.pad(-0.05).contains(at))) frame(points);
}

/** @param {L.LatLng} at */
export const markTap = (at) => pin(at, make("span", "target proposed"), 1500).addTo(map);

new ResizeObserver(() => map.invalidateSize()).observe(box("map"));
