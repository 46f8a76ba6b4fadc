
// Each finding of the checker: a picture of its threads and its element, and its lines of source.
const PICTURE = { width: 760, cell: 11, box: 46, lanes: 40, memory: 128 };
const ROLES = ["#d9482b", "#2563c9"];

const indexText = (index, shape) => `(${index.slice(0, shape ? dimensions(shape) : dimensions(index.map((each) => each + 1)))})`;
const placeText = (note) => (note.line ? `${note.file}:${note.line}` : note.file);

/// The notes on those who did it. The host or a copy is one only in a race, or where no thread is.
function actorsOf(finding) {
  if (finding.kind === "race") return finding.locations.slice(0, 2);
  const threads = finding.locations.filter((note) => note.thread).slice(0, 2);
  return threads.length || !finding.element ? threads : finding.locations.slice(0, 1);
}

/// A thread is drawn as its lane of its warp. Returns the shapes, and where an arrow starts.
function actorDrawing(note, left, colour) {
  const { cell, lanes } = PICTURE;
  const deed = svg("text", { x: left, y: 14, style: `fill:${colour};font-weight:600` }, `${note.label.slice(0, 44)}${note.line ? `, line ${note.line}` : ""}`);
  if (!note.block_size) {
    const box = svg("rect", { class: "actor", x: left, y: lanes - 12, width: 8 * cell, height: 28, rx: 4, fill: colour, "fill-opacity": 0.25 });
    return { shapes: [deed, box, label(left + 4 * cell, lanes + 6, note.kernel ? "a kernel" : "host code")], x: left + 4 * cell };
  }
  const [x, y, z] = note.thread, rank = (z * note.block_size[1] + y) * note.block_size[0] + x;
  const warp = Math.floor(rank / WARP), lane = rank % WARP;
  const cells = range(Math.min(WARP, volume(note.block_size) - warp * WARP)).map((each) => svg("rect", {
    x: left + each * cell, y: lanes, width: cell, height: 16, ...(each === lane ? { class: "cell actor", fill: colour } : { class: "cell idle" }),
  }));
  const who = `thread ${indexText(note.thread, note.block_size)}${note.block ? ` of block ${indexText(note.block)}` : ""}: warp ${warp}, lane ${lane}`;
  return { shapes: [deed, label(left, 31, who, "start"), cells], x: left + (lane + 0.5) * cell };
}

/// The object's first and last elements and those around the one in question, with gaps between them.
function elementDrawing({ object, size, offset, bytes }) {
  const unit = offset % bytes === 0 && size % bytes === 0 ? bytes : 1;
  const index = offset / unit, count = size / unit;
  const near = range(7).map((step) => index + step - 3).filter((each) => each === index || (each >= 0 && each < count));
  const shown = [...new Set([...(count ? [0, count - 1] : []), ...near])].sort((a, b) => a - b);
  const slots = shown.flatMap((each, place) => (place > 0 && each !== shown[place - 1] + 1 ? [null, each] : [each]));
  const box = Math.max(PICTURE.box, 7 * Math.max(...shown.map((each) => String(each).length)) + 8);
  const left = (PICTURE.width - slots.length * box) / 2, top = PICTURE.memory;
  const shapes = slots.map((each, place) => {
    const x = left + place * box;
    if (each === null) return label(x + box / 2, top + 17, "\u2026");
    const look = each !== index ? "cell idle" : each < 0 || each >= count ? "element outside" : "element";
    return [svg("rect", { class: look, x: x + 1, y: top, width: box - 2, height: 26 }), label(x + box / 2, top + 17, each)];
  });
  const caption = `${object.slice(0, 70)}: ${unit === 1 ? counted(size, "byte") : `${counted(count, "element")} of ${unit} bytes`}`;
  return { shapes: [shapes, label(PICTURE.width / 2, top + 44, caption)], x: left + (slots.indexOf(index) + 0.5) * box };
}

