/** The sample photos. NOTICE.md says where each comes from and how the noise was simulated. */
import astronaut from "./astronaut.png";
import astronautNoisy from "./astronaut-noisy.jpg";
import camera from "./camera.png";
import chelsea from "./chelsea.png";
import coffee from "./coffee.png";
import coffeeNoisy from "./coffee-noisy.jpg";
import dandelionNoisy from "./dandelion-noisy.jpg";

export type Sample = {
  label: string;
  url: string;
  credit: string;
  /** The point most worth a look, as fractions of the width and height. */
  focus: { x: number; y: number };
};

const astronautAbout = { label: "Astronaut", credit: "NASA, public domain", focus: { x: 0.44, y: 0.25 } };
const coffeeAbout = { label: "Coffee", credit: "Rachel Michetti, CC0", focus: { x: 0.48, y: 0.45 } };

/** Colour JPEGs with simulated camera noise, for the denoiser. */
export const noisySamples = {
  dandelion: {
    label: "Dandelion",
    url: dandelionNoisy,
    credit: "Clemens Engelhardt, CC0",
    focus: { x: 0.41, y: 0.53 },
  },
  astronaut: { ...astronautAbout, url: astronautNoisy },
  coffee: { ...coffeeAbout, url: coffeeNoisy },
} satisfies Record<string, Sample>;

/** Lossless grey PNGs, for the teaching demos. */
export const cleanSamples = {
  camera: { label: "Photographer", url: camera, credit: "Lav Varshney, CC0", focus: { x: 0.5, y: 0.3 } },
  astronaut: { ...astronautAbout, url: astronaut },
  cat: { label: "Cat", url: chelsea, credit: "Stefan van der Walt, CC0", focus: { x: 0.4, y: 0.4 } },
  coffee: { ...coffeeAbout, url: coffee },
} satisfies Record<string, Sample>;
