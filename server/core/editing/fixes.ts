// The quick fixes of each problem.
import {
  entityKey,
  idNumber,
  linkKey,
  reversed,
  VALUE,
  type Entity,
  type Link,
  type ResolvedLink,
} from '../annotation/annotations';
import type { Problem } from '../annotation/checks';
import { sayLink } from '../annotation/linkForms';
import { choicesOf, type Schema } from '../annotation/schema';
import type { Edit } from './edits';
import { nameOf } from './wording';

export interface Fix {
  readonly title: string;
  readonly edit: Edit;
}

/** The likeliest cure first. Of links that cannot all hold, that is to delete the newest. */
export function fixesFor(
  { code, entities, links, allowed = [] }: Problem,
  resolvedBy: ReadonlyMap<Link, ResolvedLink>,
  schema: Schema,
  text: string,
): Fix[] {
  const repair = (title: string, action: 'delete' | 'merge' | 'renumber', { id, origin }: Entity | Link): Fix => ({
    title,
    edit: { op: 'repair', action, id, origin },
  });
  const setTime = (entity: Entity, value: string, name: string = 'DocTimeRel'): Fix => ({
    title: `Set “${nameOf(entity, text)}” to ${value}`,
    edit: { op: 'setProperty', key: entityKey(entity), name, value },
  });
  const resolved = links
    .flatMap((link) => resolvedBy.get(link) ?? [])
    .sort((a, b) => idNumber(b.link.id) - idNumber(a.link.id));
  const deletions = resolved.map(({ link, source, target }) =>
    repair(`Delete ${sayLink(link, `“${nameOf(source, text)}”`, `“${nameOf(target, text)}”`)}`, 'delete', link),
  );
  switch (code) {
    case 'bad-span':
      return [repair(`Delete entity ${entities[0].id}`, 'delete', entities[0])];
    case 'dangling-link':
      return [repair(`Delete relation ${links[0].id}`, 'delete', links[0])];
    case 'same-id-number':
      return [repair('Give it a new id', 'renumber', entities[0] ?? links[0])];
    case 'duplicate-entity':
      return [repair('Merge the two, keeping their links', 'merge', entities[0])];
    case 'missing-doctimerel':
      return choicesOf(schema, 'EVENT', 'DocTimeRel').map((value) => setTime(entities[0], value));
    case 'doctimerel-date':
      return allowed.map((value) => setTime(entities[0], value));
    case 'outdated-value':
      return allowed.map((value) => setTime(entities[0], value, VALUE));
    case 'before-dates':
      return [
        ...resolved.map(({ ref }): Fix => ({
          title: 'Reverse the link',
          edit: { op: 'changeLink', key: linkKey(ref), to: reversed(ref) },
        })),
        ...deletions,
      ];
    case 'before-after':
      return [
        ...deletions,
        ...resolved.flatMap(({ source, target }) => [
          setTime(target, source.properties.DocTimeRel),
          setTime(source, target.properties.DocTimeRel),
        ]),
      ];
    default:
      return deletions;
  }
}
