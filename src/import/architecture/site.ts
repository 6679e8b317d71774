/** Turns nodes into tensors: finds what each reads, names its parameters, and ties those that are shared. */
import { limits } from "../../../checker/kernel/index.js";
import { grouped, quoted } from "../../base/wording.js";
import type { Draft } from "../../model/draft.js";
import type { Stored } from "../../model/ledger.js";
import type { Feeds } from "../../model/request.js";
import type { Builder } from "../../program/builder.js";
import type { ElementType } from "../../program/element-type.js";
import { type Shape, ShapeError, sameShape, showShape } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import type { Body, Call, GateInputs, GraphNode, Storage } from "./gate.js";
import { dotted } from "./names.js";
import type { Place } from "./place.js";
import { NameScope } from "./scope.js";

const MOST_APPLICATIONS = 100_000;
const MOST_DEPTH = 24;
const MOST_DEGREE = 1n << BigInt(limits.degreeBits);

/** What all the sites of one file have in common. */
interface Network {
  draft: Draft;
  feeds?: Feeds;
  parameters: Map<string, Stored>;
  applications: number;
  /** How often a parameter has been used again. */
  reuses: number;
}

interface Setting extends Storage {
  network: Network;
  place: Place;
  scope: NameScope;
  /** The node's full name. */
  label: string;
  /** What its parameters' names start with: its own name, or that of the node whose parameters it shares. */
  owner: string;
  /** Whether a parameter that exists already may be used again. */
  sharing: boolean;
  isLoss?: boolean;
  /** The calls that it stands in, outermost first. */
  calls: readonly Call[];
}

/** Where a gate is being applied. */
export class Site {
  private constructor(private readonly setting: Setting) {}

  static root(draft: Draft, place: Place, storage: Storage, feeds?: Feeds): Site {
    const network = { draft, feeds, parameters: new Map(), applications: 0, reuses: 0 };
    return new Site({
      ...storage,
      network,
      place,
      scope: new NameScope(),
      label: "",
      owner: "",
      sharing: false,
      calls: [],
    });
  }

  get builder(): Builder {
    return this.setting.network.draft.builder;
  }
  get label(): string {
    return this.setting.label;
  }
  get scope(): NameScope {
    return this.setting.scope;
  }
  get place(): Place {
    return this.setting.place;
  }
  /** Of its parameters. */
  get type(): ElementType {
    return this.setting.type ?? "float32";
  }
  /** The innermost gate's name, as the file spells it. */
  get spelled(): string {
    return this.setting.calls.at(-1)!.spelled;
  }

  /** `complaint` goes on from the node, as in "needs …". */
  fail(complaint: string): never {
    return this.place.fail(`(${quoted(this.label)}) ${complaint}`);
  }

  /** A parameter of this node. */
  weight(part: string, shape: Shape, own: Storage = {}): Tensor {
    const { network, sharing, isLoss } = this.setting;
    if (isLoss) this.fail("has a parameter, and a loss may have none.");
    const name = this.parameterName(part);
    const earlier = network.parameters.get(name);
    if (earlier) {
      if (!sharing) this.fail(`makes a second parameter named ${quoted(name)}. Rename one of the nodes.`);
      if (!sameShape(earlier.shape, shape)) {
        this.fail(`shares ${quoted(name)} of shape ${showShape(earlier.shape)}, but needs ${showShape(shape)}.`);
      }
      network.reuses++;
    }
    const { type = this.type, range = this.setting.range } = own;
    const stored = earlier ?? { name, aliases: [this.label], type, shape, range };
    network.parameters.set(name, stored);
    return network.draft.weight(stored, "the architecture calls for it");
  }

  /** The name by which the inputs file of a run gives a parameter. */
  parameterName(part: string): string {
    return part ? dotted(this.setting.owner, part) : this.setting.owner;
  }

  get feeds(): Feeds | undefined {
    return this.setting.network.feeds;
  }

  /** A part of this node, with parameters of its own. */
  part(name: string | number): Site {
    return this.with({ label: dotted(this.label, name), owner: dotted(this.setting.owner, name) });
  }

  /** A call in an expression. It has parameters of its own, but is reported as the node. */
  call(index: number): Site {
    return this.with({ owner: dotted(this.setting.owner, index) });
  }

