/** The rules of "Real or sampled?". A game follows from its seed, its opponents and the answers so far. */
import type { PriorKind } from "../../engine/index.ts";

/** Left or right. */
export type Answer = "l" | "r";
type Game = { seed: number; opponents: readonly PriorKind[]; answers: string };
export type Round = { kind: PriorKind; real: Answer; seed: number };
export type Tally = { kind: PriorKind; played: number; spotted: number };

/** The opponents take turns. There must be at least one. */
export function roundOf({ seed, opponents }: Omit<Game, "answers">, index: number): Round {
  const mixed = scrambled(scrambled(seed) + index);
  return { kind: opponents[index % opponents.length], real: mixed >>> 31 ? "l" : "r", seed: mixed };
}

export function talliesOf(game: Game): Tally[] {
  const rounds = [...game.answers].map((answer, index) => ({ ...roundOf(game, index), answer }));
  return game.opponents.map((kind) => {
    const own = rounds.filter((round) => round.kind === kind);
    return { kind, played: own.length, spotted: own.filter(({ answer, real }) => answer === real).length };
  });
}

/** An integer hash, so that the real side follows no pattern from round to round. */
function scrambled(number: number): number {
  const stir = (value: number) => Math.imul(value ^ (value >>> 16), 0x45d9f3b);
  return stir(stir(stir(number + 1))) >>> 0;
}
