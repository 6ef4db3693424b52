/** A still picture of a figure: its boxes, canvases, drawings and text, painted where the browser laid them out. */
import { download, fileName } from "../download.ts";
import { paperOf, type Ruler, rulerOf } from "./ruler.ts";
import { selfContained } from "./svg.ts";

type Context = CanvasRenderingContext2D;

/** A saved picture is at least this wide, so that it suits a slide. */
const savedWidth = 1200;

/** What a still picture leaves out: buttons, and whatever is not really on show. */
const leftOut = ".share, .tour-link, .tool, .unseen, option, details:not([open]) > :not(summary)";

export async function savePng(title: string, element: HTMLElement): Promise<void> {
  const canvas = await paintStill(element, Math.max(2, savedWidth / element.offsetWidth));
  canvas.toBlob((blob) => blob && download(fileName(title, "png"), blob));
}

/** Everything is measured before this returns, so the page may change while drawings are being decoded. */
export async function paintStill(element: HTMLElement, scale: number): Promise<HTMLCanvasElement> {
  const canvas = document.createElement("canvas");
  canvas.width = Math.round(element.offsetWidth * scale);
  canvas.height = Math.round(element.offsetHeight * scale);
  const context = canvas.getContext("2d") as Context;
  context.fillStyle = paperOf(element);
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(scale, scale);
  for (const paint of await Promise.all(measure(element, rulerOf(element)))) paint(context);
  return canvas;
}

type Paint = (context: Context) => void;

/** The drawing operations that copy `element` and all that it holds, in order. */
function measure(element: Element, ruler: Ruler): (Paint | Promise<Paint>)[] {
  const style = getComputedStyle(element);
  const hidden = style.display === "none" || style.visibility !== "visible" || style.opacity === "0";
  if (hidden || element.matches(leftOut)) return [];

  const box = ruler(element);
  const { x, y, width, height } = box;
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
  const close: Paint = (context) => context.restore();
  if (element instanceof SVGSVGElement) return width > 0 ? [open, measureDrawing(element, box), close] : [];

  const content = [...(element.shadowRoot ?? element).childNodes].flatMap((node) => {
    if (node instanceof Text) return measureText(node, style, ruler);
    return node instanceof Element ? measure(node, ruler) : [];
  });
  const choice = element instanceof HTMLSelectElement && element.selectedOptions[0];
  if (choice) content.push(word(choice.text, new DOMRect(x + 10, y, width, height), style));
  return [open, ...content, close];
}

function measureText(node: Text, style: CSSStyleDeclaration, ruler: Ruler): Paint[] {
  const range = new Range();
  // A line may break after a hyphen as well as at a space.
  return [...node.data.matchAll(/[^\s-]+-?|-/g)].flatMap((match) => {
    range.setStart(node, match.index);
    range.setEnd(node, match.index + match[0].length);
    const box = ruler(range);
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

async function measureDrawing(drawing: SVGSVGElement, { x, y, width, height }: DOMRect): Promise<Paint> {
  const copy = selfContained(drawing, { width, height });
  const picture = new Image();
  picture.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await picture.decode();
  return (context) => context.drawImage(picture, x, y, width, height);
}
