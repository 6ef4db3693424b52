/** A noise map as colours over the photo, with their legend. */
import { html } from "lit";
import type { NoiseMap } from "../../../engine/index.ts";
import { paint } from "../../../ui/canvas.ts";
import { heatColour, heatGradient } from "../../../ui/heat.ts";
import type { Camera } from "./camera.ts";

/** The scene shows through a little, so that a noisy place can be recognised. */
const opacity = 0.85;

export class HeatMap {
  readonly #map: NoiseMap;
  readonly #picture = document.createElement("canvas");
  /** The level at the top of the ramp: the 99th percentile of the map, rounded up. */
  readonly #highest: number;

  constructor(map: NoiseMap) {
    this.#map = map;
    const sorted = map.levels.filter(Number.isFinite).sort();
    this.#highest = Math.max(2, Math.ceil(sorted[Math.floor(0.99 * sorted.length)] ?? 0));
    const pixels = new ImageData(map.columns, map.rows);
    map.levels.forEach((level, block) => {
      if (Number.isFinite(level))
        pixels.data.set([...heatColour(level / this.#highest), 255 * opacity], 4 * block);
    });
    paint(this.#picture, pixels);
  }

  /** Colours only what has been drawn already, so that it ends at the photo's edge and spares what is transparent. */
  draw(context: CanvasRenderingContext2D, camera: Camera): void {
    const { x, y, columns, rows, cellSide } = this.#map;
    const place = camera.onStage({ x, y, width: columns * cellSide, height: rows * cellSide });
    context.save();
    context.globalCompositeOperation = "source-atop";
    context.imageSmoothingEnabled = true;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.drawImage(this.#picture, place.x, place.y, place.width, place.height);
    context.restore();
  }

  renderLegend() {
    const label = `Noise from 0, in violet, to ${this.#highest} levels of 255, in yellow`;
    return html`<div class="legend numeric" role="img" aria-label=${label}>
      <span class="title">Levels of 255</span>
      0<span class="ramp" .style=${`background: ${heatGradient}`}></span>${this.#highest}
    </div>`;
  }
}
