"""Writes the files of this folder. Needs torch and transformers."""
import collections
import json
import os
import pathlib

import torch
from safetensors.torch import save_file
from transformers import BertConfig, BertForMaskedLM, BertTokenizer

os.chdir(pathlib.Path(__file__).parent)
torch.manual_seed(0)


def save_in_both_layouts(state, name):
    torch.save(state, f"{name}.zip.bin")
    torch.save(state, f"{name}.legacy.bin", _use_new_zipfile_serialization=False)


# A cased BERT laid out as BioBERT is, and the same weights as safetensors.
WORDS = "[PAD] [UNK] [CLS] [SEP] [MASK] . a A ##s ##S as May may Sjögren sjogren scan".split()
TEXT = "May may AS as As Sjögren scans Scan ."
config = BertConfig(
    vocab_size=len(WORDS),
    hidden_size=8,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=16,
    max_position_embeddings=128,
)
model = BertForMaskedLM(config)
for parameter in model.parameters():
    torch.nn.init.normal_(parameter, std=0.3)
state = model.state_dict()
for name in [name for name in state if "LayerNorm" in name]:
    state[name.replace(".weight", ".gamma").replace(".bias", ".beta")] = state.pop(name)
# Weights that were converted from TensorFlow are transposed views.
for name in [name for name in state if name.endswith("dense.weight")]:
    state[name] = state[name].t().contiguous().t()
state["bert.embeddings.position_ids"] = torch.arange(128).expand((1, -1))
save_in_both_layouts(state, "bert")
save_file({name: tensor.contiguous() for name, tensor in model.bert.state_dict().items()}, "bert.safetensors")
pathlib.Path("config.json").write_text(json.dumps({k: v for k, v in config.to_diff_dict().items() if type(v) is int}) + "\n")
pathlib.Path("vocab.txt").write_text("\n".join(WORDS) + "\n", encoding="utf-8")


def ids(**settings):
    tokenizer = BertTokenizer(vocab={word: id for id, word in enumerate(WORDS)}, **settings)
    return {"settings": settings, "ids": tokenizer.encode(TEXT, add_special_tokens=False)}


# Every way in which a tensor can lie in its storage.
shared = torch.randn(24)
views = collections.OrderedDict(
    whole=shared,
    tied=shared,
    offset=shared[5:11].view(2, 3),
    stepped=shared.view(4, 6)[1::2, 1::2],
    permuted=shared.view(2, 3, 4).permute(2, 0, 1),
    scalar=shared[7],
    empty=torch.empty(0, 3),
    half=torch.randn(3, 2).half().t()[1:],
    bfloat=torch.randn(5).bfloat16()[1:],
    double=torch.randn(3).double(),
    parameter=torch.nn.Parameter(torch.randn(2)),
    integers=torch.arange(3).expand(2, 3),
    flags=torch.tensor([True, False, True]),
)
save_in_both_layouts(views, "views")
torch.save(dict(views), "views.protocol4.bin", pickle_protocol=4)

expected = {
    "text": TEXT,
    "tokenized": [
        ids(do_lower_case=False),
        ids(do_lower_case=True),
        ids(do_lower_case=True, strip_accents=False),
    ],
    "views": {
        name: {"dims": list(tensor.shape), "data": tensor.float().flatten().tolist()}
        for name, tensor in views.items()
        if tensor.is_floating_point()
    },
}
pathlib.Path("expected.json").write_text(json.dumps(expected) + "\n")


class Call:
    """PyTorch's own unrestricted loader would call the function, which is harmless."""

    def __reduce__(self):
        return print, ("called",)


save_in_both_layouts({"weight": torch.zeros(1), "extra": Call()}, "call")
torch.save(torch.nn.Linear(1, 1), "module.bin")
torch.save({"epoch": 3, "loss": 0.5, "model": {"weight": torch.zeros(1)}}, "trainer.bin")
torch.save([torch.zeros(1)], "list.bin")
torch.save({"weight": torch.zeros(1).expand(10**6, 10**6)}, "expanded.bin")
