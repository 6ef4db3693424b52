/** The text that the Embed button hands out. It has no `style` attribute, which a blog's policy might forbid. */
import { demoAddress, siteAddress } from "../figure/site.ts";

type Embedding = {
  demo: string;
  description: string;
  parameters: Record<string, string>;
  /** The height of an iframe, in CSS pixels. */
  height: number;
  /** A data address, so that the picture outlives the host of the script. */
  still?: string;
};

/** Without this, pandoc's `--embed-resources` copies the script or the frame into the page, where it cannot find its files. */
const external = { "data-external": 1 };

function escaped(value: string | number): string {
  return String(value).replaceAll("&", "&amp;").replaceAll('"', "&quot;").replaceAll("<", "&lt;");
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escaped(value)}"`)
    .join("");
}

function fallback({ demo, description, parameters, still }: Embedding): string {
  const content = still
    ? `<img${attributes({ alt: description, width: "100%", src: still })}>`
    : escaped(description);
  return `<a${attributes({ href: demoAddress(demo, parameters) })}>${content}</a>`;
}

export function scriptSnippet(embedding: Embedding): string {
  const tag = `patchprior-${embedding.demo}`;
  return [
    `<script${attributes({ type: "module", src: siteAddress("patchprior.js"), ...external })}></script>`,
    `<${tag}${attributes(embedding.parameters)}>`,
    `  ${fallback(embedding)}`,
    `</${tag}>`,
  ].join("\n");
}

export function frameSnippet(embedding: Embedding): string {
  const { demo, description: title, parameters, height } = embedding;
  const src = siteAddress("frame.html", { demo, ...parameters, fit: "true" });
  const frame = { src, title, width: "100%", height, loading: "lazy", frameborder: 0, allow: "fullscreen" };
  return [
    `<iframe${attributes({ ...frame, ...external })}></iframe>`,
    `<noscript>${fallback(embedding)}</noscript>`,
  ].join("\n");
}

/** The picture is a file, since most sites that take Markdown refuse a data address. */
export function markdownSnippet({ demo, description, parameters, still }: Embedding): string {
  const content = still ? `![${description}](patchprior-${demo}.png)` : description;
  return `[${content}](${demoAddress(demo, parameters)})`;
}
