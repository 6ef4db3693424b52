/** The line between before and after, with its handle and its labels. */
import { html } from "lit";
import { clamp } from "../../../common/clamp.ts";
import { icon } from "../../../ui/icons.ts";
import { steered } from "../../../ui/steering.ts";
import { type Camera, clearance } from "./camera.ts";

type Divider = {
  camera: Camera;
  /** In per cent of the stage's width. */
  split: number;
  /** What shows on its right. */
  label: string;
  onMove: (split: number) => void;
};

/** How far an arrow key moves it, in per cent. */
const keyStep = 4;

export function renderDivider({ camera, split, label, onMove }: Divider) {
  const moveTo = (place: number) => onMove(clamp(Math.round(place * 10) / 10, 0, 100));
  const onKey = (event: KeyboardEvent) => {
    if (event.key !== "Home" && event.key !== "End") return;
    event.preventDefault();
    moveTo(event.key === "Home" ? 0 : 100);
  };
  const steering = steered({
    // A press beside the middle of the handle must not make it jump.
    onPress: () => {},
    onDrag: (_, { currentTarget, clientX }) => {
      const stage = ((currentTarget as Element).getRootNode() as ShadowRoot).host.getBoundingClientRect();
      moveTo((100 * (clientX - stage.x)) / stage.width);
    },
    onArrow: ({ x, y }) => moveTo(split + keyStep * (x - y)),
  });
  return html`<div
    class="divider"
    role="slider"
    tabindex="0"
    aria-label="Before and after divider"
    aria-valuemin="0"
    aria-valuemax="100"
    aria-valuenow=${split}
    .style=${`left: ${split}%`}
    ${steering}
    @keydown=${onKey}
  >
    <span class="line"></span>
    <span class="tag before">Before</span>
    <span class="grip" .style=${`top: ${gripHeight(camera)}px`}>${icon("grip")}</span>
    <span class="tag after">${label}</span>
  </div>`;
}

/** The handle lies halfway down a photo that fills the stage. It goes below a smaller one, so as not to hide it. */
function gripHeight(camera: Camera): number {
  const { stage } = camera;
  const { y, height } = camera.onStage({ x: 0, y: 0, ...camera.photo });
  return height < stage.height
    ? Math.min(y + height, stage.height - clearance) + clearance / 2
    : stage.height / 2;
}
