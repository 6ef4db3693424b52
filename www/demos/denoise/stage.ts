/** What the stage shows: the selected photo, or why it cannot. */
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { keyed } from "lit/directives/keyed.js";
import type { Photo, Rect } from "../../engine/index.ts";
import { button, progress } from "../../ui/controls.ts";
import type { Figure } from "../../ui/figure/figure.ts";
import { icon } from "../../ui/icons.ts";
import type { Entry } from "./entry.ts";
import type { fields } from "./fields.ts";
import type { Mapping } from "./noise-map.ts";
import type { Queue } from "./queue.ts";
import type { BrushState } from "./viewer/brush.ts";
import type { Aim, Pose } from "./viewer/camera.ts";
import "./viewer/viewer.ts";

type Stage = {
  figure: Pick<Figure<typeof fields>, "state" | "set" | "shows" | "standalone">;
  queue: Queue;
  mapping?: Mapping;
  /** Whether the settings behind "More" are open. */
  expanded: boolean;
  measuring: boolean;
  /** Left out while the brush is not in use. */
  brush?: BrushState;
  /** Told the box that was chosen, or nothing if the user gave up. */
  onMeasure: (box: Rect | null) => void;
};

const layers = { result: "after", removed: "removed", noise: "noise" } as const;

export function renderStage(stage: Stage) {
  const { selected, photo, stopped } = stage.queue;
  if (selected?.error) return renderFailure(stage.queue, selected, selected.error);
  if (!selected || !photo) {
    const waiting = stopped ? nothing : progress({ label: "Opening" });
    return html`<div class="centre">${selected?.isOwn ? waiting : html`<slot>${waiting}</slot>`}</div>`;
  }
  const invitation = html`<p class="invitation">
    ${icon("lock")}<span><strong>Denoise your own photo.</strong> <span class="ways">Open, drop or paste it.</span>
    It never leaves this device.</span>
  </p>`;
  const { figure, expanded } = stage;
  const isUntouchedSample = !selected.isOwn && !selected.isRepaired;
  const invites = isUntouchedSample && figure.shows("open") && !expanded && figure.state.view !== "noise";
  return html`${keyed(photo, renderViewer(stage, selected, photo))}${invites ? invitation : nothing}`;
}

function renderViewer(stage: Stage, entry: Entry, photo: Photo) {
  const { figure, queue, mapping } = stage;
  const { view, split, zoom, x, y } = figure.state;
  const focus = entry.source instanceof File ? { x: 0.5, y: 0.5 } : entry.source.focus;
  const origin = { x: focus.x * photo.info.displayWidth, y: focus.y * photo.info.displayHeight };
  // The view of a user's photo is kept in its entry, and that of a sample in the attributes, which can move it too.
  const aim: Aim = entry.isOwn ? (entry.aim ?? origin) : { x: origin.x + x, y: origin.y + y, zoom };
  const onPose = ({ detail }: CustomEvent<Pose>) => {
    const offset = { x: Math.round(detail.x - origin.x), y: Math.round(detail.y - origin.y) };
    if (entry.isOwn) entry.aim = detail;
    else figure.set({ ...offset, zoom: Number(detail.zoom.toPrecision(4)) });
  };
  const isCleaning = queue.job?.entry === entry && queue.job.phase === "cleaning";
  const mapStatus = mapping ? `Mapping… ${Math.floor(100 * mapping.fraction)}%` : "Waiting…";
  return html`<patchprior-viewer
    .photo=${photo}
    .aim=${guard(entry.isOwn ? [] : Object.values(aim), () => aim)}
    .layer=${layers[view]}
    .noiseMap=${mapping?.map}
    .waiting=${view === "noise" ? mapStatus : isCleaning ? "Cleaning…" : "Waiting…"}
    .outdated=${entry.fraction === 0}
    .split=${split}
    .tools=${figure.shows("zoom")}
    .takesScrolling=${figure.standalone}
    .measuring=${stage.measuring}
    .brush=${stage.brush}
    .box=${stage.expanded ? entry.box : undefined}
    @pose=${onPose}
    @split=${({ detail }: CustomEvent<number>) => figure.set({ split: detail })}
    @measure=${({ detail }: CustomEvent<Rect | null>) => stage.onMeasure(detail)}
    @lost=${({ detail }: CustomEvent) => queue.lose(photo, detail)}
  ></patchprior-viewer>`;
}

function renderFailure(queue: Queue, entry: Entry, error: Error) {
  const kept = queue.saving.isReady(entry)
    ? html`<p>Its result is finished, and can still be saved.</p>`
    : nothing;
  // On a small screen the message scrolls, and a keyboard must be able to reach all of it.
  return html`<div class="centre" tabindex="0">
    <div class="failure">
      ${icon("warning")}
      <div role="alert"><p class="name">${entry.name}</p><p>${error.message}</p>${kept}</div>
      ${entry.canRetry ? button({ label: "Try again", onClick: () => queue.retryAll() }) : nothing}
    </div>
  </div>`;
}
