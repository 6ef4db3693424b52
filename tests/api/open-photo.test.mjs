// `openPhoto`: saying what the noise is, repeating no work, and refusing what it does not understand.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Draft, denoiseFile, openPhoto } from "patchprior";
import { addNoise, noisyOnTheRight, noisyScene, scene } from "./images.mjs";
import { assertNear } from "./numbers.mjs";
import { area, opened } from "./photos.mjs";
import { encodePng, oriented, sixteenBit } from "./png.mjs";

const file = encodePng(noisyScene(128, 64, 3));

/** The tiles that a run finishes. It is cancelled after `most` of them. */
async function tilesOf(photo, options, most) {
  const tiles = [];
  const controller = new AbortController();
  const note = ({ detail }) => tiles.push(detail) === most && controller.abort();
  photo.addEventListener("change", note);
  const run = photo.denoise({ workers: 1, tileSide: 32, signal: controller.signal, ...options });
  await (most ? assert.rejects(run, { name: "AbortError" }) : run);
  // A tile that was on its way to the photo arrives before this answer does.
  await photo.losses("png");
  photo.removeEventListener("change", note);
  return tiles;
}

/** A grey image as a little-endian TIFF of 32-bit floats, from -100 to 900. */
function floatTiff({ data, width, height }) {
  const strip = Buffer.from(data.map((value) => 1000 * value - 100).buffer);
  const tags = Object.entries({ 256: width, 257: height, 258: 32, 273: 128, 279: strip.length, 339: 3 });
  const header = Buffer.alloc(128);
  header.set([0x49, 0x49, 42, 0, 8, 0, 0, 0, tags.length]);
  for (const [index, [tag, value]] of tags.entries()) {
    header.set(new Uint8Array(Uint16Array.of(tag, 3, 1, 0, value).buffer), 10 + 12 * index);
  }
  return Buffer.concat([header, strip]);
}

test("a misspelt or ill-typed argument of any method is refused, and disturbs no run", async (context) => {
  const photo = await opened(context, file);
  const run = photo.denoise({ sigma: 20 });
  const box = { x: 0, y: 0, width: 32, height: 32 };
  const view = { ...box, scale: 1 };
  for (const [call, message] of [
    [() => openPhoto(file, { singal: undefined }), /no option "singal"/],
    [() => openPhoto(file, { model: "photo" }), /model must be a Uint8Array/],
    [() => new Draft(file), /must be a Blob/],
    [() => photo.save({ removelocation: true }), /no option "removelocation"/],
    [() => photo.save({ removeLocation: "yes" }), /removeLocation must be true or false/],
    [() => photo.save({ jpegQuality: 0.8 }), /jpegQuality must be a whole number from 1 to 100/],
    [() => photo.save("png"), /options must be an object/],
    [() => photo.denoise({ strenght: 2 }), /no option "strenght"/],
    [() => photo.denoise({ model: file }), /no option "model"/],
    [() => photo.denoise({ measure: box, sigma: 5 }), /only one/],
    [() => denoiseFile(file, { measure: "whole", sigma: 5 }), /only one of them/],
    [() => denoiseFile(file, { measure: "all" }), /a rectangle or "whole"/],
    [() => photo.estimate({ strength: 1 }), /no option "strength"/],
    [() => photo.estimate({ measure: { ...box, height: undefined } }), /measure.height must be a finite/],
    [() => photo.noiseMap({ onprogress() {} }), /no option "onprogress"/],
    [() => photo.losses("jpg"), /format must be/],
    [() => photo.losses("png", { removeLocation: true }), /removeLocation must be true or false/],
    [() => photo.look({ ...box, left: 0 }), /no option "left"/],
    [() => photo.isInView(), /tile must be an object/],
    [() => photo.render("clean", view), /layer must be/],
    [() => photo.render("after", { ...box, zoom: 1 }), /no option "zoom"/],
    [() => photo.render("after", view, {}), /spare must be/],
    [() => photo.crop(view, 4), /channels must be 1 or 3/],
  ]) {
    await assert.rejects(async () => call(), { name: "TypeError", message });
  }
  await run;
});

