/** What every view starts from: the photo, and a window on it. */
import { nothing } from "lit";
import { segmented } from "../../../ui/controls.ts";
import { View } from "../../../ui/view/view.ts";
import { photoTask } from "../../shared/host.ts";
import { imageOf } from "../../shared/panels/spot-picker.ts";
import type { Spot, Square } from "../../shared/square.ts";
import type { StatisticsHost } from "../fields.ts";
import { windowPanel } from "../panels/patch.ts";
import { type PriorName, priorNames, priors } from "../priors.ts";

export abstract class PhotoView<Labels> extends View<StatisticsHost, Labels> {
  protected readonly photo = photoTask(this);

  protected windowPanel(square: Square | undefined, onChoose = (spot: Spot) => this.host.pointAt(spot)) {
    const photo = this.photo.value;
    return photo && square && windowPanel({ image: imageOf(photo), square, stride: 2, onChoose });
  }

  protected priorChoice() {
    const { host } = this;
    if (!host.shows("prior")) return nothing;
    const options = priorNames.map((name) => [name, priors[name].button] as const);
    return segmented<PriorName | "none">({
      label: "Prior",
      value: host.state.prior,
      options: [["none", "None"], ...options],
      onChange: (prior) => host.set({ prior }),
    });
  }
}
