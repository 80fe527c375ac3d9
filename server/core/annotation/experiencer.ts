// Whose event it is. THYME has no such property, so files from elsewhere do not say.
import type { PropertySchema, Schema } from './schema';

export const EXPERIENCER = 'Experiencer';
export const PATIENT = 'PATIENT';
const OTHERS = ['FAMILY', 'OTHER'];

const ADDED: PropertySchema = {
  name: EXPERIENCER,
  input: 'choice',
  choices: [PATIENT, ...OTHERS],
  initial: PATIENT,
  isAdded: true,
};

/** A schema that has its own keeps that. */
export function withExperiencer(schema: Schema): Schema {
  const entities = schema.entities.map((entity) =>
    entity.type !== 'EVENT' || entity.properties.some(({ name }) => name === EXPERIENCER)
      ? entity
      : { ...entity, properties: [...entity.properties, ADDED] },
  );
  return { ...schema, entities };
}

/** Which of an Experiencer's choices means the patient. A project may have its own word, such as SELF, and lists that first. */
export function patientAmong(choices: readonly string[]): string {
  return choices.find((choice) => choice.toUpperCase() === PATIENT) ?? choices.at(0) ?? PATIENT;
}

export function isSomeoneElse(experiencer: string | undefined): boolean {
  return OTHERS.includes(experiencer ?? '');
}
