// A blog on one loopback server, which embeds figures from another.

import { readFileSync } from "node:fs";
import { test } from "@playwright/test";
import { serve } from "../../tools/serve.mjs";

export let host;
export let blog;
/** What the blog serves, by path: a body and its headers. */
let posts;
/** The snippets of docs/embedding.md. */
export let docs;

/** Runs both servers for the tests of the calling file. */
export function serveBlog() {
  test.beforeAll(startServers);
  test.afterAll(() => Promise.all([host.close(), blog.close()]));
}

async function startServers() {
  host = await serve({
    base: "/some/path/",
    // The manual promises that the type which a host gives to wasm files does not matter.
    intercept(request, response, next) {
      if (!request.url.endsWith(".wasm")) return next();
      response.writeHead(200, { "Content-Type": "text/plain", "Access-Control-Allow-Origin": "*" });
      response.end(readFileSync(request.url.replace("/some/path/", "dist/")));
    },
  });
  blog = await serve({
    intercept({ url }, response) {
      response.writeHead(posts[url] ? 200 : 204, posts[url]?.headers).end(posts[url]?.body);
    },
  });
  const blocks = codeBlocks("embedding");
  const [frame, element] = blocks("html");
  const [followHeight, drive] = blocks("js");
  docs = { frame, element, followHeight, drive, policy: blocks("csp")[0].replaceAll("\n", " ") };
}

/** Opens a post under the documented policy and nothing more, and returns a list that collects what goes wrong. */
export async function openPost(page, body, script = "") {
  const policy = `default-src 'none'; frame-src ${host.url}; ${docs.policy.replace("script-src", "script-src 'self'")}`;
  posts = {
    "/": {
      headers: { "Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": policy },
      body: `<!doctype html><title>A post</title>${body}<script type="module" src="post.js"></script>`,
    },
    "/post.js": { headers: { "Content-Type": "text/javascript" }, body: script },
  };
  const faults = [];
  page.on("console", (line) => line.type() === "error" && faults.push(line.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  await page.goto(blog.url);
  return faults;
}

export const loader = () => `<script type="module" src="${host.url}patchprior.js"></script>`;
export const farDown = "<br>".repeat(200);
export const loaded = (figure) =>
  figure.evaluate(async (element) => {
    await customElements.whenDefined(element.localName);
    await element.ready;
  });

/** Gives a function that lists the code blocks in one language of a page of the manual, with the host's address in them. */
export function codeBlocks(name) {
  const text = readFileSync(`docs/${name}.md`, "utf8").replaceAll(
    "https://example.org/patchprior/",
    host.url,
  );
  return (language) =>
    [...text.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(([, code]) => code);
}

/** A script that gives a post a style sheet, which its policy would not allow inline. */
export const styled = (css) =>
  `const sheet = new CSSStyleSheet(); sheet.replaceSync(${JSON.stringify(css)}); document.adoptedStyleSheets.push(sheet);`;
