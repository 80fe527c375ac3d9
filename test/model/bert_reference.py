"""Writes bert-reference.json from Hugging Face's BertModel. Needs torch and transformers."""
import json
import pathlib

import torch
from transformers import AutoTokenizer, BertModel

NAME = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = ["On 3/4/2014, a Colonoscopy showed naïve adenocarcinoma.", "No fever."]

batch = AutoTokenizer.from_pretrained(NAME)(TEXTS, padding=True, return_tensors="pt")
with torch.no_grad():
    hidden = BertModel.from_pretrained(NAME).eval()(**batch).last_hidden_state
cases = [
    {"text": text, "ids": ids[mask].tolist(), "hidden": [round(x, 6) for x in states[mask].flatten().tolist()]}
    for text, ids, mask, states in zip(TEXTS, batch["input_ids"], batch["attention_mask"].bool(), hidden)
]
pathlib.Path(__file__).with_name("bert-reference.json").write_text(json.dumps({"model": NAME, "cases": cases}, separators=(",", ":")) + "\n")
