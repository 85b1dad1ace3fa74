// The WebSocket's messages, as messages.go writes them. Only the type checker reads this.
type Position = [number, number];
interface Zone { name: string; kind: "no_fly" | "keep_in" | "area"; polygons: Position[][][] }
interface Site {
  name: string; ceiling_m: number; zones: Zone[]; places: { name: string; at: Position }[];
  tiles: { min_zoom: number; max_zoom: number; attribution: string } | null;
}
interface Finding { code: string; vehicle?: string; subject?: string }
interface Path { vehicle: string; points: Position[] }
interface Proposal { proposal: string; text: string; remaining_s: number; paths: Path[]; warnings: Finding[]; zone?: Zone }
interface Vehicle {
  id: string; name: string; kind: string; watch: boolean; fresh: boolean; route: Position[];
  at?: Position; height_m?: number; heading_deg?: number | null; battery_pct?: number | null; state?: string; state_text?: string; age_s?: number;
}
interface Health { parts: { name: string; state: string; of?: string[] }[]; level: number; talking: boolean }
interface State { clock_ms: number; health: Health; waiting: Proposal | null; alarms: string[]; vehicles: Vehicle[] }
interface Line {
  type: "turn" | "news" | "report" | "alarm"; time: string; text: string;
  heard?: string; understood?: string; spoken?: boolean; ms?: number; kind?: string; alarm?: { cleared?: boolean }; refusals?: Finding[]; paths?: Path[];
}
interface Row { time: string; category: string; vehicle: string; what: string; where: string; amount: number; result: string; consent: string; said: string; struck: boolean; trouble: boolean }
interface Listing { rows: Row[]; earlier: number; total: number }
type Message =
  | Line | ({ type: "site" } & Site) | ({ type: "state" } & State) | ({ type: "require_confirmation" } & Proposal)
  | { type: "history"; lines: Line[]; trails: Record<string, Position[]> }
  | { type: "command_sent" } | { type: "navigate"; view: string } | { type: "error"; request: string; text: string };
