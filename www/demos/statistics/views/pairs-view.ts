/** What the views of a two-pixel prior share: pairs from the photo, and the controls that decide their fit. */
import { nothing } from "lit";
import { pixelPairs } from "../../../engine/index.ts";
import { slider } from "../../../ui/controls.ts";
import { sliderFor } from "../../shared/controls.ts";
import { mostEllipses } from "../fields.ts";
import { PhotoView } from "./photo-view.ts";

export abstract class PairsView<Labels> extends PhotoView<Labels> {
  /** The pairs do not depend on the figure's seed, so that two starts of EM can be compared on the same data. */
  protected readonly pairs = this.task(
    () => ({ photo: this.photo.value, apart: this.host.state.apart }),
    ({ photo, apart }) => pixelPairs(photo, { apart, seed: 1 }),
  );

  protected apartSlider() {
    return sliderFor(this.host, "apart", { label: "Pixels apart", min: 1, max: 30 });
  }

  protected countSlider(least: number) {
    const { host } = this;
    if (!host.shows("count")) return nothing;
    const value = Math.max(least, host.state.count);
    const onInput = (count: number) => host.set({ count });
    return slider({ label: "Ellipses", value, min: least, max: mostEllipses, onInput });
  }

  override caption() {
    const { apart } = this.host.state;
    return `3,000 pairs of pixels that lie ${apart === 1 ? "side by side" : `${apart} apart`}, from black to white.
      Each ellipse is a Gaussian, drawn two standard deviations out. Unlike the patch priors’ Gaussians,
      these need not be centred on zero. ${this.photo.latest?.credit ?? ""}`;
  }
}
