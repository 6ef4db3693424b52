/** A mixture's components at a glance, heaviest first. */
import type { Summary } from "../../engine/index.ts";
import { mostComponents } from "./fields.ts";

/** `portraits` has one patch for each component, within `portraitScale`. */
export type Overview = { side: number; components: Summary[]; portraits: Float32Array };

export const portraitScale = [-1, 1] as const;
/** A component with this standard deviation or more is drawn at full strength. */
const fullContrast = 50 / 255;

export function overviewOf(side: number, components: Summary[]): Overview {
  const portraits = new Float32Array(components.length * side ** 2);
  components.forEach(({ pattern, deviation }, rank) => {
    // If all were stretched to full range, a flat component's gentle gradient would look like an edge.
    const gain = Math.min(1, Math.sqrt(deviation / fullContrast)) / Math.max(...pattern.map(Math.abs));
    const portrait = pattern.map((value) => gain * value);
    portraits.set(portrait, rank * side ** 2);
  });
  return { side, components, portraits };
}

/** The index of the component that the `component` field names. For 0 it is the heaviest strong edge near the middle. */
export function chosenIn({ components }: Overview, component: number): number {
  if (component > 0) return Math.min(component, components.length) - 1;
  const strongEdge = components.findIndex(({ isEdge, deviation, pattern }) => {
    const lightShare = pattern.filter((value) => value > 0).length / pattern.length;
    return isEdge && deviation > fullContrast / 2 && Math.abs(lightShare - 0.5) < 0.1;
  });
  return strongEdge < 0 || strongEdge >= mostComponents ? 0 : strongEdge;
}
