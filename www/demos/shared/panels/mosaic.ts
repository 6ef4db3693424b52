/** Many patches in one image. */

export type Colour = readonly number[];

type Mosaic = {
  count: number;
  side: number;
  columns: number;
  /** How many times each pixel is enlarged. At any zoom, each patch has a transparent border one pixel wide. */
  zoom: number;
  colourOf: (patch: number, pixel: number) => Colour;
};

export function mosaic({ count, side, columns, zoom, colourOf }: Mosaic): ImageData {
  const pitch = side * zoom + 2;
  const image = new ImageData(columns * pitch, Math.ceil(count / columns) * pitch);
  for (let patch = 0; patch < count; patch++) {
    const [left, top] = [patch % columns, Math.floor(patch / columns)].map((place) => place * pitch + 1);
    for (let pixel = 0; pixel < side * side; pixel++) {
      const [red, green, blue] = colourOf(patch, pixel);
      for (let dot = 0; dot < zoom * zoom; dot++) {
        const x = left + (pixel % side) * zoom + (dot % zoom);
        const y = top + Math.floor(pixel / side) * zoom + Math.floor(dot / zoom);
        const at = 4 * (y * image.width + x);
        image.data[at] = red;
        image.data[at + 1] = green;
        image.data[at + 2] = blue;
        image.data[at + 3] = 255;
      }
    }
  }
  return image;
}
