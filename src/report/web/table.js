// A table that can be sorted and filtered, and that sums what it shows.
import {drawChart} from "chart.js";
import {button, element, leftOut} from "dom.js";
import {counted, formatFixed, formatNumber, formatSigned} from "numbers.js";
import {setState, stateOf} from "state.js";

/** @typedef {string | number | null} Cell */
/** @typedef {Cell[]} Row */
/**
 * As put_table in page.c writes it.
 * @typedef {object} Table
 * @property {string} name
 * @property {string} title
 * @property {string[]} keys as in the command's JSON
 * @property {string[]} columns their headings
 * @property {number[]} decimals
 * @property {Row[]} rows
 * @property {number} total_rows with those that the page leaves out
 * @property {boolean} [is_excerpt] there are yet more, which were not counted
 * @property {string | null} [command] that shows all rows
 * @property {import("chart.js").Chart} [chart]
 * @property {string[]} [summed] the keys of the columns that add up, where their names do not tell
 */

const ROWS_AT_ONCE = 100;
/** Columns that mean something when added up, as a mean, a rate or a rank does not. */
const ADDS_UP = new RegExp("^(count|calls|kernels|collectives|hits|misses|share_percent|size_mb|" +
  "(total|kernel|working|duration|computing|communication|free|overlapped|waiting|host_delay|host_late)_us)$");
const NAMES_A_THING = /^(rank|(base_|new_)?step|device|pid|line|source|destination|stream)$/;
/** Growth of a time, which has a sign and a colour. */
const IS_A_CHANGE = /^(change_us|(change|effect|low|high)_percent)$/;
const NATURAL = new Intl.Collator("en", {numeric: true});

/**
 * Where rows nest, only their own times add up. A row without a step is the whole of those with one.
 * @param {Table} table @param {string} key
 */
function addsUp(table, key) {
  if (table.summed) return table.summed.includes(key);
  if (table.keys.includes("self_us")) return key.startsWith("self_");
  return ADDS_UP.test(key) && !(table.keys[0] === "step" && table.rows[0][0] === null);
}

/** @param {Table} table @param {Cell} value @param {number} column */
export function formatCell(table, value, column) {
  if (value === null) return "–";
  if (typeof value !== "number" || NAMES_A_THING.test(table.keys[column])) return String(value);
  return (IS_A_CHANGE.test(table.keys[column]) ? formatSigned : formatFixed)(value, table.decimals[column]);
}

/**
 * The class that colours a growth of time.
 * @param {Cell} change
 */
export const classOfChange = change => Number(change) > 0 ? "worse" : Number(change) < 0 ? "better" : "";

/**
 * The rows that hold every word of the filter, whatever its case.
 * @param {Table} table @param {string} filter
 */
function filtered(table, filter) {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return [...table.rows];
  const searched = [...table.keys.keys()].filter(i =>
    NAMES_A_THING.test(table.keys[i]) || table.rows.some(row => typeof row[i] === "string"));
  return table.rows.filter(row => {
    const text = searched.map(i => row[i]).join("\n").toLowerCase();
    return words.every(word => text.includes(word));
  });
}

/**
 * What is unknown comes last either way.
 * @param {Row[]} rows @param {number} column @param {number} direction
 */
function sort(rows, column, direction) {
  rows.sort(({[column]: a}, {[column]: b}) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return direction * (typeof a === "number" && typeof b === "number" ? a - b : NATURAL.compare(String(a), String(b)));
  });
}

/**
 * A sum with an unknown part is unknown.
 * @param {Row[]} rows @param {number} column
 */
const sumOf = (rows, column) =>
  rows.some(row => row[column] === null) ? null : rows.reduce((sum, row) => sum + Number(row[column]), 0);

/**
 * Without the columns of which nothing is known, unless they are charted.
 * @param {Table} table @returns {Table}
 */
export function trimmed(table) {
  const {chart} = table;
  /** @param {number} i */
  const isCharted = i => chart && (i === chart.labels || (i >= chart.first && i < chart.first + chart.count));
  const kept = [...table.keys.keys()].filter(i => !i || isCharted(i) || table.rows.some(row => row[i] !== null));
  /** @template T @param {T[]} all */
  const some = all => kept.map(i => all[i]);
  return {...table, keys: some(table.keys), columns: some(table.columns), decimals: some(table.decimals), rows: table.rows.map(some),
    chart: chart && {...chart, labels: kept.indexOf(chart.labels), first: kept.indexOf(chart.first)}};
}

