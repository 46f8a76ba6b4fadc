
// The table that compares kernels, and the time line of streams.
const SHAPES_SHOWN = 12;
const TIMELINE = { width: 1150, left: 110, row: 26, top: 22 };
const SPAN_COLOURS = { copy_in: "#c9ced6", copy_out: "#a9b2bf", copy_local: "#c9ced6", fill: "#e2e5ea", library: "#d6d380", host_function: "#f2a6a0", host_wait: "#f0f2f5" };

const totalSeconds = (items) => items.reduce((sum, item) => sum + item.seconds, 0);
function duration(seconds) {
  const [scale, unit] = seconds < 0.9995e-3 ? [1e6, "\u00b5s"] : seconds < 0.9995 ? [1e3, "ms"] : [1, "s"];
  return `${(seconds * scale).toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
}
function shareCell(share) {
  const percent = Math.round(100 * share) || 0;
  return html("td", { class: "share", style: `background:linear-gradient(to right, #f4c27a ${percent}%, transparent ${percent}%)` }, percent ? `${percent}%` : "");
}
const pickKernel = (kernel, line = null) => choose({ kernel, line, picture: null, block: null, thread: null });

function timeTable(picked) {
  const total = totalSeconds(data.kernels);
  const heading = (text, side = "") => html("th", { class: side }, text);
  const cell = (text, side = "") => html("td", { class: side }, text);
  const rows = [...data.kernels.entries()].sort(([, a], [, b]) => b.seconds - a.seconds).map(([index, kernel]) => {
    const costliest = kernel.shapes.toSorted((a, b) => b.seconds - a.seconds).slice(0, SHAPES_SHOWN);
    const attributes = { class: index === picked ? "shape pickable picked" : "shape pickable", onclick: () => pickKernel(index) };
    const more = kernel.shapes.length - costliest.length;
    return [
      kernel.shapes.filter((shape) => costliest.includes(shape)).map((shape) => html("tr", attributes,
        cell([swatch(kernelColour(kernel.kernel), ""), kernel.kernel], "left"), cell(shapeText(shape.grid)), cell(shapeText(shape.block)), cell(whole(shape.launches)),
        cell(duration(shape.seconds / shape.launches)), shareCell(shape.seconds / total), cell(data.bounds[shape.bound], "left"),
        cell(shape.fastest_block ? shapeText(shape.fastest_block.block) : shape.block_is_fixed ? "fixed by the kernel" : "", "left"))),
      more ? html("tr", {}, cell(`and ${counted(more, "more shape")}`, "left faint")) : null,
    ];
  });
  return html("div", { class: "scroll" }, html("table", { id: "times" },
    html("tr", {}, heading("kernel", "left"), ["grid", "block", "launches", "each", "share"].map((each) => heading(each)), heading("bound by", "left"), heading("fastest block", "left")), rows));
}

const kernelColour = (name) => COLOURS[Math.max(0, data.kernels.findIndex((kernel) => kernel.kernel === name)) % COLOURS.length];

function timelineSection() {
  const { kinds, names, is_cut: isCut } = data.timeline;
  let last = 0;
  const spans = data.timeline.spans.map(([kind, name, device, stream, step, length]) =>
    ({ kind: kinds[kind], name: names[name], device, stream, start: (last += step) / 1e9, seconds: length / 1e9 }));
  if (!spans.length) return null;
  const { width, left, row, top } = TIMELINE;
  const hasDevices = spans.some((span) => span.device > 0);
  const rowOf = (span) => (span.kind === "host_wait" ? "host waits" : (hasDevices ? `GPU ${span.device}, ` : "") + (span.stream ? `stream ${span.stream}` : "default stream"));
  const rows = [...new Set(spans.toSorted((a, b) => (a.kind === "host_wait") - (b.kind === "host_wait") || a.device - b.device || a.stream - b.stream).map(rowOf))];
  const begin = Math.min(...spans.map((span) => span.start)), end = Math.max(...spans.map((span) => span.start + span.seconds));
  // The view is a share of the whole, around a point.
  const zoom = 4 ** chosen("zoom", 10), length = (end - begin) / zoom || 1e-6;
  const from = Math.max(begin, Math.min(end - length, (Number(view.get("at")) || 0) - length / 2));
  const x = (time) => left + Math.max(0, Math.min(1, (time - from) / length)) * (width - left);
  const drawn = new Set();
  const boxes = spans.filter((span) => span.start + span.seconds >= from && span.start <= from + length).map((span) => {
    const y = top + rows.indexOf(rowOf(span)) * row, start = x(span.start), size = Math.max(1.5, x(span.start + span.seconds) - start);
    // Of those that share a pixel, one is enough.
    const pixel = `${y} ${Math.round(start)} ${Math.round(size)}`;
    if (drawn.has(pixel)) return null;
    drawn.add(pixel);
    const name = span.name || span.kind.replace("_", " ");
    const zoomIn = () => choose({ zoom: Math.min(9, chosen("zoom", 10) + 1), at: span.start + span.seconds / 2 });
    return [
      svg("rect", { class: "span pickable", x: start, y, width: size, height: row - 5, fill: SPAN_COLOURS[span.kind] ?? kernelColour(span.name), onclick: zoomIn },
        svg("title", {}, `${name}: ${duration(span.seconds)}, from ${duration(span.start - begin)}`)),
      size > 7 * name.length ? label(start + size / 2, y + 15, name) : null,
    ];
  });
  const ticks = range(5).map((step) => {
    const at = x(from + (step * length) / 4);
    return [svg("line", { class: "axis", x1: at, x2: at, y1: top - 6, y2: top - 2 }), label(at, 11, step ? `+${duration((step * length) / 4)}` : duration(from - begin), step === 4 ? "end" : "middle")];
  });
  return [
    html("h2", {}, "Streams"),
    html("p", { class: "faint" }, "Pick a piece of work to zoom in on it. ", zoom > 1 ? html("button", { onclick: () => choose({ zoom: null, at: null }) }, "Show all") : null,
      isCut ? ` Only the first ${whole(spans.length)} are drawn.` : null),
    html("div", { id: "timeline" }, canvas(width, top + rows.length * row, ticks, rows.map((name, index) => label(left - 8, top + index * row + 15, name, "end")), boxes)),
  ];
}
