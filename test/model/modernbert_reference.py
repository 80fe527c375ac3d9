"""Writes modernbert/: a tiny random checkpoint as Hugging Face saves it, with its tokens and outputs for some texts."""
import json
from pathlib import Path

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import ModernBertConfig, ModernBertForMaskedLM, PreTrainedTokenizerFast

TEXTS = [
    "She had a scan on 3/15/21, which showed no mass.\n\nPlan: repeat it in June\nCafé au lait spots",
    "No fever.",
]
SPECIAL = dict(unk_token="[UNK]", cls_token="[CLS]", sep_token="[SEP]", pad_token="[PAD]", mask_token="[MASK]")
folder = Path(__file__).parent / "modernbert"

pieces = ByteLevelBPETokenizer()
pieces.train_from_iterator(TEXTS, vocab_size=290, min_frequency=1, special_tokens=list(SPECIAL.values()))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer, **SPECIAL)
tokenizer.save_pretrained(folder)

torch.manual_seed(1)
config = ModernBertConfig(
    vocab_size=290, hidden_size=16, intermediate_size=24, num_hidden_layers=4, num_attention_heads=2, local_attention=8,
    global_rope_theta=500.0, local_rope_theta=20.0, cls_token_id=1, bos_token_id=1, sep_token_id=2, eos_token_id=2,
    pad_token_id=3,
)
model = ModernBertForMaskedLM(config).eval()
for weight in model.parameters():
    weight.data += 0.3 * torch.randn_like(weight)
model.save_pretrained(folder)

cases = []
for text in TEXTS:
    ids = [1, *tokenizer(text, add_special_tokens=False).input_ids, 2]
    hidden = model.model(torch.tensor([ids])).last_hidden_state
    cases.append({"text": text, "ids": ids, "hidden": [round(value, 5) for value in hidden.flatten().tolist()]})
(folder / "expected.json").write_text(json.dumps({"cases": cases}) + "\n")
