// Bars of the base's time over the new side's, with the change.
import {COLOURS, element, legend} from "dom.js";
import {formatSigned} from "numbers.js";
import {classOfChange} from "table.js";

/** @typedef {Record<string, any>} Entry a row of the command's JSON */

/** @param {import("table.js").Table} table @returns {Entry[]} */
export const entriesOf = table => table.rows.map(row => Object.fromEntries(table.keys.map((key, i) => [key, row[i]])));

/** @param {number | null} percent */
export const signedPercent = percent => percent === null ? "–" : `${formatSigned(percent, 2)}%`;

/** @param {HTMLElement} parent @param {Entry[]} entries @param {(entry: Entry) => string} nameOf */
export function drawBeside(parent, entries, nameOf) {
  const longest = Math.max(...entries.flatMap(entry => [entry.base_us, entry.new_us]));
  if (!(longest > 0)) return;
  legend(parent, ["base", "new"]);
  const grid = element(parent, "div", {class: "beside"});
  for (const entry of entries) {
    element(grid, "span", {class: "text", title: nameOf(entry)}, nameOf(entry));
    const bars = element(grid, "span"), colour = {class: classOfChange(entry.change_us)};
    [entry.base_us, entry.new_us].forEach((time, side) =>
      element(bars, "i", {style: `background:${COLOURS[side]};width:${100 * Math.max(time, 0) / longest}%`}));
    element(grid, "span", colour, entry.change_us === null ? "–" : `${formatSigned(entry.change_us, 3)} us`);
    element(grid, "span", colour, ["new", "vanished"].includes(entry.status) ? entry.status : signedPercent(entry.change_percent));
  }
}
