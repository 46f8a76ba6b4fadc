
// A launch drawn as blocks, warps and threads, and what one thread did.
const AXES = ["x", "y", "z"];
const ACCESSES = ["reads", "writes", "reads", "writes", "updates"];
const touchOf = ([line, kind, buffer, element, bytes]) => ({ line, kind, buffer, element, bytes });

function bufferName(buffer) {
  if (buffer.name) return buffer.name;
  const allocation = sourceOf(buffer.file)[buffer.line] ?? "";
  const variable = /cudaMalloc\w*\s*\((?:\s*\([^)]*\))?\s*&\s*([\w.]+)/.exec(allocation)?.[1];
  // A helper that allocates them all has only one name for them.
  return buffer.argument ? `argument ${buffer.argument}` + (variable && buffer.isAlone ? ` (${variable})` : "") : (variable ?? "an allocation");
}

/// The element as a sum of multiples of the indices, if one such sum fits every thread that was traced.
function indexFormula(picture, position, touch) {
  const points = picture.blocks.flatMap((block) => block.threads.flatMap((touches, thread) => {
    const other = touches[position] && touchOf(touches[position]);
    if (other?.line !== touch.line || other.buffer !== touch.buffer) return [];
    return [{ at: [...unrank(block.index, picture.grid), ...unrank(thread, picture.block)], element: other.element }];
  }));
  const [base] = points;
  const factors = range(6).map((axis) => {
    const along = points.find(({ at }) => at.every((value, other) => (value !== base.at[other]) === (other === axis)));
    return along ? (along.element - base.element) / (along.at[axis] - base.at[axis]) : 0;
  });
  const sum = (at) => at.reduce((total, value, axis) => total + factors[axis] * value, 0);
  const constant = base.element - sum(base.at);
  if (!factors.every(Number.isInteger) || !points.every(({ at, element }) => sum(at) + constant === element)) return "";
  const terms = [2, 5, 1, 4, 0, 3].filter((axis) => factors[axis] !== 0)
    .map((axis) => `${factors[axis] === 1 ? "" : factors[axis] + "*"}${axis < 3 ? "blockIdx" : "threadIdx"}.${AXES[axis % 3]}`);
  return terms.length ? [...terms, ...(constant ? [constant] : [])].join(" + ").replaceAll("+ -", "- ") : "";
}

function threadPanel(picture, block, thread) {
  const blockIndex = unrank(block.index, picture.grid), threadIndex = unrank(thread, picture.block);
  const axes = range(Math.max(dimensions(picture.grid), dimensions(picture.block)));
  const touches = block.threads[thread].map(touchOf);
  const arithmetic = axes.map((axis) => html("div", { class: "code" },
    `blockIdx.${AXES[axis]}*blockDim.${AXES[axis]} + threadIdx.${AXES[axis]} = ` +
    `${blockIndex[axis]}*${picture.block[axis]} + ${threadIndex[axis]} = ${blockIndex[axis] * picture.block[axis] + threadIndex[axis]}`));
  const accesses = touches.map((touch, position) => {
    const buffer = picture.buffers[touch.buffer];
    const formula = indexFormula(picture, position, touch);
    return html("p", {}, `Line ${touch.line} ${ACCESSES[touch.kind]} `, html("b", {}, `element ${whole(touch.element)}`),
      buffer.size ? ` of ${whole(Math.floor(buffer.size / touch.bytes))}` : "", ` in ${bufferName(buffer)}`,
      formula ? html("div", { class: "code faint", style: "white-space:normal" }, "= " + formula) : null);
  });
  return html("div", { class: "panel", id: "thread" },
    html("h3", {}, `Thread (${axes.map((axis) => threadIndex[axis])}) of block (${axes.map((axis) => blockIndex[axis])}): warp ${Math.floor(thread / WARP)}, lane ${thread % WARP}`),
    arithmetic,
    touches.length ? accesses : html("p", {}, "It is idle: it touches no global memory. The grid is rounded up to whole blocks, and a guard turns the spare threads away."),
    touches.length >= 8 ? html("p", { class: "faint" }, "Only its first 8 accesses and its first write are kept.") : null);
}

