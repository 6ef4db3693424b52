// A bundled model's file, read with none of the code under test.

import { range } from "./numbers.mjs";
import { read } from "./photos.mjs";

function half(bits) {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  return (bits >> 15 ? -1 : 1) * (exponent ? 2 ** (exponent - 15) * (1 + fraction) : 2 ** -14 * fraction);
}

/** `rowsOf(name)` gives a tensor as arrays along its last axis. */
export function modelFile(name) {
  const bytes = read(`www/models/${name}.safetensors`);
  const start = 8 + Number(bytes.readBigUInt64LE(0));
  const { __metadata__: metadata, ...tensors } = JSON.parse(bytes.subarray(8, start));
  const rowsOf = (name) => {
    const { shape, dtype, data_offsets: offsets } = tensors[name];
    const data = bytes.subarray(start + offsets[0]);
    const entry = {
      I8: (index) => data.readInt8(index) / 127,
      F16: (index) => half(data.readUInt16LE(2 * index)),
      F32: (index) => data.readFloatLE(4 * index),
    }[dtype];
    const columns = shape.at(-1);
    const rows = shape.reduce((product, length) => product * length) / columns;
    return range(rows).map((row) => range(columns).map((column) => entry(row * columns + column)));
  };
  return { bytes, metadata, tensors, rowsOf };
}
