// The settings that the header changes. They reach a drawing only by way of the extension and the server.
import { useState } from 'preact/hooks';
import type { Drawing } from '../../../server/protocol';
import type { Choice } from '../messages';
import { request } from './extension';

/** Shows a choice at once, since a drawing from before it would put the control back under the pointer. */
export function useChoice<Name extends keyof Choice>(
  drawing: Drawing,
  name: Name,
): [shown: Choice[Name], choose: (value: Choice[Name]) => void] {
  const [chosen, setChosen] = useState<{ value: Choice[Name]; untilSerial: number }>();
  const choose = (value: Choice[Name]): void => {
    const asked = { value, untilSerial: Infinity };
    setChosen(asked);
    void request('configure', { name, value })
      .catch(() => 0)
      .then((untilSerial) => setChosen((latest) => (latest === asked ? { value, untilSerial } : latest)));
  };
  return [chosen && drawing.serial < chosen.untilSerial ? chosen.value : drawing[name], choose];
}
