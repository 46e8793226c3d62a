// What `advise` found, and the verdicts, each with a link to its place.
import {marking} from "attention.js";
import {choosing, chosen, listing} from "device.js";
import {element, hint, leftOut} from "dom.js";
import {page} from "frame.js";
import {LEADS} from "leads.js";
import {counted, formatNumber} from "numbers.js";
import {around, parseSpan, roughly, spanText} from "spans.js";
import {fragmentWith, goTo} from "state.js";
import {entryOf} from "track.js";

const FINDINGS_OPEN = 4;
const NOTHING_SELECTED = {step: "", select: ""};

/** @param {HTMLElement} parent @param {string} text @param {Record<string, string>} changes @param {() => void} [act] */
function link(parent, text, changes, act = () => goTo(changes)) {
  parent.append(" ");
  element(parent, "a", {href: fragmentWith(changes)}, text).addEventListener("click", event => {
    event.preventDefault();
    act();
  });
}

/** @param {HTMLElement} list @param {Record<string, any>} finding a row of advise's JSON @param {boolean} perStep */
function addFinding(list, finding, perStep) {
  const item = element(list, "li", {"data-name": finding.rule}), heading = element(item, "p"), span = parseSpan(String(finding.look).replace("--time ", ""));
  const own = listing.devices.filter(each => each.path === finding.path), listed = own.find(each => each.device === finding.device) || own[0];
  element(heading, "strong", {}, finding.title);
  if (finding.saving_us > 0) {
    heading.append(`: up to ${roughly(1000 * finding.saving_us)}, ${formatNumber(100 * finding.saving_us / finding.step_us, 1)}%${perStep ? " of a step" : ""}`);
  }
  if (listed && listed.label) {
    heading.append(finding.label ? `, in ${listed.label}` : `, on ${counted(finding.devices, "device")}; most on ${listed.label}`);
  }
  if (listed) {
    link(heading, span ? "Show it" : "Show the device",
      {...choosing(listed), ...NOTHING_SELECTED, ...span ? marking(span) : {at: "timeline"}});
  }
  element(item, "p", {}, finding.evidence);
  hint(item, `Remedy: ${finding.remedy}`);
}

/** @param {HTMLElement} section @param {{overall: string, caveats: string[], findings: Record<string, any>[], total: number, command: string}} view */
export function drawFindings(section, {overall, caveats, findings, total, command}) {
  /** @param {string} summary */
  const folded = summary => {
    const details = element(section, "details");
    element(details, "summary", {class: "hint"}, summary);
    return details;
  };
  element(section, "p", {}, overall);
  let list = element(section, "ol");
  findings.forEach((finding, i) => {
    if (i === FINDINGS_OPEN) list = element(folded(`${findings.length - i} more`), "ol", {start: i + 1});
    addFinding(list, finding, overall.includes("of a step"));
  });
  if (findings.length < total) leftOut(section, `The page has the first ${findings.length} of ${formatNumber(total)} findings.`, command);
  const holder = caveats.length ? folded(`${counted(caveats.length, "note")} on what was not checked or counted`) : section;
  for (const caveat of caveats) hint(holder, caveat);
}

/** @type {[RegExp, string, string][]} What a sentence is about, its link, and the table whose first row is that place. */
const PLACES = [[/^One gap of |of the idle time, the /, "Show the longest gap", "gaps"], [/^Memory \(/, "Show the peak", "memory"]];

/** @param {Iterable<HTMLElement>} sentences of that device's verdict @param {import("device.js").Device} device */
export function linkVerdict(sentences, {timeline, tables}) {
  if (!timeline) return;
  for (const sentence of sentences) {
    const text = String(sentence.textContent), step = timeline.steps[timeline.steps.length >> 1];
    if (/% computing, /.test(text)) link(sentence, "Show the work", {...choosing(chosen()), ...NOTHING_SELECTED, mark: "", at: "timeline"});
    if (/^A step takes /.test(text) && step && step.span) {
      link(sentence, `Show step ${step.number}`, {step: String(step.number), select: "", view: spanText(around(step.span, 0.03)), at: "timeline"});
    }
    for (const [pattern, words, name] of PLACES) {
      const table = tables.find(each => each.name === name && each.rows.length);
      if (table && pattern.test(text)) link(sentence, words, {at: name}, () => LEADS[name](timeline, entryOf(table, table.rows[0])));
    }
  }
}

/**
 * Whoever is sent the page has not seen the command's warnings.
 * @param {HTMLElement} holder @param {import("device.js").Device} [only] the device of a page that has one
 */
export function tellDamage(holder, only) {
  const table = /** @type {import("table.js").Table | undefined} */ (page.views.find(view => view.name === "problems")) ||
    (only && only.tables.find(each => each.name === "diagnostics"));
  if (!table || table.rows.every(row => entryOf(table, row).severity === "note")) return;
  link(element(holder, "p", {class: "left-out"}, "Some of the input is damaged or missing, so these figures may be incomplete."),
    "Show what", {at: table.name});
}

/** @param {Iterable<HTMLElement>} sentences of a job's verdict */
export function linkRanks(sentences) {
  for (const sentence of sentences) {
    const named = /^Rank (\d+)/.exec(String(sentence.textContent));
    const listed = named && listing.devices.find(each => each.rank === Number(named[1]));
    if (listed) link(sentence, "Show it", {...choosing(listed), at: "device"});
  }
}
