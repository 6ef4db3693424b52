// Tables for the benchmarks' reports.

export const table = (heads, rows) =>
  [heads, heads.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

export const fixed = (value) => value.toFixed(2);

/** A figure beside the least that it should be. */
export const against = (value, target, format = fixed) =>
  `${format(value)} (target ${format(target)}${value < target ? ", **missed**" : ""})`;
