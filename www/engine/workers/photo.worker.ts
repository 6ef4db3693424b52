// The script of the worker that holds one photo.

import { initSync } from "#wasm/photo";
import { serve } from "./serve.ts";

serve({}, initSync);
