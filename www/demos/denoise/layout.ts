/** Where the parts go. On a phone all but the main buttons share one scrolling dock, so the photo keeps its room. */
import { html, nothing } from "lit";

export type Shape = "wide" | "portrait" | "landscape";

type Messages = "alerts" | "notices" | "progress" | "status" | "citations";
type Controls = "strength" | "repair" | "brush" | "more" | "list" | "choices";
type MainButtons = "open" | "moreButton" | "share" | "save";
export type Parts = Record<"stage" | Messages | Controls | MainButtons, unknown>;

/** The least widths of the figure, in pixels, at which the controls fit in one bar, and in a dock beside the photo. */
const narrowestWide = 620;
const narrowestLandscape = 500;
const phoneOnItsSide = matchMedia("(orientation: landscape) and (max-height: 500px)");

/** Tells `listener` the figure's shape before it is first painted, and whenever it may have changed. */
export function watchShape(figure: HTMLElement, listener: (shape: Shape) => void, signal: AbortSignal): void {
  const tell = () => {
    const { clientWidth: width } = figure;
    if (phoneOnItsSide.matches && width >= narrowestLandscape) listener("landscape");
    else listener(width < narrowestWide ? "portrait" : "wide");
  };
  const observer = new ResizeObserver(tell);
  observer.observe(figure);
  phoneOnItsSide.addEventListener("change", tell, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
}

/** The main buttons have one place in every shape, so that they keep the focus when it changes. */
export function arrange(shape: Shape, parts: Parts) {
  const isWide = shape === "wide";
  const ifWide = (part: unknown) => (isWide ? part : nothing);
  return html`<div class="layout ${shape}">
    <div class="stage">${parts.stage}</div>
    <div class=${isWide ? "spread" : "dock"}>
      ${isWide ? beside(parts) : docked(parts)}
      <div class="bar">
        ${ifWide(parts.progress)}${parts.open}${ifWide(parts.strength)}${ifWide(parts.repair)}${parts.moreButton}${ifWide(parts.status)}
        <div class="output">${parts.share}${ifWide(parts.choices)}${parts.save}</div>
      </div>
      ${ifWide(parts.citations)}
    </div>
  </div>`;
}

function beside(parts: Parts) {
  return html`<div class="side">${parts.more}${parts.list}</div>
    <div class="notices">${parts.alerts}${parts.notices}</div>
    ${parts.brush}`;
}

function docked(parts: Parts) {
  // The brush's controls and the choices for saving stay in sight, unless the settings need their room.
  const isCrowded = parts.more !== nothing;
  const pinned = [parts.brush, parts.choices];
  return html`${parts.progress}
    <div class="alerts">${parts.alerts}</div>
    <div class="scroller">
      <div class="notices">${parts.notices}</div>
      ${parts.status}
      <div class="quick">${parts.strength}${parts.repair}</div>
      ${parts.more}${isCrowded ? pinned : nothing}${parts.list}${parts.citations}
    </div>
    ${isCrowded ? nothing : pinned}`;
}
