/** The demos, each as the import that defines its element, `<patchprior-NAME>`. */
export const elements: Record<string, () => Promise<unknown>> = {
  denoise: () => import("./denoise/element.ts"),
  restore: () => import("./restore/element.ts"),
  csm: () => import("./csm/element.ts"),
  statistics: () => import("./statistics/element.ts"),
  mixture: () => import("./mixture/element.ts"),
  compare: () => import("./compare/element.ts"),
};

export const isDemo = (name: string): boolean => Object.hasOwn(elements, name);

export const downloadFailure =
  "This figure could not be downloaded. Check your connection and reload the page.";