function findingPicture(finding) {
  const notes = actorsOf(finding);
  if (!notes.length) return null;
  const { width, cell, lanes, memory } = PICTURE;
  const lefts = notes.length === 1 ? [(width - WARP * cell) / 2] : [0, width - WARP * cell];
  const actors = notes.map((note, role) => actorDrawing(note, lefts[role], ROLES[role]));
  if (!finding.element) return canvas(width, lanes + 22, actors.map((actor) => actor.shapes));
  const element = elementDrawing(finding.element);
  const arrows = actors.map((actor, role) => {
    const x = element.x + (actors.length === 1 ? 0 : 16 * role - 8), middle = (lanes + memory) / 2 + 6;
    return [
      svg("path", { class: "arrow", d: `M${actor.x},${lanes + 16} C${actor.x},${middle} ${x},${middle} ${x},${memory - 8}`, stroke: ROLES[role] }),
      svg("polygon", { points: `${x - 5},${memory - 10} ${x + 5},${memory - 10} ${x},${memory - 1}`, fill: ROLES[role] }),
    ];
  });
  return canvas(width, memory + 52, actors.map((actor) => actor.shapes), element.shapes, arrows);
}

/// The lines that the notes name, each once and with its notes beneath it.
function findingSource(finding) {
  const actors = actorsOf(finding);
  const noteRow = (note) => html("tr", { class: "note" }, html("td", {}),
    html("td", { class: "left", style: `color:${ROLES[actors.indexOf(note)] ?? "#5a6675"}` }, `\u2191 ${note.label}`,
      note.kernel ? `, in kernel ${note.kernel}` : "", ["block", "thread"].map((name) => (note[name] ? `, ${name} (${note[name]})` : ""))));
  return [...new Set(finding.locations.map((note) => note.file))].map((file) => {
    const text = sourceOf(file), notes = finding.locations.filter((note) => note.file === file);
    const around = (note) => (note.kernel || note === finding.locations[0] ? range(7).map((step) => note.line + step - 3) : []).filter((number) => number in text);
    const numbers = [...new Set(notes.flatMap((note) => [note.line, ...around(note)]))].sort((a, b) => a - b);
    const rows = numbers.map((number, place) => {
      const here = notes.filter((note) => note.line === number);
      const look = [here.length ? "marked" : "faint", place > 0 && number !== numbers[place - 1] + 1 ? "apart" : ""].join(" ");
      return [html("tr", { class: look }, html("td", { class: "faint" }, number ? String(number) : ""), html("td", { class: "code" }, text[number] ?? "")), here.map(noteRow)];
    });
    return html("div", { class: "scroll" }, html("table", { class: "excerpt" }, html("tr", {}, html("th", {}), html("th", { class: "code" }, file)), rows));
  });
}

const findingSection = (finding, index) => html("section", { id: `finding-${index + 1}` },
  html("h2", {}, html("span", { class: "kind" }, finding.kind), ` ${finding.message}`, finding.count > 1 ? html("span", { class: "faint" }, ` (${whole(finding.count)} times)`) : null),
  finding.cause ? html("div", { class: "advice" }, html("b", {}, "Likely cause: "), finding.cause) : null,
  findingPicture(finding), findingSource(finding));

function render() {
  const { findings, suppressed, notes, error } = data.report;
  const verdict = findings.length ? counted(findings.length, "finding") : "No findings";
  const contents = findings.map((finding, index) => html("li", {}, html("a", { href: `#finding-${index + 1}` }, finding.kind),
    finding.locations.length ? ` at ${placeText(finding.locations[0])}` : ""));
  document.body.append(html("main", {},
    html("h1", {}, "Lockstep check"),
    error ? html("div", { class: "advice" }, html("b", {}, "Error: "), error) : null,
    findings.length || !error ? html("p", {}, verdict, suppressed ? `, ${whole(suppressed)} suppressed.` : ".") : null,
    notes.map((note) => html("p", { class: "faint" }, `Note: ${note}.`)),
    findings.length > 1 ? html("ol", {}, contents) : null,
    findings.map(findingSection)));
}

render();