  /** Where a loss is applied. It may hold no parameter. */
  loss(name: string): Site {
    return this.part("loss").part(name).with({ isLoss: true });
  }

  /** One of several rounds that all have the same parameters. */
  round(index: number): Site {
    return this.with({ label: dotted(this.label, index), sharing: this.setting.sharing || index > 0 });
  }

  /** With these names in sight, beside those of `outer`. */
  seeing(names: Iterable<readonly [string, Tensor]>, outer?: NameScope): Site {
    const scope = new NameScope(outer);
    for (const [name, tensor] of names) scope.define(name, { tensor }, this.place);
    return this.with({ scope });
  }

  /** Applies nodes that stand inside this one, in a scope of their own. The first reads `first` by default. */
  block(body: Body, first?: Tensor): Tensor {
    return this.seeing([], this.scope).run(body, first);
  }

  run(body: Body, first?: Tensor): Tensor {
    this.scope.expect(body.map((node) => node.name));
    return body.reduce<Tensor | undefined>((previous, node) => this.node(node, previous), first)!;
  }

  apply(call: Call, inputs: readonly Tensor[]): Tensor {
    const { gate, title, place, values } = call;
    const site = this.with({ place, calls: [...this.setting.calls, call] });
    if (site.setting.calls.length > MOST_DEPTH) place.fail(`stands inside more than ${MOST_DEPTH} gates.`, "limit");
    site.spend(1);
    const build = (): Tensor => site.withinDegree(gate.build(site, inputs as GateInputs, values));
    try {
      return gate.inline ? this.builder.labelled(this.label, build) : this.builder.compose(title, this.label, build);
    } catch (error) {
      if (!(error instanceof ShapeError)) throw error;
      const shapes = inputs.map((input) => showShape(input.shape)).join(", ");
      return site.fail(`doesn't fit${shapes && ` its input ${shapes}`}: ${error.message}.`);
    }
  }

  /** Counts gates against the file's limit. A gate that unrolls calls this first, so that it fails before the work. */
  spend(gates: number): void {
    this.demandRoom(gates);
    this.setting.network.applications += gates;
  }

  /** Makes `count` like parts in turn, and fails after the first if the rest can't fit. */
  each(count: number, make: (index: number) => void): void {
    const { network } = this.setting;
    const before = network.applications;
    make(0);
    this.demandRoom((count - 1) * (network.applications - before));
    for (let index = 1; index < count; index++) make(index);
  }

  private demandRoom(gates: number): void {
    if (this.setting.network.applications + gates <= MOST_APPLICATIONS) return;
    this.place.fail(`unrolls the network to over ${grouped(MOST_APPLICATIONS)} gates. Use smaller sizes.`, "limit");
  }

  private withinDegree(result: Tensor): Tensor {
    if ((result.facts.degree ?? 0n) <= MOST_DEGREE) return result;
    return this.place.fail(
      `has a degree in the parameters above 2^${limits.degreeBits}, the checker's limit.`,
      "limit",
    );
  }

  private node(node: GraphNode, previous?: Tensor): Tensor {
    const { place, name, share, type = this.setting.type, range = this.setting.range } = node;
    const { network } = this.setting;
    const own = this.part(name).with({ type, range });
    const site = share === undefined ? own : own.with({ owner: this.scope.ownerOf(share, place), sharing: true });
    const reuses = network.reuses;
    const tensor = site.apply(node, this.inputsOf(node, previous));
    if (share !== undefined && network.reuses === reuses) {
      place.at("share").fail(`names ${quoted(share)}, which has none of this node's parameters.`);
    }
    this.scope.define(name, { tensor, owner: site.setting.owner }, place.at("name"));
    return tensor;
  }

  private inputsOf({ inputs, gate, place }: GraphNode, previous?: Tensor): Tensor[] {
    if (inputs) return inputs.map((name, index) => this.scope.read(name, place.at("inputs").at(index)));
    if (gate.arity[1] === 0) return [];
    return [
      previous ?? place.at("inputs").fail("is missing. A first node must name its inputs unless there is just one."),
    ];
  }

  private with(changes: Partial<Setting>): Site {
    return new Site({ ...this.setting, ...changes });
  }
}
