/** The sentences that report the scores and a denoised crop. Their wording is chosen from the numbers. */
import type { PriorKind } from "../../engine/index.ts";
import type { Result } from "./evaluation.ts";

type Namer = (kind: PriorKind) => string;

/** Likelihoods that are closer than this, in bits a pixel, are too close to call. */
const closeBits = 0.015;
/** Likewise for denoising, in decibels. */
const closeDecibels = 0.1;

/** The models whose contrast is the same in every patch. */
const fixedContrast: readonly PriorKind[] = ["white", "pca-gaussian", "pca-laplace", "ica", "sparse-coding"];

export function scoresFinding(models: readonly Result[], name: Namer): string {
  if (models.length < 2) return "";
  const ranked = (measure: "bits" | "psnr") => models.toSorted((a, b) => b[measure].mean - a[measure].mean);
  const [likeliest, runnerUp] = ranked("bits");
  const [cleanest] = ranked("psnr");
  const likelihood =
    likeliest.bits.mean - runnerUp.bits.mean < closeBits
      ? `${name(likeliest.kind)} and ${name(runnerUp.kind)} are nearly equal in likelihood`
      : `${name(likeliest.kind)} has the highest ${likeliest.exact ? "" : "estimated "}likelihood`;
  return `${likelihood}, and ${name(cleanest.kind)} denoises best. ${contrastFinding(models)}`;
}

/** Says by how much the models with varying contrast lead, if every one of them beats every other model. */
function contrastFinding(models: readonly Result[]): string {
  const scores = (isFixed: boolean) =>
    models.filter(({ kind }) => fixedContrast.includes(kind) === isFixed).map(({ psnr }) => psnr.mean);
  const lead = Math.min(...scores(false)) - Math.max(...scores(true));
  if (!Number.isFinite(lead) || lead < closeDecibels) return "";
  return `Averaged over these patches, the models that let contrast vary denoise at least
    ${(Math.floor(10 * lead) / 10).toFixed(1)} dB better than the others. On a single busy crop the order can differ.`;
}

/** `crop` has each model's PSNR on the crop, and `average` their scores on the test patches. */
export function cropFinding(
  crop: readonly { kind: PriorKind; psnr: number }[],
  average: readonly Result[],
  name: Namer,
): string {
  const ranked = crop.toSorted((a, b) => b.psnr - a.psnr);
  const usual = (kind: PriorKind) => average.find((model) => model.kind === kind)?.psnr.mean ?? Number.NaN;
  const best = `${name(ranked[0].kind)} does best on this crop.`;
  // The pairs whose order on this crop is the reverse of their order on average, with the most surprising first.
  const upsets = ranked
    .flatMap((winner) =>
      ranked.map((loser) => ({ winner, loser, usualGap: usual(loser.kind) - usual(winner.kind) })),
    )
    .filter(({ winner, loser, usualGap }) => winner.psnr - loser.psnr >= 0.01 && usualGap > closeDecibels)
    .sort((a, b) => b.usualGap - a.usualGap);
  if (upsets.length === 0) return best;
  const [{ winner, loser, usualGap }] = upsets;
  const reason =
    fixedContrast.includes(winner.kind) && !fixedContrast.includes(loser.kind)
      ? `Letting contrast vary pays most in smooth areas, which fill much of most photos. On a busy crop, a model
        with one fixed contrast can do as well.`
      : "That is an average over many photos at one noise level, and each model suits some pictures better than others.";
  return `${best} ${name(winner.kind)} beats ${name(loser.kind)} here by ${(winner.psnr - loser.psnr).toFixed(2)} dB,
    though in the Scores view it is ${usualGap.toFixed(1)} dB behind. ${reason}`;
}
