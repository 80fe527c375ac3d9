import { readFileSync } from 'node:fs';

/** A file that PyTorch saved; see make.py beside it. */
export const saved = (name) => readFileSync(new URL(`../model/checkpoints/${name}`, import.meta.url));

/** The files of a cased BERT that has what BioBERT has, and no more. */
export const likeBioBert = (layout = 'legacy') => ({
  'config.json': saved('config.json'),
  'vocab.txt': saved('vocab.txt'),
  'pytorch_model.bin': saved(`bert.${layout}.bin`),
});

export const SIGN_IN_PAGE = '\n<!DOCTYPE html>\n<html><title>Sign in</title></html>';
