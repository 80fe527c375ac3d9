// The only file that imports the tokenizer library. It is built from JSON, so it never goes to the network.
import { BertTokenizer } from '@xenova/transformers/src/tokenizers.js';

export interface TokenizerFiles {
  /** The contents of tokenizer.json and tokenizer_config.json. */
  readonly tokenizer: object;
  readonly config: object;
}

export interface Tokenizer {
  readonly cls: number;
  readonly sep: number;
  readonly mask: number;
  /** At least one word piece. */
  encodeWord(word: string): readonly number[];
}

const CACHED_WORDS = 50_000;

export function createTokenizer({ tokenizer, config }: TokenizerFiles): Tokenizer {
  const bert = new BertTokenizer(tokenizer, config);
  const [cls, sep, mask, unknown] = bert.model.convert_tokens_to_ids(['[CLS]', '[SEP]', '[MASK]', '[UNK]']);
  const cache = new Map<string, number[]>();
  const encodeWord = (word: string): number[] => {
    let pieces = cache.get(word);
    if (pieces) return pieces;
    pieces = bert.encode(word, null, { add_special_tokens: false });
    if (pieces.length === 0) pieces = [unknown];
    if (cache.size >= CACHED_WORDS) cache.clear();
    cache.set(word, pieces);
    return pieces;
  };
  return { cls, sep, mask, encodeWord };
}

/** tokenizer.json for an older checkpoint that has only vocab.txt. */
export function tokenizerFromVocabulary(words: readonly string[], lowercase: boolean): object {
  return {
    added_tokens: [],
    normalizer: {
      type: 'BertNormalizer',
      clean_text: true,
      handle_chinese_chars: true,
      strip_accents: null,
      lowercase,
    },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: null,
    decoder: null,
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      vocab: Object.fromEntries(words.map((word, id) => [word, id])),
    },
  };
}
