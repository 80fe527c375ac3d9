import proto from 'onnx-proto';
import type { Attributes, Graph, Node, Value } from './graph';

const { onnx } = proto;
const { FLOAT, INT64 } = onnx.TensorProto.DataType;
const { AttributeType } = onnx.AttributeProto;

function valueInfo(name: string, { shape }: Value): object {
  const dim = shape.map((size) => (typeof size === 'number' ? { dimValue: size } : { dimParam: size }));
  return { name, type: { tensorType: { elemType: FLOAT, shape: { dim } } } };
}

function attributeList(attributes: Attributes): object[] {
  return Object.entries(attributes).map(([name, value]) => {
    if (typeof value === 'number') return { name, type: AttributeType.INT, i: value };
    return Array.isArray(value)
      ? { name, type: AttributeType.INTS, ints: value }
      : { name, type: AttributeType.FLOAT, f: value.float };
  });
}

/** The part of the graph that the outputs need, as an ONNX model. */
export function toOnnx(graph: Graph, outputs: Readonly<Record<string, Value>>): Uint8Array {
  const naming = Object.entries(outputs).map(([name, value]): Node => ({
    op: 'Identity',
    inputs: [value.name],
    outputs: [name],
    attributes: {},
  }));
  const needed = new Set(Object.keys(outputs));
  const nodes = [...graph.nodes, ...naming]
    .reverse()
    .filter((node) => {
      if (!node.outputs.some((name) => needed.has(name))) return false;
      for (const name of node.inputs) needed.add(name);
      return true;
    })
    .reverse();

  const initializer = [...graph.constants]
    .filter(([name]) => needed.has(name))
    .map(([name, value]) =>
      'data' in value
        ? {
            name,
            dataType: FLOAT,
            dims: [...value.dims],
            rawData: new Uint8Array(value.data.buffer, value.data.byteOffset, value.data.byteLength),
          }
        : { name, dataType: INT64, dims: [value.length], int64Data: [...value] },
    );
  return onnx.ModelProto.encode({
    irVersion: 9,
    opsetImport: [{ domain: '', version: 20 }],
    graph: {
      name: 'chronolens',
      node: nodes.map(({ op, inputs, outputs: output, attributes }) => ({
        opType: op,
        input: [...inputs],
        output: [...output],
        attribute: attributeList(attributes),
      })),
      initializer,
      input: [...graph.inputs].filter(([name]) => needed.has(name)).map(([name, value]) => valueInfo(name, value)),
      output: Object.entries(outputs).map(([name, value]) => valueInfo(name, value)),
    },
  }).finish();
}