function gridDrawing(picture, pickedBlock, pickedThread) {
  // A 1-D block is wrapped a warp to a row, and the blocks of a large grid are drawn side by side.
  const isFlat = dimensions(picture.block) === 1;
  const columns = isFlat ? Math.min(picture.block[0], WARP) : picture.block[0];
  const rows = Math.ceil(volume(picture.block) / columns);
  const isComplete = picture.blocks.length === volume(picture.grid);
  const keepsShape = isComplete && dimensions(picture.grid) > 1 && picture.grid[0] * columns <= 128;
  const across = keepsShape ? picture.grid[0] : Math.max(1, Math.min(picture.blocks.length, Math.floor(64 / columns)));
  const size = Math.max(5, Math.min(36, Math.floor(620 / (across * columns))));
  const pitchX = Math.max(columns * size + 8, keepsShape ? 0 : 100), pitchY = rows * size + 22;
  const blocks = picture.blocks.map((block, place) => {
    const cells = block.threads.map((touches, thread) => {
      const x = (thread % columns) * size, y = Math.floor(thread / columns) * size;
      const isPicked = place === pickedBlock && thread === pickedThread;
      const cell = svg("rect", {
        class: `cell thread pickable${touches.length ? "" : " idle"}${isPicked ? " chosen" : ""}`,
        x: x + (isPicked ? 1 : 0), y: y + (isPicked ? 1 : 0), width: size - (isPicked ? 3 : 0), height: size - (isPicked ? 3 : 0),
        fill: COLOURS[(Math.floor(thread / WARP) + (volume(picture.block) <= WARP ? place : 0)) % COLOURS.length],
        onclick: () => choose({ block: place, thread }),
      });
      const element = touches.length ? touches.map(touchOf).find(({ kind }) => ACCESSES[kind] !== "reads")?.element ?? "" : "\u00d7";
      return [cell, String(element).length * 7 < size ? label(x + size / 2, y + size / 2 + 4, element) : null];
    });
    const name = `(${unrank(block.index, picture.grid).slice(0, dimensions(picture.grid))})`;
    return svg("g", { transform: `translate(${(place % across) * pitchX},${Math.floor(place / across) * pitchY + 16})` },
      pitchX > 30 ? label(0, -4, pitchX > 70 ? "block " + name : name, "start") : null, cells);
  });
  return canvas(across * pitchX, Math.ceil(picture.blocks.length / across) * pitchY, blocks);
}

function launchSection(kernel) {
  const index = chosen("picture", kernel.pictures.length);
  const picture = kernel.pictures[index];
  if (!picture?.blocks.length) return null;
  for (const buffer of picture.buffers) {
    buffer.isAlone = picture.buffers.filter((other) => other.file === buffer.file && other.line === buffer.line).length === 1;
  }
  const block = chosen("block", picture.blocks.length), thread = chosen("thread", volume(picture.block));
  const describe = (each) => `${shapeText(each.grid)} blocks of ${shapeText(each.block)}`;
  const choices = kernel.pictures.map((each, value) => html("option", value === index ? { value, selected: "" } : { value }, describe(each)));
  return [
    html("h2", {}, "The launch"),
    html("p", { id: "launch" },
      choices.length > 1 ? html("select", { onchange: (event) => choose({ picture: event.target.value, block: null, thread: null }) }, choices) : describe(picture),
      `: ${counted(picture.threads, "thread")}, ${picture.sampled ? "about " : ""}${whole(picture.idle_threads)} idle.`,
      picture.blocks.length < volume(picture.grid) ? ` ${picture.blocks.length} of its ${whole(volume(picture.grid))} blocks are drawn.` : null),
    html("p", { class: "faint" }, "Each square is a thread, with the first element that it writes, if any. Pick one.",
      swatch(COLOURS[0], "a colour for each warp"), swatch("#d5d9df", "idle")),
    html("div", { class: "columns" }, html("div", {}, gridDrawing(picture, block, thread)), threadPanel(picture, picture.blocks[block], thread)),
  ];
}
