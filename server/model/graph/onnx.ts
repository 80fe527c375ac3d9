import proto from 'onnx-proto';
import type { Attributes, Constant, Graph, Node, Value } from './graph';
import { toHalves } from './halves';

const { onnx } = proto;
const { FLOAT, FLOAT16, INT8, UINT8, INT32, INT64 } = onnx.TensorProto.DataType;
const { AttributeType } = onnx.AttributeProto;

function valueInfo(name: string, { shape }: Value, elemType: number): object {
  const dim = shape.map((size) => (typeof size === 'number' ? { dimValue: size } : { dimParam: size }));
  return { name, type: { tensorType: { elemType, shape: { dim } } } };
}

function attributeList(attributes: Attributes): object[] {
  return Object.entries(attributes).map(([name, value]) => {
    if (typeof value === 'number') return { name, type: AttributeType.INT, i: value };
    return Array.isArray(value)
      ? { name, type: AttributeType.INTS, ints: value }
      : { name, type: AttributeType.FLOAT, f: value.float };
  });
}

function wholeType(data: Int32Array | Int8Array | Uint8Array): number {
  if (data instanceof Int32Array) return INT32;
  return data instanceof Int8Array ? INT8 : UINT8;
}

function initializerOf(name: string, value: Constant, half: boolean): object {
  if (!('data' in value)) return { name, dataType: INT64, dims: [value.length], int64Data: [...value] };
  const [dataType, data] =
    value.data instanceof Float32Array
      ? half
        ? [FLOAT16, toHalves(value.data)]
        : [FLOAT, value.data]
      : [wholeType(value.data), value.data];
  return {
    name,
    dataType,
    dims: [...value.dims],
    rawData: new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
  };
}

/**
 * The part of the graph that the outputs need, as an ONNX model. With `half`, all between inputs and outputs is fp16,
 * and with `throughout` those are too.
 */
export function toOnnx(
  graph: Graph,
  outputs: Readonly<Record<string, Value>>,
  half: boolean | 'throughout' = false,
): Uint8Array {
  const [casts, outer] = [half === true, half === 'throughout' ? FLOAT16 : FLOAT];
  const floatInputs = [...graph.inputs.keys()].filter((name) => !graph.indexInputs.has(name));
  const cast = (from: string, name: string, to: number): Node => ({
    op: 'Cast',
    inputs: [from],
    outputs: [name],
    attributes: { to },
  });
  // A value is renamed to its output's name where it can be, since an Identity would copy it.
  const names = new Map(
    casts
      ? floatInputs.map((name) => [name, `${name} fp16`])
      : Object.entries(outputs)
          .filter(([, value]) => !graph.inputs.has(value.name) && !graph.constants.has(value.name))
          .map(([name, value]) => [value.name, name]),
  );
  const renamed = (name: string): string => names.get(name) ?? name;
  const entering = casts ? floatInputs.map((name) => cast(name, renamed(name), FLOAT16)) : [];
  const body = graph.nodes.map((node) => ({
    ...node,
    inputs: node.inputs.map(renamed),
    outputs: node.outputs.map(renamed),
  }));
  const leaving = Object.entries(outputs)
    .filter(([name, value]) => renamed(value.name) !== name)
    .map(([name, value]) => cast(renamed(value.name), name, outer));
  const needed = new Set(Object.keys(outputs));
  const nodes = [...entering, ...body, ...leaving]
    .reverse()
    .filter((node) => {
      if (!node.outputs.some((name) => needed.has(name))) return false;
      for (const name of node.inputs) needed.add(name);
      return true;
    })
    .reverse();

  const initializer = [...graph.constants]
    .filter(([name]) => needed.has(name))
    .map(([name, value]) => initializerOf(name, value, Boolean(half)));
  return onnx.ModelProto.encode({
    irVersion: 9,
    opsetImport: [
      { domain: '', version: 20 },
      { domain: 'com.microsoft', version: 1 },
    ],
    graph: {
      name: 'chronolens',
      node: nodes.map(({ op, inputs, outputs: output, attributes }) => ({
        domain: op.split('.').slice(0, -1).join('.'),
        opType: op.split('.').at(-1),
        input: [...inputs],
        output: [...output],
        attribute: attributeList(attributes),
      })),
      initializer,
      input: [...graph.inputs]
        .filter(([name]) => needed.has(name))
        .map(([name, value]) => valueInfo(name, value, graph.indexInputs.has(name) ? INT32 : outer)),
      output: Object.entries(outputs).map(([name, value]) => valueInfo(name, value, outer)),
    },
  }).finish();
}
