
// Occupancy against block size, and the roofline.
const PLOT = { width: 480, height: 230, left: 48, right: 465, top: 12, bottom: 190 };

/// Points are fractions of each axis, and ticks are [fraction, text].
function plot(curve, marker, xTicks, yTicks, xName) {
  const x = (fraction) => PLOT.left + fraction * (PLOT.right - PLOT.left);
  const y = (fraction) => PLOT.bottom - fraction * (PLOT.bottom - PLOT.top);
  return canvas(PLOT.width, PLOT.height,
    svg("polyline", { class: "axis", points: `${x(0)},${y(1)} ${x(0)},${y(0)} ${x(1)},${y(0)}` }),
    svg("polyline", { class: "curve", points: curve.map(([a, b]) => `${x(a)},${y(b)}`).join(" ") }),
    marker ? svg("circle", { class: "marker", cx: x(marker[0]), cy: y(marker[1]), r: 5 }) : null,
    xTicks.map(([at, text]) => label(x(at), PLOT.bottom + 15, text)),
    yTicks.map(([at, text]) => label(PLOT.left - 6, y(at) + 4, text, "end")),
    label(x(0.5), PLOT.bottom + 33, xName));
}

function occupancyView({ occupancy }) {
  const sizes = occupancy.occupancy_by_block_size, largest = sizes.at(-1)[0];
  const better = occupancy.better_block_sizes;
  return html("div", { class: "panel", id: "occupancy" }, html("h3", {}, "Occupancy"),
    plot(sizes.map(([size, share]) => [size / largest, share]), [volume(occupancy.block) / largest, occupancy.occupancy],
      range(5).map((step) => [step / 4, (step * largest) / 4]), range(5).map((step) => [step / 4, `${25 * step}%`]), "threads in a block"),
    html("p", {}, `${counted(occupancy.blocks_per_sm, "block")} of ${volume(occupancy.block)} fit on a multiprocessor, limited by ${occupancy.limited_by}: ` +
      `${occupancy.warps_per_sm} of ${occupancy.max_warps_per_sm} warps.`, better.length ? ` Blocks of ${better.join(", ")} keep more threads resident.` : null),
    html("p", { class: "faint" }, occupancy.registers_are_assumed
      ? `${occupancy.registers} registers for each thread is an estimate. Give the figure from nvcc -Xptxas -v with --registers.`
      : `With ${occupancy.registers} registers for each thread.`));
}

function rooflineView({ counters }) {
  const { peak_flops: peak, peak_bytes_per_second: bandwidth } = data.gpu;
  const bytes = SECTOR * loadsAndStores(counters, "global", "sectors") + counters.atomic_bytes;
  const intensity = (counters.float_operations + counters.double_operations) / bytes, ridge = peak / bandwidth;
  const clamp = (fraction) => Math.min(1, Math.max(0, fraction));
  const x = (value) => clamp((Math.log10(value) + 2) / 5), y = (flops) => clamp((Math.log10(flops) - 9) / 5);
  const roof = (value) => [x(value), y(Math.min(peak, Math.max(value, 0.01) * bandwidth))];
  const verdict = intensity < ridge
    ? `That is below the ridge at ${short(ridge)}, so memory is the limit unless caches serve most of those bytes.`
    : `That is past the ridge at ${short(ridge)}, so arithmetic is the limit.`;
  return html("div", { class: "panel", id: "roofline" }, html("h3", {}, "Roofline"),
    plot([0.01, ridge, 1000].map(roof), intensity > 0 ? roof(intensity) : null,
      range(6).map((step) => [step / 5, 10 ** (step - 2)]), ["1G", "10G", "100G", "1T", "10T", "100T"].map((text, step) => [step / 5, text]), "floating-point operations for each byte"),
    html("p", {}, intensity > 0 ? `${short(intensity)} operations for each byte of the sectors asked for. ${verdict}` : "The kernel does no floating-point arithmetic."),
    html("p", { class: "faint" }, "The roof is the most operations a second that the GPU's data sheet allows. The dot is a bound, not a measured speed."));
}

const chartSection = (kernel) => [
  html("h2", {}, `On the ${data.gpu.name.toUpperCase()} (${data.gpu.data === "measured" ? "limits as measured" : "limits from its documentation"})`),
  html("div", { class: "columns" }, occupancyView(kernel), rooflineView(kernel)),
];
