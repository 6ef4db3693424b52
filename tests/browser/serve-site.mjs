// Serves dist/ on a free port for the whole run. Test workers read the address as their `baseURL`.

import { serve } from "../../tools/serve.mjs";

export default async function serveSite() {
  const { url, close } = await serve();
  process.env.PATCHPRIOR_SITE = url;
  return close;
}
