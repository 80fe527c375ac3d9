declare module '@xenova/transformers/src/tokenizers.js' {
  export class BertTokenizer {
    constructor(tokenizer: object, config: object);
    model: { convert_tokens_to_ids(tokens: string[]): number[] };
    encode(text: string, pair: null, options: { add_special_tokens: boolean }): number[];
  }
}
