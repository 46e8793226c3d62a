// What browsers have had since 2023, and this TypeScript does not know.
declare class DecompressionStream extends TransformStream<Uint8Array, Uint8Array> {
  constructor(format: "deflate");
}
