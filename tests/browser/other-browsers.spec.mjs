// All the demos in Firefox and WebKitGTK. Playwright drives only its own patched builds of these, so the
// browser is opened on a page that runs each demo in a frame and posts the outcomes back.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { expect, test } from "@playwright/test";
import { firefoxPath, webkitPath } from "../../tools/browsers.mjs";
import { serve } from "../../tools/serve.mjs";
import { exercise, liveViews } from "./exercise.mjs";

const runner = `<!doctype html><iframe width="1000" height="700"></iframe><script type="module">
  const frame = document.querySelector("iframe");
  const outcomes = {};
  for (const [demo, view] of Object.entries(${JSON.stringify(liveViews)})) {
    frame.src = "frame.html?demo=" + demo + "&" + view;
    await new Promise((resolve) => { frame.onload = resolve; });
    const timeout = new Promise((resolve) => setTimeout(resolve, 50_000, "took too long"));
    outcomes[demo] = await Promise.race([(${exercise})([demo, frame.contentDocument]), timeout]).catch(String);
  }
  fetch("outcomes", { method: "POST", body: JSON.stringify(outcomes) });
</script>`;

/** Opens the runner with the program and arguments that `command(url)` gives, and expects every demo to work. */
async function smokeTest(command) {
  test.setTimeout(240_000);
  let report;
  const outcomes = new Promise((resolve) => {
    report = resolve;
  });
  const intercept = async (request, response, next) => {
    if (request.url === "/runner")
      return response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(runner);
    if (request.url !== "/outcomes") return next();
    report(await json(request));
    response.end();
  };
  const server = await serve({ intercept });
  const [program, ...args] = command(`${server.url}runner`);
  // A process group of its own, so that its helpers end with it.
  const browser = spawn(program, args, { stdio: "ignore", detached: true });
  const exit = once(browser, "exit").then(([code]) => `${program} exited with ${code}`);
  try {
    const working = Object.fromEntries(Object.keys(liveViews).map((demo) => [demo, "works"]));
    expect(await Promise.race([outcomes, exit])).toEqual(working);
  } finally {
    if (browser.exitCode === null) process.kill(-browser.pid);
    await Promise.all([exit, server.close()]);
  }
}

test("all the demos run in Firefox", async () => {
  test.skip(!firefoxPath, "Firefox is not installed.");
  const profile = test.info().outputPath("profile");
  mkdirSync(profile);
  // With no name look-ups, a new profile's calls home go nowhere.
  writeFileSync(`${profile}/user.js`, 'user_pref("network.dns.disabled", true);');
  await smokeTest((url) => [firefoxPath, "--headless", "--no-remote", "--profile", profile, url]);
});

test("all the demos run in WebKitGTK", async () => {
  test.skip(!webkitPath, "WebKitGTK's MiniBrowser and xvfb-run are not both installed.");
  await smokeTest((url) => ["xvfb-run", "--auto-servernum", webkitPath, url]);
});
