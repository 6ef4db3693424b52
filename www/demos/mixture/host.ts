/** What the views of <patchprior-mixture> may ask of it. */
import type { Prior } from "../../engine/index.ts";
import type { State } from "../../ui/figure/fields.ts";
import type { GreyPhoto } from "../shared/grey-photo.ts";
import type { TeachingHost } from "../shared/host.ts";
import type { fields } from "./fields.ts";
import type { Trainer } from "./trainer.ts";

export interface MixtureHost extends TeachingHost<State<typeof fields>> {
  readonly trainer: Trainer;
  /** The model file on show, if any. */
  readonly openedModel: { name: string; prior: Prior } | undefined;
  /** The reader's own photo, if the trained mixture learned from that and not from the sample that `trained` names. */
  readonly trainedOn: GreyPhoto | undefined;
  openModel(file: Blob): Promise<void>;
  closeModel(): void;
  /** Shows the components of the mixture in training. */
  explore(): void;
}
