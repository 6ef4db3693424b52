/** Drives work on many patches in steps short enough to show progress and to cancel, however slow the model. */

export type Steps = {
  /** Does up to `count` more patches, and gives the share that is done. */
  step(count: number): Promise<number>;
};

const stepMilliseconds = 100;

/** `between` is awaited before each step, and may throw to stop. */
export async function pace(steps: Steps, between: (fraction: number) => Promise<void>): Promise<void> {
  for (let fraction = 0, count = 1; fraction < 1; ) {
    await between(fraction);
    const start = performance.now();
    fraction = await steps.step(count);
    const fitting = (count * stepMilliseconds) / (performance.now() - start + 1);
    count = Math.ceil(Math.min(fitting, 4 * count));
  }
}
