/** Installs the service worker. It fetches the whole site, so it waits until the page has its first result. */

export function keepOffline(demo?: string): void {
  // A page that is not secure has none, and a sandboxed one throws; both simply stay online.
  const install = async () => navigator.serviceWorker.register("service-worker.js");
  const tryToInstall = () => install().catch(() => {});
  const firstResult = demo === "denoise" ? "patchprior-done" : "patchprior-ready";
  if (demo) document.addEventListener(firstResult, tryToInstall, { once: true });
  else tryToInstall();
}
