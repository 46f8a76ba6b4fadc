
function adviceSection() {
  const items = data.waste.filter((waste) => waste.matters).slice(0, 8).map((waste) => {
    const isHere = (line) => line.file === waste.file && line.line === waste.line;
    const namesakes = [...data.kernels.entries()].filter(([, each]) => each.kernel === waste.kernel);
    const [index, kernel] = namesakes.find(([, each]) => each.lines.some(isHere)) ?? namesakes[0] ?? [];
    return html("div", kernel ? { class: "advice pickable", onclick: () => pickKernel(index, kernel.lines.findIndex(isHere)) } : { class: "advice" },
      html("b", {}, `Saves about ${duration(waste.seconds)}. ${waste.file}:${waste.line}${kernel ? ", " + waste.kernel : ""}: ${waste.kind}. `), `Here ${waste.problem}. ${waste.advice}`);
  });
  return [html("h2", {}, "What to change"), items.length ? items : html("p", {}, "No line wastes time to speak of.")];
}

function copySection() {
  if (!data.copies.length) return null;
  const cell = (text, side = "") => html("td", { class: side }, text);
  const rows = data.copies.toSorted((a, b) => b.seconds - a.seconds).slice(0, 50).map((copy) =>
    html("tr", {}, cell(copy.line ? `${copy.file}:${copy.line}` : copy.file, "left"), cell(copy.direction, "left"), cell(counted(copy.count, "call")), cell(counted(copy.bytes, "byte")), cell(duration(copy.seconds))));
  return [html("h2", {}, "Copies"), html("div", { class: "scroll" }, html("table", {}, rows))];
}

function render() {
  const busiest = data.kernels.reduce((best, kernel, index) => (kernel.seconds > data.kernels[best].seconds ? index : best), 0);
  const index = chosen("kernel", data.kernels.length, busiest);
  const kernel = data.kernels[index];
  const choices = data.kernels.map((each, value) => html("option", value === index ? { value, selected: "" } : { value },
    `${each.kernel}: ${counted(each.launches, "launch", "launches")}${each.sampled ? ", sampled" : ""}`));
  document.querySelector("main")?.remove();
  document.body.append(html("main", {},
    html("h1", {}, "Lockstep profile"),
    html("p", {}, `Estimates for the ${data.gpu.name.toUpperCase()}${data.gpu.data === "measured" ? "" : " (unverified)"}: `, html("b", {}, duration(totalSeconds(data.kernels))),
      ` for ${counted(data.launches, "launch", "launches")}${data.copies.length ? `, and ${duration(totalSeconds(data.copies))} for copies` : ""}.`),
    kernel ? timeTable(index) : null,
    adviceSection(),
    timelineSection(),
    kernel ? [html("h2", {}, html("label", {}, "Kernel ", html("select", { onchange: (event) => pickKernel(event.target.value) }, choices))),
      launchSection(kernel), sourceSection(kernel), chartSection(kernel)] : null,
    copySection()));
}

render();
