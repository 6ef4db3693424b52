// Photo files on the shipped wasm: each comes back whole, and damage never traps or hangs.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { denoiseFile } from "patchprior";
import { random } from "./images.mjs";
import { read } from "./photos.mjs";
import { readPng, writePng } from "./png.mjs";

const module = new WebAssembly.Module(read("build/package/photo.wasm"));

/** The `Photo` class of a new instance, without a worker round it. */
async function startCodecs() {
  const { initSync, Photo } = await import(`${import.meta.resolve("#wasm/photo")}?${randomUUID()}`);
  initSync({ module });
  return Photo;
}
let Photo = await startCodecs();

const fromBase64 = (text) => Buffer.from(text, "base64");
const fromHex = (...lines) => Buffer.from(lines.join("").replaceAll(" ", ""), "hex");
const formats = ["jpeg", "png", "tiff"];

/** Four by two pixels of (200, 100, 50), of which the first is (10, 20, 30), as a WebP, a GIF and a BMP. */
const swatches = [
  "UklGRiQAAABXRUJQVlA4TBcAAAAvA0AAAA9wCqgr+J7CY/6DB3d4iOh/CAA=",
  "R0lGODlhBAACAPAAAAoUHshkMiH5BAAAAAAALAAAAAAEAAIAAAIDRI5RADs=",
  "Qk1GAAAAAAAAAD4AAAAoAAAABAAAAAIAAAABAAEAAAAAAAgAAAAAAAAAAAAAAAIAAAACAAAAHhQKADJkyADwAAAAcAAAAA==",
].map(fromBase64);
const lossyWebp = fromBase64(
  "UklGRkYAAABXRUJQVlA4IDoAAADwAQCdASoEAAIAAgA0JagCdLoB+AAAAAAA/bUQPchlNtBMVPR1f+L1iVR72xsQ//lwL4Ha4czcQAAA",
);

/** Orientation 6, and a latitude whose seconds spell "HERE". */
const eXIf = fromHex(
  "4d4d002a00000008 0002 011200030000000100060000 882500040000000100000026 00000000",
  "0001 000200050000000300000038 00000000 0000003300000001 0000001c00000001 4845524577359400",
);
const iTXt = Buffer.from(
  "XML:com.adobe.xmp\0\0\0\0\0<rdf:Description photoshop:City='Timbuktu' xmp:Rating='4'/>",
);

/** Mid-grey under noise. With alpha, about a quarter of the pixels are hidden. */
function noisyPicture({ width, height, channels, depth }, next = random(1)) {
  const size = depth / 8;
  const bytes = Buffer.alloc(width * height * channels * size);
  for (let sample = 0; sample < bytes.length / size; sample++) {
    const isAlpha = channels % 2 === 0 && sample % channels === channels - 1;
    const value = isAlpha ? Math.max(0, next() - 0.25) : 0.4 + 0.2 * next();
    bytes.writeUIntBE(Math.floor(value * 2 ** depth), sample * size, size);
  }
  return { bytes, width, height, channels, depth, chunks: {} };
}

function pixels({ bytes, width, height, channels, depth }) {
  const sample = (index) => bytes.readUIntBE((index * depth) / 8, depth / 8);
  return Array.from({ length: width * height }, (_, pixel) => {
    const samples = Array.from({ length: channels }, (_, channel) => sample(pixel * channels + channel));
    return { alpha: channels % 2 === 0 ? samples.pop() : undefined, colour: samples };
  });
}

const convert = (file, options) => denoiseFile(file, { strength: 0, onNotice() {}, ...options });
const options = { sigma: 15, workers: 1 };

test("every size, depth and channel count keeps its shape, its alpha and its hidden pixels", async () => {
  const next = random(2);
  for (const depth of [8, 16]) {
    for (const channels of [1, 2, 3, 4]) {
      const [width, height] = [next(), next()].map((share) => 1 + Math.floor(share * 40));
      const source = noisyPicture({ width, height, channels, depth }, next);
      const result = readPng(await denoiseFile(writePng(source), options));
      assert.deepEqual({ ...result, bytes: 0 }, { ...source, bytes: 0 });
      assert.notDeepEqual(result.bytes, source.bytes);
      const fixed = (picture) => pixels(picture).map((pixel) => (pixel.alpha === 0 ? pixel : pixel.alpha));
      assert.deepEqual(fixed(result), fixed(source));
      const tiff = await convert(writePng(source), { format: "tiff" });
      assert.deepEqual(readPng(await convert(tiff, { format: "png" })).bytes, source.bytes);
    }
  }
});

test("the colour of hidden pixels has no effect on visible ones", async () => {
  const source = noisyPicture({ width: 40, height: 30, channels: 4, depth: 8 });
  const painted = source.bytes.map((byte, index) =>
    index % 4 < 3 && source.bytes[index | 3] === 0 ? 255 : byte,
  );
  const visible = async (bytes) => {
    const result = readPng(await denoiseFile(writePng({ ...source, bytes }), { workers: 1 }));
    return pixels(result).filter(({ alpha }) => alpha > 0);
  };
  assert.deepEqual(await visible(painted), await visible(source.bytes));
});

test("WebP, GIF and BMP come back as PNG", async () => {
  const expected = Buffer.from([10, 20, 30, ...Array(7).fill([200, 100, 50]).flat()]);
  for (const swatch of swatches) {
    assert.deepEqual(readPng(await convert(swatch)).bytes, expected);
  }
  const { bytes } = readPng(await convert(lossyWebp));
  assert.ok(bytes.subarray(-3).every((byte, channel) => Math.abs(byte - expected.at(channel - 3)) < 16));
});

