// The script of the worker that holds one photo.

import { initSync } from "#wasm/photo";
import * as services from "../photo/service.ts";
import { serve } from "./serve.ts";

serve(services, initSync);
