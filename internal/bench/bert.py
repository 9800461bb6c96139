"""Times the transformers library's BERT in ONNX Runtime, on one thread, for internal/bench's -peer.

    pip install torch transformers onnx onnxruntime
    python bert.py FOLDER
"""

import sys
import tempfile
import timeit
import warnings

import onnxruntime
import torch
from transformers import BertModel

TOKENS, BATCH = 36, 16


class Pooled(torch.nn.Module):
    def __init__(self, folder):
        super().__init__()
        self.bert = BertModel.from_pretrained(folder, attn_implementation="eager")

    def forward(self, ids):
        return self.bert(input_ids=ids).pooler_output


warnings.simplefilter("ignore")
ids = torch.randint(8000, (BATCH, TOKENS))
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
    axes = {"ids": {0: "batch"}}
    torch.onnx.export(Pooled(sys.argv[1]).eval(), (ids[:1],), file.name, input_names=["ids"], dynamic_axes=axes, dynamo=False)
    session = onnxruntime.InferenceSession(file.name, options)


def microseconds(rows):
    return 1e6 * min(timeit.repeat(lambda: session.run(None, {"ids": rows.numpy()}), number=1, repeat=10)) / len(rows)


print(f"bert {TOKENS} tokens one {microseconds(ids[:1]):.1f} us batched {microseconds(ids):.1f} us")
