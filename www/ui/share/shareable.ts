/** What the Link and Embed dialog needs of a figure. */
import type { LitElement } from "lit";

export interface Shareable extends LitElement {
  readonly kind: {
    description: string;
    allControls: Record<string, string>;
    parts: Record<string, string>;
    boxHeight?: number;
  };
  readonly state: Readonly<Record<string, unknown>>;
  readonly parameters: Record<string, string>;
  paged?: boolean;
  readonly busy: boolean;
  readonly offeredControls: ReadonlySet<string>;
  readonly frame: HTMLElement;
  /** The panels that could be shown alone, by name, with their labels. */
  readonly panels: Record<string, string>;
  /** A sentence on what is on show that no link can carry, if anything is. */
  readonly leftOut: string | undefined;
  withAttributes<Result>(attributes: Record<string, string>, action: () => Promise<Result>): Promise<Result>;
}
