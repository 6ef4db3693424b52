/** The demos, each as the import that defines its element, `<patchprior-NAME>`. */
export const elements: Record<string, () => Promise<unknown>> = {
  mixture: () => import("./mixture/element.ts"),
};
