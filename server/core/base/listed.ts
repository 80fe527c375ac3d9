/** "ann, bob and cy" */
export function listed(names: readonly string[]): string {
  return new Intl.ListFormat('en-GB').format(names);
}
