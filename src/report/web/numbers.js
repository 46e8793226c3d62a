// Numbers as people read them.

/** @type {Map<string, Intl.NumberFormat>} Making one takes far longer than using it. */
const formats = new Map();

/** @param {number} least @param {number} most decimals */
function formatWith(least, most) {
  const key = `${least}-${most}`;
  const format = formats.get(key) ||
    new Intl.NumberFormat("en-US", {minimumFractionDigits: least, maximumFractionDigits: most});
  formats.set(key, format);
  return format;
}

/**
 * Without trailing zeros, for a number that stands alone.
 * @param {number} value
 */
export const formatNumber = (value, decimals = 3) => formatWith(0, decimals).format(value);

/**
 * For a column, whose points must line up.
 * @param {number} value @param {number} decimals
 */
export const formatFixed = (value, decimals) => formatWith(decimals, decimals).format(value);

/**
 * For a change. One that rounds to nothing has no sign.
 * @param {number} value @param {number} decimals
 */
export function formatSigned(value, decimals) {
  const size = formatFixed(Math.abs(value), decimals);
  return /[1-9]/.test(size) ? (value > 0 ? "+" : "-") + size : size;
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Round numbers from 0, of which the last is the first that is not below the value.
 * @param {number} most
 */
export function roundTicks(most) {
  const decade = 10 ** Math.floor(Math.log10(most / 4)), step = decade * ([1, 2, 5].find(factor => 4 * decade * factor >= most) || 10);
  return Array.from({length: Math.ceil(most / step) + 1}, (_, i) => i * step);
}

/**
 * Whole decades around the values, laid out between two places.
 * @param {number[]} values @param {number} from @param {number} to
 */
export function logScale(values, from, to) {
  const low = Math.floor(Math.log10(Math.min(...values)) - 0.3);
  const high = Math.ceil(Math.log10(Math.max(...values)) + 0.1);
  /** @param {number} value */
  const scale = value => from + (Math.log10(value) - low) / (high - low) * (to - from);
  scale.ticks = Array.from({length: high - low + 1}, (_, i) => 10 ** (low + i));
  return scale;
}