test("boxes, maps and unfinished parts are upright in every orientation", async (context) => {
  // Neither side is a multiple of the map's blocks.
  const image = noisyOnTheRight(200, 72);
  // Where the stored picture's right edge is shown, by the EXIF standard.
  const edges = ["right", "left", "left", "right", "bottom", "bottom", "top", "top"];
  for (const [index, edge] of edges.entries()) {
    const photo = await opened(context, oriented(image, index + 1));
    const { displayWidth: width, displayHeight: height } = photo.info;
    const box = { x: 0, y: 0, width: 48, height: 48 };
    const corners = [box, { ...box, x: width - 48, y: height - 48 }];
    const [noisy, quiet] = ["left", "top"].includes(edge) ? corners : corners.reverse();
    const measured = async (measure) => (await photo.estimate({ measure })).level;
    assert.ok((await measured(noisy)) > 3 * (await measured(quiet)), `the box, at ${index + 1}`);

    const { levels, columns, rows, cellSide, x, y } = await photo.noiseMap();
    const mapped = (box) =>
      levels[Math.floor((box.y + 24 - y) / cellSide) * columns + Math.floor((box.x + 24 - x) / cellSide)];
    assert.equal(levels.length, columns * rows);
    assert.ok(mapped(noisy) > 2 * mapped(quiet), `the map, at ${index + 1}`);

    // What is called untouched is exactly what a run has not changed.
    photo.look({ x: 0, y: 0, width: 8, height: 8 });
    await tilesOf(photo, { sigma: 40 }, 1);
    const changed = async (rect) => {
      const [before, after] = await Promise.all(
        ["before", "after"].map((layer) => photo.render(layer, { ...rect, scale: 1 })),
      );
      return !Buffer.from(before.data).equals(Buffer.from(after.data));
    };
    assert.ok(await changed({ x: 0, y: 0, width: 8, height: 8 }));
    for (const rect of photo.untouched)
      assert.equal(await changed(rect), false, `the parts, at ${index + 1}`);
  }
});

test("a measured box decides the result, and one that is too small is refused", async (context) => {
  const photo = await opened(context, encodePng(noisyOnTheRight(128, 64)));
  const spread = async (x) => {
    await photo.denoise({ measure: { x, y: 0, width: 48, height: 64 } });
    const { data } = await photo.render("after", { x: 80, y: 0, scale: 1, width: 48, height: 64 });
    return data.reduce((sum, value, index) => sum + (index % 4 === 0 ? Math.abs(value - 128) : 0), 0);
  };
  assert.ok((await spread(0)) > 3 * (await spread(80)));
  for (const measure of [
    { x: 0, y: 0, width: 15, height: 64 },
    { x: 500, y: 0, width: 64, height: 64 },
  ]) {
    await assert.rejects(photo.estimate({ measure }), /16/);
  }
});

test('measure: "whole" takes the noise floor for the noise', async (context) => {
  const photo = await opened(context, encodePng(addNoise(scene(128, 128, 3), 10)));
  const { sigma, evenGrain } = await photo.estimate({ measure: "whole" });
  assertNear(sigma, 10, 0.8);
  assert.equal(evenGrain, false);
});

test("the level is on the scale of the range in use", async (context) => {
  const photo = await opened(context, sixteenBit(noisyScene(128, 64, 1), 1023));
  const { sigma, level, span } = await photo.estimate();
  assertNear(64 * span, 1, 0.01);
  assertNear(level * span, sigma, 1e-4);
  assert.ok(level > 10, `${level}`);
  assertNear((await photo.estimate({ sigma: 30 * span })).level, 30, 1);
});

test("only a narrow 16-bit photo's preview is stretched, and its file is not", async (context) => {
  const image = noisyScene(64, 64, 3);
  const view = { x: 0, y: 0, scale: 1, width: 64, height: 64 };
  const spread = async (photo, layer) => {
    const values = (await photo.render(layer, view)).data.filter((_, index) => index % 4 < 3);
    return Math.max(...values) - Math.min(...values);
  };
  for (const bytes of [sixteenBit(image, 1023), sixteenBit(image, 33_500, 32_768)]) {
    const photo = await opened(context, bytes);
    await photo.denoise();
    assert.ok((await spread(photo, "before")) <= 4);
    assert.equal(await photo.stretchPreview(), true);
    assert.equal(await spread(photo, "before"), 255);
    for (const layer of ["after", "removed"]) assert.ok((await spread(photo, layer)) > 100, layer);
    assert.deepEqual((await photo.save()).bytes, await denoiseFile(bytes));
  }
  const dark = { ...image, data: image.data.map((value) => value / 20) };
  for (const bytes of [sixteenBit(image, 65535), encodePng(dark)]) {
    assert.equal(await (await opened(context, bytes)).stretchPreview(), false);
  }
});

