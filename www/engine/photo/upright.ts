// Turning what is measured on the stored pixels to stand upright, by the photo's EXIF orientation.

import type { PhotoInfo, Rect } from "#wasm/photo";
import type { NoiseMap } from "../denoise/noise.ts";

type Frame = Pick<PhotoInfo, "orientation" | "width" | "height">;

export function uprightRect(stored: Rect, { orientation, width, height }: Frame): Rect {
  const x = [2, 3, 7, 8].includes(orientation) ? width - stored.x - stored.width : stored.x;
  const y = [3, 4, 6, 7].includes(orientation) ? height - stored.y - stored.height : stored.y;
  return orientation >= 5 ? { x: y, y: x, width: stored.height, height: stored.width } : { ...stored, x, y };
}

export function uprightMap(stored: NoiseMap, info: Frame): NoiseMap {
  const { cellSide } = stored;
  const grid = { orientation: info.orientation, width: stored.columns, height: stored.rows };
  const covered = { x: 0, y: 0, width: grid.width * cellSide, height: grid.height * cellSide };
  const { x, y, width, height } = uprightRect(covered, info);
  const columns = width / cellSide;
  const levels = new Float32Array(stored.levels.length);
  stored.levels.forEach((level, index) => {
    const block = { x: index % grid.width, y: Math.floor(index / grid.width), width: 1, height: 1 };
    const upright = uprightRect(block, grid);
    levels[upright.y * columns + upright.x] = level;
  });
  return { levels, columns, rows: height / cellSide, cellSide, x, y };
}
