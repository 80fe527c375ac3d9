// A tensor graph that records how to differentiate itself, and is written out as ONNX.

/** A size, or the name of one that is only known when the graph runs. */
export type Dim = number | string;

export interface Value {
  readonly graph: Graph;
  readonly name: string;
  readonly shape: readonly Dim[];
}

export interface Tensor<Data = Float32Array> {
  readonly dims: readonly number[];
  readonly data: Data;
}

export type Tensors = Record<string, Tensor>;
/** What a run is given. Whole numbers are indices. */
export type Feeds = Record<string, Tensor<Float32Array | Int32Array>>;
export type Constant = Tensor<Float32Array | Int32Array | Int8Array | Uint8Array> | readonly number[];
export type Attributes = Record<string, number | number[] | { float: number }>;

export interface Node {
  /** With its domain in front, unless it is a standard operator. */
  readonly op: string;
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
  readonly attributes: Attributes;
}

/** For each input of an operation, its gradient given that of the output. */
export type Backward = readonly (readonly [input: Value, gradient: (output: Value) => Value])[];

export function sizeOf(dims: readonly number[]): number {
  return dims.reduce((size, dim) => size * dim, 1);
}

export function zeros(...dims: number[]): Tensor {
  return { dims, data: new Float32Array(sizeOf(dims)) };
}

export function copyOf({ dims, data }: Tensor): Tensor {
  return { dims, data: data.slice() };
}

export class Graph {
  readonly nodes: Node[] = [];
  readonly inputs = new Map<string, Value>();
  readonly constants = new Map<string, Constant>();
  /** The inputs that hold whole numbers. */
  readonly indexInputs = new Set<string>();
  /** By name, what would be an input but is built from others. */
  readonly builders = new Map<string, (shape: readonly Dim[]) => Value>();
  readonly tape: { output: Value; backward: Backward }[] = [];
  /** In the place of an operator's optional input. */
  readonly absent: Value = { graph: this, name: '', shape: [] };
  private readonly shapes = new Map<string, Value>();
  private readonly built = new Map<string, Value>();

  input(name: string, shape: readonly Dim[]): Value {
    const built = this.built.get(name) ?? this.builders.get(name)?.(shape);
    if (built) {
      this.built.set(name, built);
      return built;
    }
    const value = this.inputs.get(name) ?? { graph: this, name, shape };
    this.inputs.set(name, value);
    return value;
  }

  indices(name: string, shape: readonly Dim[]): Value {
    this.indexInputs.add(name);
    return this.input(name, shape);
  }

  constant(name: string, tensor: Exclude<Constant, readonly number[]>): Value {
    this.constants.set(name, tensor);
    return { graph: this, name, shape: tensor.dims };
  }

  scalar(number: number): Value {
    return this.constant(`scalar ${number}`, { dims: [], data: Float32Array.of(number) });
  }

  integers(values: readonly number[]): Value {
    const name = `integers ${values.join()}`;
    this.constants.set(name, values);
    return { graph: this, name, shape: [values.length] };
  }

  /** An operation with no gradient of its own. */
  op(op: string, inputs: readonly Value[], shape: readonly Dim[], attributes: Attributes = {}): Value {
    const name = `${op} ${this.nodes.length}`;
    this.nodes.push({ op, inputs: inputs.map((input) => input.name), outputs: [name], attributes });
    return { graph: this, name, shape };
  }

  /** An operation with no gradient, and an output for each shape. */
  several(op: string, inputs: readonly Value[], shapes: readonly Dim[][], attributes: Attributes = {}): Value[] {
    const outputs = shapes.map((_, i) => `${op} ${this.nodes.length} ${i}`);
    this.nodes.push({ op, inputs: inputs.map((input) => input.name), outputs, attributes });
    return outputs.map((name, i) => ({ graph: this, name, shape: shapes[i] }));
  }

  /** Equal parts along an axis, with no gradient. */
  split(x: Value, axis: number, parts: number): Value[] {
    const shape = x.shape.map((dim, i) => (i === axis ? Number(dim) / parts : dim));
    return this.several('Split', [x], Array<Dim[]>(parts).fill(shape), { axis, num_outputs: parts });
  }

  record(output: Value, backward: Backward): Value {
    this.tape.push({ output, backward });
    return output;
  }

  /** A shape as a run-time value. A named size is read off an input that has it; one other may be left to infer. */
  shapeValue(shape: readonly Dim[]): Value {
    const known = this.shapes.get(shape.join());
    if (known) return known;
    const parts = shape.map((dim) => {
      if (typeof dim === 'number') return this.integers([dim]);
      const input = [...this.inputs.values()].find((candidate) => candidate.shape.includes(dim));
      if (!input) return this.integers([-1]);
      const axis = input.shape.indexOf(dim);
      return this.op('Shape', [input], [1], { start: axis, end: axis + 1 });
    });
    const value = this.op('Concat', parts, [shape.length], { axis: 0 });
    this.shapes.set(shape.join(), value);
    return value;
  }
}
