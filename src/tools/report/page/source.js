
// The annotated source, and one warp's lanes over sectors or banks.
const SECTOR = 32;
const BANKS = 32;

const counter = (counters, name) => counters[name] ?? 0;
const loadsAndStores = (counters, space, unit) =>
  counter(counters, `${space}_load_${unit}`) + counter(counters, `${space}_store_${unit}`);

function costCell(counters, space, unit) {
  const actual = loadsAndStores(counters, space, unit);
  const ideal = loadsAndStores(counters, space, "ideal_" + unit);
  return html("td", { class: actual > 1.1 * ideal ? "bad" : "" }, actual ? `${short(actual)} / ${short(ideal)}` : "");
}

function counterCells(counters) {
  const cell = (value, text, isBad) => html("td", { class: value && isBad ? "bad" : "" }, value ? text : "");
  const lanes = counter(counters, "thread_instructions") / counter(counters, "warp_instructions");
  const divergent = counter(counters, "divergent_branches") / counter(counters, "branches");
  const flops = counter(counters, "float_operations") + counter(counters, "double_operations");
  const atomics = counter(counters, "atomic_operations");
  return [
    costCell(counters, "global", "sectors"),
    costCell(counters, "shared", "wavefronts"),
    cell(lanes, short(lanes), lanes < WARP / 2),
    cell(divergent, short(100 * divergent) + "%", divergent > 0.5),
    cell(atomics, short(atomics), atomics > 2 * counter(counters, "atomic_addresses")),
    cell(flops, short(flops), false),
  ];
}

function sourceTable(kernel, picked) {
  const headings = ["time", "sectors / ideal", "wavefronts / ideal", "active lanes", "divergent", "atomics", "flops"];
  const rows = [];
  for (const file of new Set(kernel.lines.map((line) => line.file))) {
    const text = sourceOf(file);
    const ran = new Map(kernel.lines.map((line, index) => [line, index]).filter(([line]) => line.file === file).map(([line, index]) => [line.line, index]));
    const near = new Set([...ran.keys()].flatMap((number) => [number - 2, number - 1, number, number + 1, number + 2]));
    rows.push(html("tr", {}, html("th", {}), html("th", { class: "code" }, file), headings.map((each) => html("th", {}, each))));
    for (const number of [...near].filter((each) => each in text || ran.has(each)).sort((a, b) => a - b)) {
      const index = ran.get(number);
      const line = kernel.lines[index];
      const attributes = line?.examples ? { class: index === picked ? "pickable picked" : "pickable", onclick: () => choose({ line: index }) } : {};
      rows.push(html("tr", attributes, html("td", { class: "faint" }, String(number)),
        html("td", { class: line ? "code" : "code faint" }, text[number] ?? ""), line ? [shareCell(line.seconds / kernel.seconds), counterCells(line.counters)] : null));
    }
  }
  return html("div", { class: "scroll" }, html("table", { class: "source" }, rows));
}

/// Lanes along the top, each joined to the box of the memory that it needs.
function lanesOver(example, boxes, boxOf, pieces) {
  const width = 30, top = 26, bottom = 96;
  const boxWidth = Math.min(4 * width, (WARP * width) / boxes.length);
  const shapes = boxes.map((box, index) => [
    svg("rect", { class: box.isBad ? "cell marker" : "cell idle", x: index * boxWidth, y: bottom, width: boxWidth, height: 22, "stroke-width": 3, "fill-opacity": box.isBad ? 0.35 : 1 }),
    label((index + 0.5) * boxWidth, bottom + 36, box.name),
    box.text ? label((index + 0.5) * boxWidth, bottom + 15, box.text) : null,
  ]);
  const lanes = example.offsets.map((offset, lane) => {
    const cell = (attributes) => [svg("rect", { x: lane * width, y: 4, width, height: top - 4, ...attributes }), label((lane + 0.5) * width, 19, lane)];
    if (offset === null) return cell({ class: "cell idle" });
    const colour = COLOURS[boxOf(offset) % COLOURS.length];
    const [from, size] = pieces ? pieces(offset) : [0, 1];
    const x = (boxOf(offset) + from) * boxWidth;
    return [
      cell({ class: "cell lane", fill: colour }),
      svg("line", { x1: (lane + 0.5) * width, y1: top, x2: x + (size * boxWidth) / 2, y2: bottom, stroke: colour, "stroke-width": 1.5 }),
      pieces ? svg("rect", { x, y: bottom + 1.5, width: size * boxWidth, height: 19, fill: colour }) : null,
    ];
  });
  return canvas(WARP * width, bottom + 42, shapes, lanes);
}

function exampleView(example) {
  const offsets = example.offsets.filter((offset) => offset !== null);
  const title = html("h3", {}, `${example.kind.replace("_", " ")}: block ${whole(example.block)}, warp ${example.warp}, ${counted(example.bytes, "byte")} for each lane`);
  if (example.kind.startsWith("shared")) {
    const wordsOf = (offset) => range(Math.ceil(example.bytes / 4)).map((index) => Math.floor(offset / 4) + index);
    const words = [...new Set(offsets.flatMap(wordsOf))];
    const banks = range(BANKS).map((bank) => {
      const depth = words.filter((word) => word % BANKS === bank).length;
      return { name: bank, text: depth ? String(depth) : "", isBad: depth > example.ideal };
    });
    return [title, html("p", {}, `${counted(example.actual, "wavefront")}, where ${example.ideal} would do. Each of the 32 banks serves one word at a time; a box shows how many different words are asked of it.`),
      lanesOver(example, banks, (offset) => Math.floor(offset / 4) % BANKS)];
  }
  const sectors = [...new Set(offsets.map((offset) => Math.floor(offset / SECTOR)))].sort((a, b) => a - b);
  const text = example.kind === "atomic"
    ? `${counted(example.actual, "lane")} queue for ${counted(example.ideal, "address", "addresses")}.`
    : `${counted(example.actual, "sector")}, where ${example.ideal} would do. Memory moves in whole sectors of 32 bytes; the grey part of a box is moved and not used.`;
  return [title, html("p", {}, text),
    lanesOver(example, sectors.map((sector) => ({ name: sectors.length > 16 ? short(sector) : "sector " + short(sector) })),
      (offset) => sectors.indexOf(Math.floor(offset / SECTOR)), (offset) => [(offset % SECTOR) / SECTOR, example.bytes / SECTOR])];
}

function sourceSection(kernel) {
  const loss = (line) => Math.max(0, ...(line.examples ?? []).map((each) => each.actual - each.ideal + 1));
  const worst = kernel.lines.reduce((best, line, index) => (loss(line) > loss(kernel.lines[best]) ? index : best), 0);
  const picked = chosen("line", kernel.lines.length, worst);
  const line = kernel.lines[picked];
  return [
    html("h2", {}, "Source"),
    html("p", { class: "faint" }, "Totals over all launches. Pick a line that touches memory to see one warp at work."),
    sourceTable(kernel, picked),
    line?.examples ? html("div", { id: "warp" }, html("h2", {}, `The warp that wastes most at line ${line.line}`), line.examples.map(exampleView)) : null,
  ];
}
