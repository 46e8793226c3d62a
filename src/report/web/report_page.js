// The page of `report`.
import {choosing, chosen, listing, openDevice} from "device.js";
import {drawDeviceTables} from "device_tables.js";
import {chooser, element, facts} from "dom.js";
import {drawFindings, linkRanks, linkVerdict, tellDamage} from "findings.js";
import {startPage} from "frame.js";
import {drawHeatMap, drawLinkMatrix} from "grid.js";
import {goTo} from "state.js";
import {drawTable, trimmed} from "table.js";
import {drawTimeline} from "timeline.js";
import {entryOf} from "track.js";

/**
 * Which device the rest is about. A page of one has its verdict at the top already.
 * @param {HTMLElement} section
 */
async function drawDevice(section) {
  const {devices} = listing, listed = chosen();
  const verdict = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".verdict p"));
  const controls = element(section, "div", {class: "controls"});
  /** @type {[string, string | number | null][]} */
  const known = [["path", listed.path], ["host", listed.host], ["device", listed.device], ["chip", listed.chip]];
  const list = facts(section, known.flatMap(([name, value]) => value === null ? [] : [[name, String(value)]]));
  if (!listed.label) {
    const holder = /** @type {HTMLElement} */ (verdict[0].parentElement), only = await openDevice(listed);
    section.remove();
    linkVerdict(verdict, only);
    tellDamage(holder, only);
    holder.append(list);
    return;
  }
  linkRanks(verdict);
  chooser(controls, "Device", devices.map(each => each.label + (each.is_slow ? " (slow)" : "")), devices.indexOf(listed),
    i => goTo({...choosing(devices[i]), at: "device"})).id = "chosen-device";
  const device = await openDevice(listed);
  tellDamage(/** @type {HTMLElement} */ (verdict[0].parentElement));
  linkVerdict(device.verdict.map(sentence => element(section, "p", {}, sentence)), device);
}

/**
 * A row chooses its device.
 * @param {HTMLElement} section @param {import("table.js").Table} whole
 */
function drawRanks(section, whole) {
  const table = {...trimmed(whole), summed: []}; // peers work at once
  drawTable(section, table, row => {
    const {label, rank, host, device = null} = entryOf(table, row);
    const named = listing.devices.filter(each => label ? each.label === label : each.rank === rank);
    const listed = named.find(each => each.device === device && (each.host === host || !host)) || named[0];
    if (listed) goTo({...choosing(listed), at: "device"});
  });
}

startPage({findings: drawFindings, heat_map: drawHeatMap, link_matrix: drawLinkMatrix, ranks: drawRanks,
  device: drawDevice, timeline: drawTimeline, device_tables: drawDeviceTables});
