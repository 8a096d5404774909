// What the server sends to the board. See ../json.rs and ../fog.rs.

export interface Racer {
  name: string;
  driver: string;
  colour?: string;
  time_ms: number | null;
}

export interface FieldRow extends Racer {
  id: number;
  colour: string;
  place: number | null;
  points: number;
  attendance: "here" | "away" | "left";
  ready: boolean;
  out: boolean;
  below_cut: boolean;
  /** How many of a tour's flags they have taken. */
  flags: number;
  at: [number, number] | null;
  heading: number | null;
}

export type Stage =
  | { stage: "lobby"; held: boolean; racers_missing: number }
  | { stage: "countdown"; left_ms: number }
  | { stage: "race"; clock_ms: number; left_ms: number | null }
  | { stage: "results" };

export type Mode = "race" | "knockout" | "time-attack";

export interface Round {
  id: string;
  revealed: number;
  progress: string;
  number: number;
  mode: Mode;
  rule: string;
  survivors: number | null;
  followed: number | null;
  ballot: { title: string; votes: number }[] | null;
}

/** All that is known of a room that does not exist. */
export interface RoomList {
  server: string;
  rooms: string[];
  room: string;
}

/** `map`, `race` and `round` are null while the room is empty. */
export interface State extends RoomList {
  racers: number;
  map: { title: string; seed: string | null; width: number; height: number; start: number[]; flags: number } | null;
  race: Stage | null;
  round: Round | null;
  standings: FieldRow[];
  results_id: string | null;
  records_map: string;
  records: Racer[];
  autopilot_records: Racer[];
}

export interface ResultRow extends Racer {
  place: number;
  points: number;
  outcome: "unranked" | "scored" | "knocked-out";
}

export interface SeriesRow extends Racer {
  colour: string;
  place: number;
  out: boolean;
  score: string;
}

export interface Series {
  mode: Mode;
  title: string;
  final: boolean;
  standings: SeriesRow[];
}

export interface Results {
  id: string;
  map: string;
  counts: boolean;
  standings: ResultRow[];
  series: Series;
  last_final: Series | null;
}

export type RevealedCell = [x: number, y: number, kind: string, colour: number | null];
