// `npm start`: set up, build and serve. Takes the options of the build, and a port from $PORT.

import { run } from "./shell.mjs";

run(process.execPath, "tools/build/main.mjs", ...process.argv.slice(2));
const { serve } = await import("./serve.mjs");
const { url } = await serve({ port: Number(process.env.PORT ?? 8080) });
console.log(`\npatchprior is at ${url}\nPress Ctrl+C to stop.`);
