/** What the experiments' panels share: the two models that are measured. */

/** The model and its control, in the order that results come in. */
export const subjects = [
  { name: "CSM", colour: 0, dashed: false },
  { name: "GSM (the control)", colour: "muted", dashed: true },
] as const;

export const controlNote =
  "The control is a Gaussian scale mixture (GSM): the Component Scale Mixture (CSM) with a single component.";
