/** The dimensions of the paper's model. */

/** Of a stimulus, in pixels. */
export const side = 24;
export const cellCount = 256;
export const componentCount = 10;
/** The variance of the pixel noise that the model expects by default. */
export const ownNoise = 0.25;
