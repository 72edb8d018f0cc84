// Strokes on a 16 x 16 grid, shared by the page and the map.
import { element } from "./dom";

export const ICONS = {
  pause: "M5.5 3v10M10.5 3v10",
  play: "M4.5 2.8v10.4L13 8z",
  step: "M3.5 3.5v9L10 8zM12.5 3v10",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  up: "M3.5 10 8 5.5 12.5 10",
  down: "M3.5 6 8 10.5 12.5 6",
  back: "M10 3.5 5.5 8 10 12.5",
  close: "M4 4l8 8M12 4l-8 8",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  locate: "M8 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M8 1.5V5M8 11v3.5M1.5 8H5M11 8h3.5",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.3 10.3 14 14",
  theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12M8 5h4.5M8 8h6M8 11h4.5",
  help: "M5.5 5.5a2.5 2.5 0 1 1 3.8 2.1C8.5 8.1 8 8.6 8 9.8M8 12.8v.1",
  warning: "M8 2.5 14 13H2zM8 6.5v3M8 11.3v.1",
  room: "M6.5 13h-4V3h11v10h-4",
  cell: "M8 2l5.5 3v6L8 14l-5.5-3V5zM2.5 5 8 8l5.5-3M8 8v6",
  pipe: "M2 4.5h5a4.5 4.5 0 0 1 4.5 4.5v5M2 8.5h4.5a1 1 0 0 1 1 1V14",
  power: "M9 2 3.5 9h4L7 14l5.5-7h-4z",
  rocket: "M8 1.5c2.5 2 3 5 2 9.5H6C5 6.5 5.5 3.5 8 1.5M5.7 8.5 3.5 12.5 6 11M10.3 8.5l2.2 4L10 11M8 13v1.5",
  wall: "M2 3.5h12v9H2zM2 8h12M8 3.5V8M5 8v4.5M11 8v4.5",
  door: "M4 14V2.5h8V14M2.5 14h11M9.5 8.5v.1",
  field: "M2.5 2.5v11M13.5 2.5v11M2.5 8l2-2.5L7 10.5l2-5 2.5 5 2-2.5",
  vent: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M5.8 5.5h4.4M4.8 8h6.4M5.8 10.5h4.4",
  fan: "M8 8C5 6 6 2.5 9 2.5zM8 8c3.2-1.6 5.8 1 4.3 3.6zM8 8c-.2 3.6-3.8 4.5-5.3 1.9z",
  pump: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M6.5 5.5 10.5 8l-4 2.5z",
  valve: "M2.5 4.5v7l11-7v7z",
  filter: "M2.5 3h11L9.5 8v4.5l-3 1.5V8z",
  tank: "M4.5 5.5a3.5 3.5 0 0 1 7 0v5a3.5 3.5 0 0 1-7 0zM4.5 8h7",
  heat: "M4 13c-2-4 2-6 0-10M8 13c-2-4 2-6 0-10M12 13c-2-4 2-6 0-10",
  gauge: "M3.2 12a5.8 5.8 0 1 1 9.6 0M8 9.5l2.5-3.5",
  button: "M2.5 12.5h11M4.5 12.5V9a3.5 2.5 0 0 1 7 0v3.5M8 2v2",
  lever: "M3 13h10M7 13l3.5-7.5M11.2 2.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3",
  light: "M6 11C6 9 4 8.5 4 6a4 4 0 0 1 8 0c0 2.5-2 3-2 5zM6.5 13.8h3",
  display: "M2.5 3.5h11v7.5h-11zM5.5 13.5h5",
  chip: "M4.5 4.5h7v7h-7zM6.5 2v2.5M9.5 2v2.5M6.5 11.5V14M9.5 11.5V14M2 6.5h2.5M2 9.5h2.5M11.5 6.5H14M11.5 9.5H14",
  fire: "M8 14c-2.8 0-4.5-1.8-4.5-4.2C3.5 6.5 7 5.5 7 2c3.5 1.5 5.5 4.7 5.5 7.8C12.5 12.2 10.8 14 8 14M8 14c-2.2-1-2-3.2 0-5 2 1.8 2.2 4 0 5",
  ice: "M8 2v12M2.8 5l10.4 6M2.8 11l10.4-6M6.3 2.8 8 4.3l1.7-1.5M6.3 13.2 8 11.7l1.7 1.5",
  burst: "M1.5 8.5h4l1 2-1 2h-4M14.5 8.5h-4l-1 2 1 2h4M8 6V2.5M5.5 6 4 3.5M10.5 6 12 3.5",
  radiator: "M1.5 8h13M4 3v10M6.7 3v10M9.3 3v10M12 3v10",
  leaf: "M3 13.5 9 7M4.5 11.5C2.5 6 7 3 13 3c0 6-3 10.5-8.5 8.5",
  canister: "M5 7a3 2.5 0 0 1 6 0v7H5zM8 4.5V2M6 2h4",
  bridge: "M2.5 4v8M13.5 4v8M8.8 3 5.5 8.5h5L7.2 13",
  unknown: "M3 5.5V3h2.5M10.5 3H13v2.5M13 10.5V13h-2.5M5.5 13H3v-2.5M6.5 8h3",
  person: "M8 2.5a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4M3 14c0-5 10-5 10 0",
  sun: "M8 5.2a2.8 2.8 0 1 0 0 5.6 2.8 2.8 0 0 0 0-5.6M8 1.5v1.2M8 13.3v1.2M1.5 8h1.2M13.3 8h1.2M3.4 3.4l.8.8M11.8 11.8l.8.8M3.4 12.6l.8-.8M11.8 4.2l.8-.8",
  moon: "M13.5 9.5A5.8 5.8 0 1 1 6.5 2.5a5 5 0 0 0 7 7",
  speech: "M2.5 3h11v7.5H7.5l-3 3v-3h-2z",
  rewind: "M3 2.5V6h3.5M3.2 6A5.3 5.3 0 1 1 2.9 9.5",
  device: "M3.5 3.5h9v9h-9zM8 8v.1",
} as const;

export type IconName = keyof typeof ICONS;

export function icon(name: IconName): SVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("icon");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

export function iconButton(name: IconName, label: string, onclick: () => void): HTMLButtonElement {
  return element("button.square", { type: "button", title: label, "aria-label": label, onclick }, icon(name));
}
