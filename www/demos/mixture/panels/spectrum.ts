/** How strongly one or two Gaussians vary along each of their eigenvectors. */
import { chart } from "../../../ui/panels.ts";

/** `spectra` maps each Gaussian's name to its variances, for pixels that run from 0 to 1. */
export function spectrumPanel(spectra: Record<string, Float32Array>) {
  return chart({
    title: "Spectrum",
    x: { label: "Eigenvector" },
    y: {
      label: "Standard deviation",
      unit: "grey levels",
      log: true,
      domain: [0.5, 1000],
      ticks: [1, 10, 100, 1000],
    },
    series: Object.entries(spectra).map(([name, variances], index) => ({
      name,
      y: Array.from(variances, (variance) => 255 * Math.sqrt(variance)),
      dashed: index > 0,
    })),
    height: 190,
  });
}