/** Written by libheif: 96 by 64 pixels in the swatches' two colours, with a quarter turn in its container. */
const heic = read("tests/fixtures/turned.heic");

test("a HEIC comes back upright, as a JPEG", async () => {
  const photo = Photo.open(await convert(heic));
  const { format, width, height, orientation } = photo.info();
  assert.deepEqual([format, width, height, orientation], ["jpeg", 64, 96, 1]);
  const levels = [55, 8].flatMap((x) => [...photo.read({ x, y: 8, width: 1, height: 1 })]);
  assert.ok([10, 20, 30, 200, 100, 50].every((level, index) => Math.abs(255 * levels[index] - level) < 3));
});

const tagged = { ...noisyPicture({ width: 12, height: 9, channels: 3, depth: 8 }), chunks: { eXIf, iTXt } };
const taggedAs = (format) => Photo.open(writePng(tagged)).encode({ format }).bytes;

test("metadata is kept in every format, and only the location goes on request", async () => {
  assert.deepEqual(readPng(await denoiseFile(writePng(tagged), options)).chunks, tagged.chunks);
  for (const format of formats) {
    for (const removeLocation of [false, true]) {
      const result = Buffer.from(await convert(writePng(tagged), { format, removeLocation }));
      const found = ["HERE", "Timbuktu", "xmp:Rating='4'"].map((text) => result.includes(text));
      assert.deepEqual(found, [!removeLocation, !removeLocation, true]);
      const { orientation, displayWidth, hasLocation } = Photo.open(result).info();
      assert.deepEqual([orientation, displayWidth, hasLocation], [6, 9, !removeLocation]);
    }
  }
});

test("what cannot be carried is named", async () => {
  const notices = [];
  const deep = writePng(noisyPicture({ width: 4, height: 4, channels: 4, depth: 16 }));
  const onNotice = (notice) => notices.push(notice);
  const jpeg = await convert(deep, { format: "jpeg", onNotice });
  await convert(Buffer.concat([jpeg, Buffer.from("ftypmp42 mdat")]), { format: "png", onNotice });
  assert.match(notices.join("\n"), /^.*transparency.*\n.*16.*\n.*motion clip.*$/);
});

test("the preview goes through the photo's colour description", () => {
  const cICP = Buffer.of(12, 13, 0, 1);
  const p3 = { bytes: Buffer.of(200, 100, 50), width: 1, height: 1, channels: 3, depth: 8, chunks: { cICP } };
  const shown = Photo.open(writePng(p3)).crop({ x: 0, y: 0, scale: 1, width: 1, height: 1 }, 3);
  assert.ok([215, 93, 31].every((expected, channel) => Math.abs(shown[channel] * 255 - expected) <= 2));
});

test("the basic codecs decline what they lack, and otherwise give the same file", async () => {
  const basic = await import("#wasm/photo-basic");
  basic.initSync({ module: read("build/package/photo-basic.wasm") });
  // A gamma is in hundred-thousandths. The first is 1/2.2, which means sRGB, and the second is 1.
  const colours = [
    { gAMA: fromHex("0000b18f") },
    { gAMA: fromHex("000186a0") },
    { cICP: Buffer.of(9, 16, 0, 1) },
  ];
  const [usualGamma, ...rareColours] = colours.map((chunks) => writePng({ ...tagged, chunks }));
  for (const file of [taggedAs("jpeg"), taggedAs("png"), usualGamma]) {
    for (const format of formats) {
      assert.deepEqual(basic.Photo.open(file).encode({ format }), Photo.open(file).encode({ format }));
    }
  }
  for (const file of [taggedAs("tiff"), heic, ...swatches, ...rareColours]) {
    assert.throws(() => basic.Photo.open(file), { code: "needs-rare-codecs" });
  }
});

test("an animation and a vast picture are refused", async () => {
  const animated = writePng({ ...tagged, chunks: { acTL: Buffer.of(0, 0, 0, 2, 0, 0, 0, 0) } });
  await assert.rejects(denoiseFile(animated), { code: "several-pictures", message: /animation/ });
  const vast = writePng({ ...tagged, width: 2 ** 31 - 1 });
  await assert.rejects(denoiseFile(vast), { code: "too-large", message: /134 megapixels/ });
});

test("a damaged file gives a sentence or a result", async () => {
  const sources = [...swatches, lossyWebp, heic, ...formats.map(taggedAs)];
  const next = random(3);
  const codes = new Set();
  const below = (limit) => Math.floor(next() * limit);
  const expected = /^(unrecognised|unsupported|damaged|truncated|too-large|several-pictures)$/;
  for (let round = 0; round < 300; round++) {
    for (const source of sources) {
      const file = Uint8Array.from(source);
      for (let count = 1 + below(3); count > 0; count--) file[below(file.length)] ^= 1 << below(8);
      try {
        const photo = Photo.open(file);
        const { width, height } = photo.info();
        // A damaged size can make a large blank picture, which is valid but slow.
        if (width * height < 5000) {
          photo.encode({ removeLocation: round % 2 === 0 });
          if (round < 8) await denoiseFile(file, { workers: 1, onNotice() {} });
        }
        photo.free();
        codes.add("opened");
      } catch (error) {
        assert.match(error.code ?? error.stack, expected);
        assert.match(error.message, /^This .*\.$/);
        codes.add(error.code);
        // After a decoder's panic the engine, too, starts afresh.
        if (error.message.includes("decoder failed")) Photo = await startCodecs();
      }
    }
  }
  assert.ok(["opened", "damaged", "truncated"].every((code) => codes.has(code)));
});
