"use strict";
// Strings only ever become text nodes or attribute values, never markup.
const data = JSON.parse(document.getElementById("data").textContent);
const WARP = 32;
const COLOURS = ["#8fb8f0", "#f4c27a", "#9bd6a8", "#d9aee6", "#f2a6a0", "#8ed6d8", "#d6d380", "#b9b4f2"];

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child !== null && child !== false));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const canvas = (width, height, ...children) => svg("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, children);
const label = (x, y, text, anchor = "middle") => svg("text", { x, y, "text-anchor": anchor }, String(text));
const swatch = (colour, text) => [html("span", { class: "swatch", style: `background:${colour}` }), text];

/// A file's lines by number.
const sourceOf = (file) => (Object.hasOwn(data.sources, file) ? data.sources[file] : {});
const range = (count) => Array.from({ length: count }, (_, index) => index);
const volume = (shape) => shape[0] * shape[1] * shape[2];
const unrank = (rank, shape) => [rank % shape[0], Math.floor(rank / shape[0]) % shape[1], Math.floor(rank / shape[0] / shape[1])];
const dimensions = (shape) => (shape[2] > 1 ? 3 : shape[1] > 1 ? 2 : 1);
const shapeText = (shape) => shape.slice(0, dimensions(shape)).join("x");
const whole = (number) => number.toLocaleString("en");
const short = (number) => number.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
const counted = (count, noun, plural = noun + "s") => `${whole(count)} ${count === 1 ? noun : plural}`;

/// The choices live in the address, so that a view can be linked to.
const view = new URLSearchParams(location.hash.slice(1));
function choose(choices) {
  for (const [name, value] of Object.entries(choices)) {
    if (value === null) view.delete(name);
    else view.set(name, value);
  }
  history.replaceState(null, "", "#" + view);
  const top = scrollY;
  render();
  scrollTo(0, top);
}
const chosen = (name, count, otherwise = 0) => {
  const index = Number(view.get(name) ?? NaN);
  return Number.isInteger(index) && index >= 0 && index < count ? index : otherwise;
};
