// Validates the entity and link keys that come from a file or a message.
import * as z from 'zod';

export const entityKeySchema = z.string().brand<'EntityKey'>();
export const itemKeySchema = z.union([entityKeySchema, z.string().brand<'LinkKey'>()]);
export const linkRefSchema = z.object({
  kind: z.string(),
  source: entityKeySchema,
  type: z.string(),
  target: entityKeySchema,
});
