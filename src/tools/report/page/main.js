
function adviceSection() {
  const items = data.waste.filter((waste) => waste.matters).slice(0, 5).map((waste) => {
    const isHere = (line) => line.file === waste.file && line.line === waste.line;
    const kernel = data.kernels.findIndex((each) => each.kernel === waste.kernel && each.lines.some(isHere));
    return html("div", { class: "advice pickable", onclick: () => choose({ kernel, line: data.kernels[kernel].lines.findIndex(isHere), picture: null }) },
      html("b", {}, `${waste.file}:${waste.line}, ${waste.kernel}: ${waste.kind}. `), `Here ${waste.problem}. ${waste.advice}`);
  });
  return items.length ? items : html("p", {}, "No line wastes memory traffic or lanes to speak of.");
}

function copySection() {
  if (!data.copies.length) return null;
  const cell = (text, side = "") => html("td", { class: side }, text);
  const rows = data.copies.toSorted((a, b) => b.bytes - a.bytes).slice(0, 50).map((copy) =>
    html("tr", {}, cell(copy.line ? `${copy.file}:${copy.line}` : copy.file, "left"), cell(copy.direction, "left"), cell(counted(copy.count, "call")), cell(counted(copy.bytes, "byte"))));
  return [html("h2", {}, "Copies"), html("div", { class: "scroll" }, html("table", {}, rows))];
}

function render() {
  const work = (kernel) => kernel.counters.warp_instructions;
  const busiest = data.kernels.reduce((best, kernel, index) => (work(kernel) > work(data.kernels[best]) ? index : best), 0);
  const index = chosen("kernel", data.kernels.length, busiest);
  const kernel = data.kernels[index];
  const choices = data.kernels.map((each, value) => html("option", value === index ? { value, selected: "" } : { value },
    `${each.kernel}: ${counted(each.launches, "launch", "launches")}${each.sampled ? ", sampled" : ""}`));
  const pick = (event) => choose({ kernel: event.target.value, line: null, picture: null, block: null, thread: null });
  document.querySelector("main")?.remove();
  document.body.append(html("main", {},
    html("h1", {}, "Lockstep profile"),
    html("p", { class: "faint" }, `Counts of what a GPU would do in ${counted(data.launches, "launch", "launches")}. They are not times.`),
    adviceSection(),
    kernel ? [html("p", {}, html("label", {}, html("b", {}, "Kernel "), html("select", { onchange: pick }, choices))),
      launchSection(kernel), sourceSection(kernel), chartSection(kernel)] : null,
    copySection()));
}

render();
