"""The bi-LSTM baseline of Lin et al. 2019, in PyTorch: one run for each tagged pair, and no pre-training.

Standard input is {"seed", "threads", "classes", "epochs": [[instance]], "dev": [instance], "score": [words]}, where an instance is
[words, class] and class 0 is NONE. Standard output is the probabilities of "score", from the epoch that did best on "dev".
"""
import copy
import json
import sys

import torch
from torch import nn

EMBEDDING, HIDDEN, BATCH, DROPOUT = 128, 128, 64, 0.3
PADDING, UNKNOWN = 0, 1

request = json.load(sys.stdin)
torch.manual_seed(request["seed"])
torch.set_num_threads(request["threads"])
seen = dict.fromkeys(word for epoch in request["epochs"] for words, _ in epoch for word in words)
vocabulary = {word: i + 2 for i, word in enumerate(seen)}


class BiLstm(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(len(vocabulary) + 2, EMBEDDING, padding_idx=PADDING)
        self.lstm = nn.LSTM(EMBEDDING, HIDDEN, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(DROPOUT)
        self.head = nn.Linear(2 * HIDDEN, request["classes"])

    def forward(self, ids):
        if self.training:
            # Every training word is known, so this is where the unknown word is learned.
            ids = ids.masked_fill(torch.rand(ids.shape) < 0.05, UNKNOWN)
        states, _ = self.lstm(self.dropout(self.embedding(ids)))
        return self.head(self.dropout(states.max(dim=1).values))


def batches(texts):
    """Yields positions in `texts` and their ids. A batch is of one length, so that no padding is read."""
    by_length = {}
    for i in torch.randperm(len(texts)).tolist():
        by_length.setdefault(len(texts[i]), []).append(i)
    groups = [group[i : i + BATCH] for group in by_length.values() for i in range(0, len(group), BATCH)]
    for g in torch.randperm(len(groups)).tolist():
        yield groups[g], torch.tensor([[vocabulary.get(word, UNKNOWN) for word in texts[i]] for i in groups[g]])


def split(instances):
    return [words for words, _ in instances], torch.tensor([label for _, label in instances])


@torch.no_grad()
def probabilities(texts):
    model.eval()
    found = torch.zeros(len(texts), request["classes"])
    for positions, ids in batches(texts):
        found[positions] = model(ids).softmax(-1)
    return found


def best_f1(texts, labels):
    """Of the links, at whichever threshold suits them best."""
    scores, classes = probabilities(texts)[:, 1:].max(dim=1)
    right = (classes + 1 == labels)[scores.argsort(descending=True)].cumsum(0)
    return (2 * right / (torch.arange(1, len(labels) + 1) + (labels > 0).sum())).max().item()


model = BiLstm()
optimiser = torch.optim.Adam(model.parameters(), lr=2e-3)
best, best_state = -1.0, None
for epoch in request["epochs"]:
    texts, labels = split(epoch)
    model.train()
    for positions, ids in batches(texts):
        optimiser.zero_grad()
        (nn.functional.cross_entropy(model(ids), labels[positions], reduction="sum") / BATCH).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
    f1 = best_f1(*split(request["dev"]))
    if f1 > best:
        best, best_state = f1, copy.deepcopy(model.state_dict())
model.load_state_dict(best_state)
json.dump(probabilities(request["score"]).tolist(), sys.stdout)
