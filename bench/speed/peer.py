"""The benchmark's peer: Hugging Face's BertModel in PyTorch fp32, with a Chronolens model's encoder weights.

Usage: peer.py <model folder> <cpu|cuda> <threads>. Each input line is {"train": bool, "batches": [[token ids]]}, with -1
for padding, and is answered with a line once the work is done.
"""
import json
import sys

import torch
from safetensors.torch import load_file
from transformers import BertConfig, BertModel

folder, device, threads = sys.argv[1:]
torch.set_num_threads(int(threads))
with open(f"{folder}/config.json") as file:
    config = BertConfig(**json.load(file)["encoder"])
bert = BertModel(config, add_pooling_layer=False)
assert not bert.load_state_dict(load_file(f"{folder}/model.safetensors"), strict=False).missing_keys
head = torch.nn.Linear(config.hidden_size, 7)
both = torch.nn.ModuleList([bert, head]).to(device)
optimiser = torch.optim.AdamW(both.parameters(), lr=1e-5, fused=True)

for line in sys.stdin:
    request = json.loads(line)
    both.train(request["train"])
    for batch in request["batches"]:
        ids = torch.tensor(batch, device=device)
        with torch.inference_mode(not request["train"]):
            logits = head(bert(input_ids=ids.clamp(min=0), attention_mask=ids >= 0).last_hidden_state)
        if request["train"]:
            loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), ids.flatten() % 7)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(both.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            loss.item()
        else:
            logits.softmax(-1).cpu()
    print("done", flush=True)
