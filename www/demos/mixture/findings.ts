/** The sentence that reports how reverse diffusion ended. Its wording is chosen from the numbers. */

/** `perplexities` has, for each finished patch, the number of components that could have drawn it. */
export function diffusionFinding(perplexities: ArrayLike<number>): string {
  const counts = Array.from(perplexities, Math.round);
  const settled = counts.filter((count) => count === 1).length;
  if (settled === counts.length)
    return `Each of these ${counts.length} patches ends with one component left.`;
  return `Of these ${counts.length} patches, ${settled} end${settled === 1 ? "s" : ""} with one component left. For the
    rest, as many as ${Math.max(...counts)} remain, since similar components can draw the same patch.`;
}
