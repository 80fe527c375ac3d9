// A weight's change as the product of two thin factors (LoRA, Hu et al. 2021), which is quick to train and small to ship.
import { copyOf, type Tensor, type Tensors } from '../graph/graph';
import { linear } from '../graph/ops';
import type { Scope } from './scope';

/** The names of the factors [out, rank] and [rank, in] of a weight [out, in]. */
function factorsOf(weight: string): [up: string, down: string] {
  return [`up.${weight}`, `down.${weight}`];
}

export function isFactor(name: string): boolean {
  return /^(up|down)\./.test(name);
}

/** A scope in which the linear layers of the chosen weights add their factors' product, which starts at zero. */
export function withFactors(scope: Scope, rank: number, isChosen: (weight: string) => boolean): Scope {
  return {
    ...scope,
    linear(x, weight, bias) {
      const output = (scope.linear ?? linear)(x, weight, bias);
      if (!isChosen(weight.name)) return output;
      const [[up, down], [rows, columns]] = [factorsOf(weight.name), weight.shape.map(Number)];
      return linear(linear(x, scope.weight(down, [rank, columns])), scope.weight(up, [rows, rank], 'zeros'), output);
    },
  };
}

function plusProduct(weight: Tensor, up: Tensor, down: Tensor): Tensor {
  const { dims, data } = copyOf(weight);
  const [[rows, rank], columns] = [up.dims, down.dims[1]];
  for (let row = 0; row < rows; row++) {
    for (let r = 0; r < rank; r++) {
      const [factor, to, from] = [up.data[row * rank + r], row * columns, r * columns];
      for (let i = 0; i < columns; i++) data[to + i] += factor * down.data[from + i];
    }
  }
  return { dims, data };
}

/** Each weight plus the product of its factors, if it has them. The factors are left out. */
export function withoutFactors(tensors: Tensors): Tensors {
  return Object.fromEntries(
    Object.entries(tensors)
      .filter(([name]) => !isFactor(name))
      .map(([name, weight]) => {
        const [up, down] = factorsOf(name);
        return [name, up in tensors ? plusProduct(weight, tensors[up], tensors[down]) : weight];
      }),
  );
}
