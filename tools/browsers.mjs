// Finding the browsers that are installed. The tests download none of their own.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

function find(names, application) {
  const folders = process.env.PATH.split(delimiter);
  return [...names.flatMap((name) => folders.map((folder) => join(folder, name))), application].find(
    existsSync,
  );
}

export const chromiumPath =
  process.env.CHROMIUM ??
  find(
    ["chromium", "chromium-browser", "google-chrome"],
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  );

export const firefoxPath =
  process.env.FIREFOX ?? find(["firefox-esr", "firefox"], "/Applications/Firefox.app/Contents/MacOS/firefox");
