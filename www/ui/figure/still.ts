/** A still picture of a figure: its boxes, canvases, drawings and text, painted where the browser laid them out. */

type Context = CanvasRenderingContext2D;

/** What an SVG drawing takes from style sheets, which do not travel with its markup. */
const drawingStyle = `color display fill fill-opacity font-family font-size font-style font-weight opacity
  dominant-baseline stroke stroke-dasharray stroke-linecap stroke-opacity stroke-width text-anchor`.split(
  /\s+/,
);

export async function paintStill(frame: HTMLElement, scale: number): Promise<HTMLCanvasElement> {
  const box = frame.getBoundingClientRect();
  const canvas = document.createElement("canvas");
  canvas.width = Math.round(box.width * scale);
  canvas.height = Math.round(box.height * scale);
  const context = canvas.getContext("2d") as Context;
  context.fillStyle = getComputedStyle(frame).backgroundColor;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(scale, scale);
  context.translate(-box.x, -box.y);
  // Everything is measured in one go, since the page may scroll or change while drawings are being decoded.
  for (const paint of await Promise.all(measure(frame))) paint(context);
  return canvas;
}

type Paint = (context: Context) => void;

function measure(element: Element): (Paint | Promise<Paint>)[] {
  const style = getComputedStyle(element);
  const { x, y, width, height } = element.getBoundingClientRect();
  const shown = element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  if (element.matches(".share, .unseen") || !(shown || style.display === "contents")) return [];
  if (element instanceof SVGSVGElement) return width > 0 ? [measureDrawing(element)] : [];

  const { backgroundColor, borderTopLeftRadius, overflowX, imageRendering } = style;
  const open: Paint = (context) => {
    context.save();
    context.beginPath();
    context.roundRect(x, y, width, height, Number.parseFloat(borderTopLeftRadius));
    context.fillStyle = backgroundColor;
    context.fill();
    if (overflowX !== "visible") context.clip();
    context.imageSmoothingEnabled = imageRendering !== "pixelated";
    const isPicture = element instanceof HTMLCanvasElement || element instanceof HTMLImageElement;
    if (isPicture && element.width * element.height > 0) context.drawImage(element, x, y, width, height);
  };
  const content = [...(element.shadowRoot ?? element).childNodes].flatMap((node) => {
    if (node instanceof Text) return measureText(node, style);
    return node instanceof Element ? measure(node) : [];
  });
  const choice = element instanceof HTMLSelectElement && element.selectedOptions[0];
  if (choice) content.push(word(choice.text, new DOMRect(x + 10, y, width, height), style));
  return [open, ...content, (context) => context.restore()];
}

function measureText(node: Text, style: CSSStyleDeclaration): Paint[] {
  const range = new Range();
  // A line may break after a hyphen as well as at a space.
  return [...node.data.matchAll(/[^\s-]+-?|-/g)].flatMap((match) => {
    range.setStart(node, match.index);
    range.setEnd(node, match.index + match[0].length);
    const box = range.getBoundingClientRect();
    return box.width > 0 ? [word(match[0], box, style)] : [];
  });
}

function word(text: string, box: DOMRect, style: CSSStyleDeclaration): Paint {
  const { color, fontStyle, fontWeight, fontSize, fontFamily } = style;
  return (context) => {
    context.font = `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`;
    context.fillStyle = color;
    const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = context.measureText(text);
    context.fillText(text, box.x, box.y + (box.height + ascent - descent) / 2, box.width);
  };
}

async function measureDrawing(drawing: SVGSVGElement): Promise<Paint> {
  const { x, y, width, height } = drawing.getBoundingClientRect();
  const copy = drawing.cloneNode(true) as SVGSVGElement;
  const copies = [copy, ...copy.querySelectorAll<SVGElement>("*")];
  [drawing, ...drawing.querySelectorAll("*")].forEach((original, index) => {
    const style = getComputedStyle(original);
    for (const name of drawingStyle) copies[index]?.style.setProperty(name, style.getPropertyValue(name));
  });
  copy.setAttribute("width", String(width));
  copy.setAttribute("height", String(height));
  const picture = new Image();
  picture.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await picture.decode();
  return (context) => context.drawImage(picture, x, y, width, height);
}