test("a clean but coarse JPEG has only blocks, which a sigma of 0 leaves", async (context) => {
  const verdict = async (image, jpegQuality, options) => {
    const jpeg = await denoiseFile(encodePng(image), { strength: 0, format: "jpeg", jpegQuality });
    const { slight, onlyBlocks } = await (await opened(context, jpeg)).estimate(options);
    return { slight, onlyBlocks };
  };
  const clean = scene(128, 64, 1);
  assert.deepEqual(await verdict(clean, 75), { slight: false, onlyBlocks: true });
  assert.deepEqual(await verdict(clean, 75, { sigma: 0 }), { slight: true, onlyBlocks: false });
  assert.deepEqual(await verdict(clean, 100), { slight: true, onlyBlocks: false });
  assert.deepEqual(await verdict(noisyScene(128, 64, 1), 80), { slight: false, onlyBlocks: false });
});

test("a camera's preview goes without a notice, and a picture of another kind with one", async (context) => {
  const jpeg = Buffer.from(await denoiseFile(file, { strength: 0, format: "jpeg" }));
  const word = (value) => value.toString(16).padStart(8, "0");
  for (const [type, notices] of [
    [0x010002, 0],
    [0, 1],
  ]) {
    // The Multi-Picture index is 66 bytes long, and its offsets count from ten bytes into the file.
    const directory = `4d4d002a000000080001b0020007000000200000001a00000000`;
    const entries = [0x030000, jpeg.length + 66, 0, 0, type, jpeg.length, jpeg.length + 56, 0].map(word);
    const index = Buffer.from(`ffe200404d504600${directory}${entries.join("")}`, "hex");
    const photo = await opened(context, Buffer.concat([jpeg.subarray(0, 2), index, jpeg.subarray(2), jpeg]));
    for (const [format, removeLocation] of [["png"], ["jpeg", true]]) {
      const losses = await photo.losses(format, removeLocation);
      assert.equal(losses.filter((loss) => /Extra pictures/.test(loss)).length, notices, format);
    }
    await photo.denoise({ strength: 0 });
    const holdsIt = async (options) => Buffer.from((await photo.save(options)).bytes).includes(jpeg, 1);
    assert.deepEqual([await holdsIt({}), await holdsIt({ removeLocation: true })], [true, false]);
  }
});

test("a cancelled run goes on from its finished tiles, and other settings start afresh", async (context) => {
  const photo = await opened(context, file);
  const first = await tilesOf(photo, {}, 3);
  assert.equal(area(photo.unfinished), 128 * 64 - area(first));
  assert.equal(first.length + (await tilesOf(photo, {})).length, 8);
  assert.deepEqual((await photo.save()).bytes, await denoiseFile(file, { tileSide: 32 }));
  const shares = [];
  assert.deepEqual(await tilesOf(photo, { strength: 1, onProgress: (share) => shares.push(share) }), []);
  assert.deepEqual(shares, [1]);

  await tilesOf(photo, { grain: 0.5 }, 1);
  assert.deepEqual(photo.untouched, []);
  assert.equal((await tilesOf(photo, {})).length, 8);
});

test("a draft brings a closed photo's tiles back exactly, at any depth", async (context) => {
  for (const bytes of [file, sixteenBit(noisyScene(128, 64, 3), 65535), floatTiff(noisyScene(128, 64, 1))]) {
    const draft = new Draft(new Blob([bytes]));
    const closed = await openPhoto(draft);
    const first = await tilesOf(closed, {}, 5);
    closed.close();
    assert.equal(draft.size, bytes.length + (area(first) * closed.info.channels * closed.info.depth) / 8);

    const photo = await opened(context, draft);
    assert.equal(first.length + (await tilesOf(photo, {})).length, 8);
    assert.deepEqual((await photo.save()).bytes, await denoiseFile(bytes, { tileSide: 32 }));

    draft.forget();
    assert.equal(draft.size, 0);
    const afresh = await opened(context, draft);
    assert.equal(area(afresh.unfinished), 128 * 64);
    draft.limit = draft.size;
    await afresh.denoise();
    assert.equal(draft.size, bytes.length);
  }
});
