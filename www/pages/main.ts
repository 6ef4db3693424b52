/** The script of every page but the frame. A demo's page names its demo on the body. */
import { showDemo } from "./demo-page.ts";
import { keepOffline } from "./keep-offline.ts";
import { renderShell } from "./shell.ts";

const { demo, page } = document.body.dataset;
if (demo) showDemo(demo);
else renderShell(page);
keepOffline(demo);
