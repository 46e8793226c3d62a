// The chosen device's tables, which follow what is selected on its timeline.
import {attend, follow, selectionOn} from "attention.js";
import {chosen, openDevice} from "device.js";
import {button, element, hint, leftOut} from "dom.js";
import {addSection} from "frame.js";
import {LEADS} from "leads.js";
import {SUBJECTS, narrow} from "narrowing.js";
import {drawMemory, drawRoofline} from "plots.js";
import {drawTable, trimmed} from "table.js";
import {entryOf} from "track.js";

/** @typedef {import("device.js").Device} Device */
/** @typedef {Device["tables"][0]} NotedTable */

/** They are about the whole, or choose its parts. */
const NEVER_NARROWED = ["steps", "peak_share", "counters", "diagnostics"];

/** @param {string} note */
const sentence = note => `${note[0].toUpperCase()}${note.slice(1)}.`;

/** @param {import("device.js").Curve[]} curves @returns {NotedTable} */
const counterTable = curves => ({
  name: "counters", title: "Counters", note: null, total_rows: curves.length, decimals: [0, 3, 0, 3, 0],
  keys: ["name", "peak", "unit", "offset_us", "samples"], columns: ["name", "peak", "unit", "at (us)", "samples"],
  rows: curves.map(({name, values, times, peak, unit, samples}) => [name, values[peak], unit, times[peak] / 1000, samples]),
});

/** @param {HTMLElement} section @param {Device} device @param {NotedTable} whole */
function fill(section, device, whole) {
  const {timeline} = device, {name} = whole, rest = `--table ${name} --format csv`;
  const selection = timeline && !NEVER_NARROWED.includes(name) ? selectionOn(timeline) : null;
  /** @type {import("table.js").Table} */
  let table = {...whole, command: device.command("summary", rest)};
  if (name === "sequences") table.summed = []; // they overlap
  while (section.children.length > 1) section.children[1].remove();
  if (timeline && selection) {
    const outcome = narrow(table, timeline, selection);
    if ("why" in outcome) {
      leftOut(section, `Not narrowed to the selection: ${outcome.why}.`, device.command("summary", rest, selection.option));
    } else {
      table = outcome.table;
      button(element(section, "p", {class: "controls narrowed"}, `Only ${outcome.how} ${selection.option}`), "Show all",
        () => attend({step: "", select: ""}));
    }
  }
  const miss = hint(section), shown = trimmed(table);
  /** @param {import("table.js").Table} from @returns {((row: import("table.js").Row) => void) | undefined} */
  const leadFrom = from => timeline && LEADS[name] && (!SUBJECTS[name] || timeline.track(SUBJECTS[name].track)) ? row => {
    const blank = Object.fromEntries(whole.keys.map(key => [key, null]));
    miss.textContent = LEADS[name](timeline, {...blank, ...entryOf(from, row)}) ? "" : "The timeline has no place for that row.";
  } : undefined;
  if (name === "memory" && timeline) drawMemory(element(section, "div"), timeline);
  if (name === "efficiency") {
    drawRoofline(element(section, "div"), table, Number(device.firstCell("peak_share", "peak_tflops")),
      Number(device.firstCell("peak_share", "peak_gb_per_s")), leadFrom(table));
  }
  drawTable(section, shown, leadFrom(shown));
  if (name === "top_apis" && table.rows.length > 1) hint(section, "A call's time includes the calls that it makes, so a sum may count time twice.");
  if (whole.note) hint(section, sentence(whole.note));
}

/** @param {HTMLElement} parent @param {NotedTable[]} tables which are empty */
function tellAbsent(parent, tables) {
  /** @type {Map<string, string[]>} */
  const titlesOf = new Map();
  for (const {note, title} of tables) if (note) titlesOf.set(note, [...titlesOf.get(note) || [], title]);
  if (!titlesOf.size) return;
  const section = addSection(parent, "absent", "Tables that this input lacks");
  for (const [note, titles] of titlesOf) hint(section, `${titles.join("; ")}: ${note}.`);
}

/** @param {HTMLElement} placeholder */
export async function drawDeviceTables(placeholder) {
  const holder = document.createElement("div");
  placeholder.replaceWith(holder);
  const device = await openDevice(chosen()), {timeline, listed: {label}} = device, tables = [...device.tables];
  if (timeline) tables.splice(tables.findIndex(table => table.name === "top_apis"), 0, counterTable(timeline.curves));
  const sections = tables.filter(table => table.rows.length).map(table =>
    ({table, section: addSection(holder, table.name, table.title)}));
  for (const {section} of label ? sections : []) section.children[0].setAttribute("data-whose", label);
  tellAbsent(holder, tables.filter(table => !table.rows.length));
  /** @type {string | null} */
  let drawnFor = null;
  const draw = () => {
    const selection = timeline && selectionOn(timeline), option = selection ? selection.option : "";
    for (const {table, section} of option === drawnFor ? [] : sections) {
      if (drawnFor === null || !NEVER_NARROWED.includes(table.name)) fill(section, device, table);
    }
    drawnFor = option;
  };
  follow("tables", draw);
  draw();
}
