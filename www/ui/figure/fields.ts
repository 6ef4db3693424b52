/** A figure's state is declared once, as fields. Each is an attribute and a link parameter of the same name. */

export type Field<T> = {
  initial: T;
  /** What is allowed, to finish the sentence "It must be ...". */
  expected: string;
  /** The value that `text` stands for, if it is allowed. `String(value)` is the inverse. */
  parse(text: string): T | undefined;
  /** For `view`: each value and its name. */
  options?: readonly (readonly [T, string])[];
};

/** Names are lower case, as attributes are. */
export type Fields = Record<string, Field<unknown>>;

export type State<F extends Fields> = { readonly [Name in keyof F]: F[Name]["initial"] };

export function choice<const T extends string | number>(values: readonly T[], initial: NoInfer<T>): Field<T> {
  return {
    initial,
    expected: `one of ${values.join(", ")}`,
    parse: (text) => values.find((value) => String(value) === text),
  };
}

/** The `view` field, from each view's value and name. By default the first is the initial one. */
export function views<T extends string>(names: Record<T, string>, initial?: NoInfer<T>): Field<T> {
  const values = Object.keys(names) as [T, ...T[]];
  return { ...choice(values, initial ?? values[0]), options: values.map((value) => [value, names[value]]) };
}

export function number(least: number, most: number, initial: number): Field<number> {
  return {
    initial,
    expected: `a number from ${least} to ${most}`,
    parse(text) {
      const value = Number(text);
      return text.trim() !== "" && value >= least && value <= most ? value : undefined;
    },
  };
}

export function integer(least: number, most: number, initial: number): Field<number> {
  const { parse } = number(least, most, initial);
  return {
    initial,
    expected: `a whole number from ${least} to ${most}`,
    parse: (text) => (Number.isInteger(Number(text)) ? parse(text) : undefined),
  };
}

export const seed = integer(0, 2 ** 32 - 1, 1);

/** A bare attribute counts as true. */
export function flag(initial: boolean): Field<boolean> {
  return {
    initial,
    expected: "true or false",
    parse: (text) => (["", "true", "false"].includes(text) ? text !== "false" : undefined),
  };
}

/** Distinct values of `item`, separated by commas or spaces. */
export function list<T>(item: Field<T>, initial: readonly NoInfer<T>[], longest = 64): Field<readonly T[]> {
  return {
    initial,
    expected: `a list of at most ${longest}, each ${item.expected}`,
    parse(text) {
      const words = new Set(text.split(/[\s,]+/).filter(Boolean));
      const values = [...words].map((word) => item.parse(word));
      return words.size <= longest && values.every((value) => value !== undefined) ? values : undefined;
    },
  };
}

/** Quotes someone else's text in a message, cut short so that it cannot take the page over. */
export function quote(text: string): string {
  return `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;
}
