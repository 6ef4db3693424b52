/** An element whose state is its attributes, each declared once as a field. */
// biome-ignore-all lint/complexity/noThisInStatic: `this` is the subclass, which declares the fields.
import { LitElement, type PropertyValues } from "lit";
import { message } from "../controls.ts";
import { type Fields, quote, type State } from "./fields.ts";
import { placeholders } from "./placeholder.ts";

export abstract class Stateful<F extends Fields> extends LitElement {
  static get allFields(): Fields {
    return {};
  }

  static override get observedAttributes(): string[] {
    return [...super.observedAttributes, ...Object.keys(this.allFields)];
  }

  readonly #fields = (this.constructor as typeof Stateful).allFields;
  /** The messages about values that were refused, by the name of their field. That about unknown names is under "". */
  readonly #complaints = new Map<string, string>();
  readonly #changed = new Set<string>();
  #state = this.#stateOf(new Map());
  /** The state that `reset` returns to. */
  #authored?: Record<string, unknown>;
  #isChangeSilent = false;

  get state(): State<F> {
    return this.#state as State<F>;
  }

  /** The state that differs from the defaults, as text: the attributes of a snippet, or the parameters of a link. */
  get parameters(): Record<string, string> {
    const texts = Object.entries(this.#state).map(([name, value]) => [name, String(value)] as const);
    return Object.fromEntries(texts.filter(([name, text]) => text !== String(this.#fields[name].initial)));
  }

  /** Changes the state. A name or value that is not allowed is reported in the figure and changes nothing. */
  set(changes: Partial<State<F>>): void {
    const unknown = Object.keys(changes).filter((name) => !Object.hasOwn(this.#fields, name));
    for (const [name, value] of Object.entries(changes)) {
      const text = String(value);
      if (!unknown.includes(name) && this.#parse(name, text) !== undefined) this.setAttribute(name, text);
    }
    if (unknown.length === 0) return;
    const named = `${unknown.slice(0, 8).map(quote).join(", ")}${unknown.length > 8 ? " and more" : ""}`;
    const known = Object.keys(this.#fields).join(", ");
    this.#complaints.set("", `Ignored ${named}: this figure’s settings are ${known}.`);
    this.requestUpdate();
  }

  /** Returns to the state that the author gave it. */
  reset(): void {
    this.set((this.#authored ?? {}) as State<F>);
  }

  /** Runs `action` with other attributes, firing no change event, and then puts the present ones back. */
  async withAttributes<Result>(
    attributes: Record<string, string>,
    action: () => Promise<Result>,
  ): Promise<Result> {
    const apply = (texts: (readonly [string, string | null])[]) => {
      this.#isChangeSilent = true;
      for (const [name, text] of texts) {
        if (text === null) this.removeAttribute(name);
        else this.setAttribute(name, text);
      }
      this.#isChangeSilent = false;
    };
    const present = Object.keys(attributes).map((name) => [name, this.getAttribute(name)] as const);
    apply(Object.entries(attributes));
    try {
      return await action();
    } finally {
      apply(present);
    }
  }

  /** Sends the event `patchprior-<name>`, which bubbles. */
  emit(name: string, detail?: unknown): void {
    this.dispatchEvent(new CustomEvent(`patchprior-${name}`, { detail, bubbles: true, composed: true }));
  }

  /** Called before every drawing, with the names that have changed since the last. It may change the state. */
  protected abstract beforeDrawing(changed: ReadonlySet<string>): void;

  protected renderComplaints() {
    return [...this.#complaints].map(([name, text]) => {
      const onDismiss = () => {
        this.#complaints.delete(name);
        this.requestUpdate();
      };
      return message({ text, kind: "error", onDismiss });
    });
  }

  override attributeChangedCallback(name: string, old: string | null, text: string | null): void {
    super.attributeChangedCallback(name, old, text);
    const field = this.#fields[name];
    if (!field) return;
    const value = text === null ? field.initial : this.#parse(name, text);
    if (value === undefined || String(value) === String(this.#state[name])) return;
    this.#state = { ...this.#state, [name]: value };
    this.#changed.add(name);
    this.requestUpdate();
    if (this.hasUpdated && !this.#isChangeSilent) this.emit("change", this.state);
  }

  protected override update(properties: PropertyValues): void {
    const placeholder = placeholders.get(this);
    this.#authored ??= placeholder ? this.#stateOf(placeholder.attributes) : this.#state;
    const changed = new Set(this.#changed);
    this.#changed.clear();
    this.beforeDrawing(changed);
    super.update(properties);
    // Lit ignores requests that are made during an update.
    if (this.#changed.size > 0) this.requestUpdate();
  }

  #stateOf(attributes: ReadonlyMap<string, string>): Record<string, unknown> {
    const values = Object.entries(this.#fields).map(([name, { parse, initial }]) => {
      const text = attributes.get(name);
      return [name, text === undefined ? initial : (parse(text) ?? initial)];
    });
    return Object.fromEntries(values);
  }

  /** The value of a field's text. If the text is not allowed, it records a message for the reader and returns nothing. */
  #parse(name: string, text: string): unknown {
    const { parse, expected } = this.#fields[name];
    const value = parse(text);
    if (value === undefined) {
      this.#complaints.set(name, `Ignored “${name}”: it is ${quote(text)}, but must be ${expected}.`);
      this.requestUpdate();
    } else if (this.#complaints.delete(name)) this.requestUpdate();
    return value;
  }
}