/** @param {HTMLTableRowElement} line @param {() => void} follow */
function makeLead(line, follow) {
  line.className = "leads";
  line.tabIndex = 0;
  line.addEventListener("click", () => String(getSelection()) || follow());
  line.addEventListener("keydown", event => event.key === "Enter" && follow());
}

/**
 * @param {HTMLElement} section whose id names the table in the URL
 * @param {Table} table
 * @param {(row: Row) => void} [follow] for a click on a row, or Enter
 */
export function drawTable(section, table, follow) {
  const filterKey = `${section.id}.filter`, orderKey = `${section.id}.sort`;
  const isText = table.keys.map((key, i) => !/_us$/.test(key) && table.rows.some(row => typeof row[i] === "string"));
  if (table.chart && table.rows.length > 1) drawChart(element(section, "div"), table.chart, table.columns, table.rows, follow);
  const controls = element(section, "div", {class: "controls"});
  const filter = element(controls, "input", {type: "search", placeholder: "Filter", "aria-label": `Filter ${table.title}`});
  const status = element(controls, "span", {class: "hint", role: "status"});
  const scroll = element(section, "div", {class: "scroll"}), grid = element(scroll, "table");
  const header = element(element(grid, "thead"), "tr"), body = element(grid, "tbody"), foot = element(grid, "tfoot");
  const more = button(controls, "Show more", addRows);
  /** @type {Row[]} */
  let rows = [];

  function addRows() {
    for (const row of rows.slice(body.rows.length, Math.max(ROWS_AT_ONCE, 2 * body.rows.length))) {
      const line = element(body, "tr");
      row.forEach((value, i) => element(line, "td", isText[i] ? {class: "text", title: value || ""}
        : IS_A_CHANGE.test(table.keys[i]) ? {class: classOfChange(value)} : {}, formatCell(table, value, i)));
      if (follow) makeLead(line, () => follow(row));
    }
    more.hidden = body.rows.length === rows.length;
  }

  function addSums() {
    if (table.rows.length < 2 || !table.keys.some(key => addsUp(table, key))) return;
    const line = element(foot, "tr"), labelAt = table.keys.findIndex(key => !addsUp(table, key));
    table.keys.forEach((key, i) => element(line, "td", isText[i] ? {class: "text"} : {},
      addsUp(table, key) ? formatCell(table, sumOf(rows, i), i) : i === labelAt ? "Sum" : ""));
  }

  function show() {
    const order = stateOf(orderKey), isDescending = order.startsWith("-");
    const column = table.keys.indexOf(order.slice(Number(isDescending)));
    rows = filtered(table, filter.value);
    if (column >= 0) sort(rows, column, isDescending ? -1 : 1);
    [...header.cells].forEach((heading, i) =>
      heading.setAttribute("aria-sort", i !== column ? "none" : isDescending ? "descending" : "ascending"));
    body.textContent = foot.textContent = "";
    addRows();
    addSums();
    status.textContent = (filter.value ? `${formatNumber(rows.length)} of ` : "") + counted(table.rows.length, "row");
  }

  table.keys.forEach((key, i) => {
    const [first, second] = isText[i] ? [key, `-${key}`] : [`-${key}`, key];
    button(element(header, "th", isText[i] ? {class: "text", scope: "col"} : {scope: "col"}), table.columns[i], () => {
      setState({[orderKey]: stateOf(orderKey) === first ? second : first});
      show();
    }, {"data-name": key});
  });
  filter.value = stateOf(filterKey);
  filter.addEventListener("input", () => {
    setState({[filterKey]: filter.value});
    show();
  });
  controls.hidden = table.rows.length < 2 && !filter.value;
  scroll.addEventListener("scroll", () => scroll.scrollTop + 2 * scroll.clientHeight > scroll.scrollHeight && addRows());
  show();
  if (table.is_excerpt || table.rows.length < table.total_rows) {
    leftOut(section, `The page has the first ${table.is_excerpt ? counted(table.rows.length, "row")
      : `${formatNumber(table.rows.length)} of ${formatNumber(table.total_rows)} rows`}; the filter and the sums cover only those.`,
    table.command);
  }
}
