// Reads what report/packing.c wrote: a line of JSON, then bytes that it points into.
/* global DecompressionStream */

/** @typedef {[number, number]} Pointer an offset into the bytes, and a count */

export class Pack {
  /** @param {Uint8Array} plain */
  constructor(plain) {
    const end = plain.indexOf("\n".charCodeAt(0)) + 1;
    this.data = JSON.parse(new TextDecoder().decode(plain.subarray(0, end)));
    this.bytes = plain.subarray(end);
  }

  /** @param {string} base64 */
  static async open(base64) {
    const text = atob(base64), bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const deflated = /** @type {ReadableStream} */ (new Response(bytes).body);
    const plain = await new Response(deflated.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
    return new Pack(new Uint8Array(plain));
  }

  /**
   * They may have more than 32 bits, so this multiplies and does not shift.
   * @param {Pointer} pointer
   */
  numbers([at, count]) {
    const bytes = this.bytes, numbers = new Float64Array(count);
    for (let i = 0; i < count; i++) {
      const first = bytes[at++];
      let size = (first & 127) >> 1;
      for (let byte = first, scale = 64; byte > 127; scale *= 128) size += ((byte = bytes[at++]) & 127) * scale;
      numbers[i] = first & 1 ? -size - 1 : size;
    }
    return numbers;
  }

  /** @param {Pointer} pointer */
  json([at, count]) {
    return JSON.parse(new TextDecoder().decode(this.bytes.subarray(at, at + count)));
  }
}
