// Writes tests/fixtures/photo-version-<n>.safetensors: the photo prior of each released format version, cut down to
// four of its 128 luma components. It follows docs/models.md and uses none of today's code, which the fixtures are to test.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";

const releases = { 1: "ed91a72", 2: "4911779" };
// These components span the range from faint to strong.
const componentsKept = [2, 20, 40, 127];

for (const [version, commit] of Object.entries(releases)) {
  const file = execFileSync("git", ["show", `${commit}:www/models/photo.safetensors`], {
    maxBuffer: 2 ** 24,
  });
  const dataStart = 8 + file.readUInt32LE(0);
  const { __metadata__: metadata, ...tensors } = JSON.parse(file.subarray(8, dataStart));
  const entries = Object.entries(metadata).filter(([key]) => key !== "checksum");
  let checksum = crc32(entries.map(([key, value]) => `${key}=${value}\n`).join(""));
  let data = Buffer.of();
  for (const [name, tensor] of Object.entries(tensors)) {
    let bytes = file.subarray(...tensor.data_offsets.map((offset) => dataStart + offset));
    if (name.startsWith("luma.")) {
      const size = bytes.length / tensor.shape[0];
      bytes = Buffer.concat(componentsKept.map((index) => bytes.subarray(index * size, (index + 1) * size)));
      tensor.shape[0] = componentsKept.length;
    }
    checksum = crc32(bytes, crc32(`${name}=${tensor.dtype}[${tensor.shape.join(", ")}]\n`, checksum));
    tensor.data_offsets = [data.length, data.length + bytes.length];
    data = Buffer.concat([data, bytes]);
  }
  metadata.checksum = checksum.toString(16).padStart(8, "0");
  const header = Buffer.from(JSON.stringify({ __metadata__: metadata, ...tensors }));
  const length = Buffer.alloc(8);
  length.writeUInt32LE(header.length);
  const fixture = new URL(`../tests/fixtures/photo-version-${version}.safetensors`, import.meta.url);
  writeFileSync(fixture, Buffer.concat([length, header, data]));
}
