// The only file that imports the tokenizer library. It is built from JSON, so it never goes to the network.
import { BertTokenizer } from '@xenova/transformers/src/tokenizers.js';
import { LRUCache } from 'lru-cache';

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

type Json = Readonly<Record<string, unknown>>;

const CACHED_WORDS = 50_000;
const SPECIAL_TOKENS = ['[CLS]', '[SEP]', '[MASK]', '[UNK]'];

export function createTokenizer({ tokenizer, config }: TokenizerFiles): Tokenizer {
  const bert = new BertTokenizer(tokenizer, config);
  const [cls, sep, mask, unknown] = bert.model.convert_tokens_to_ids(SPECIAL_TOKENS);
  const cache = new LRUCache<string, number[]>({
    max: CACHED_WORDS,
    memoMethod(word) {
      const pieces = bert.encode(word, null, { add_special_tokens: false });
      return pieces.length > 0 ? pieces : [unknown];
    },
  });
  return { cls, sep, mask, encodeWord: (word) => cache.memo(word) };
}

function configured(normalizer: Json, config: Json): object {
  return {
    ...normalizer,
    handle_chinese_chars: config.tokenize_chinese_chars ?? normalizer.handle_chinese_chars,
    strip_accents: config.strip_accents ?? normalizer.strip_accents,
    lowercase: config.do_lower_case ?? normalizer.lowercase,
  };
}

/** A checkpoint's tokenizer.json as Hugging Face reads it. `config` is its tokenizer_config.json, which takes precedence. */
export function tokenizerOfCheckpoint(tokenizer: Json, config: Json): object {
  const { model, normalizer } = tokenizer as Partial<Record<string, Json | null>>;
  // Newer files save a merge as two strings, and the library reads it as one.
  const merges = (model?.merges as unknown[] | undefined)?.map((merge) => [merge].flat().join(' '));
  return {
    ...tokenizer,
    normalizer: normalizer?.type === 'BertNormalizer' ? configured(normalizer, config) : normalizer,
    // Older files, BERT's own among them, name no type, and the library would then split no word into pieces.
    model: { type: 'WordPiece', ...model, ...(merges && { merges }) },
  };
}

/** tokenizer.json for an older checkpoint that has only vocab.txt. `config` is its tokenizer_config.json. */
export function tokenizerFromVocabulary(words: readonly string[], config: Json): object {
  const absent = SPECIAL_TOKENS.find((token) => !words.includes(token));
  if (absent) throw new Error(`it is not a BERT vocabulary, since it lacks ${absent}`);
  // Cased checkpoints such as BioBERT often do not say so, and lower-casing would never reach their capitalised words.
  const isCased = words.some((word) => /^[A-Z][a-z]*$/.test(word));
  return {
    added_tokens: [],
    normalizer: configured(
      {
        type: 'BertNormalizer',
        clean_text: true,
        handle_chinese_chars: true,
        strip_accents: null,
        lowercase: !isCased,
      },
      config,
    ),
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
