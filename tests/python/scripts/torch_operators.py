"""Holds each entry of PyTorch's own table of operators to the CPU, on its first sample. Prints those that differ."""

import warnings

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._pytree import tree_map

warnings.simplefilter("ignore")


def to_cuda(value):
    if isinstance(value, torch.Tensor):
        return value.detach().cuda()
    return "cuda" if value in ("cpu", torch.device("cpu")) else value


def compare(op, sample):
    arguments = (sample.input, sample.args, sample.kwargs)
    first, rest, keywords = tree_map(to_cuda, arguments)
    if op.name in ("tensor_split", "nn.functional.ctc_loss"):
        # These take their counts from the host.
        rest = [
            given if isinstance(given, torch.Tensor) and given.dim() <= 1 else moved
            for given, moved in zip(sample.args, rest, strict=True)
        ]
    expected, result = op(sample.input, *sample.args, **sample.kwargs), op(first, *rest, **keywords)
    is_arbitrary = "wrapper_set_seed" in getattr(op.op, "__code__", compare.__code__).co_names or "empty" in op.name
    if is_arbitrary or op.name.startswith("resize"):
        expected, result = (tree_map(lambda each: getattr(each, "shape", each), side) for side in (expected, result))
    torch.testing.assert_close(result, expected, equal_nan=True, check_device=False)


tried, failures = 0, []
for op in op_db:
    if not all(torch.float32 in op.supported_dtypes(device) for device in ("cpu", "cuda")):
        continue
    tried += 1
    try:
        compare(op, next(iter(op.sample_inputs("cpu", torch.float32))))
    except Exception as error:
        failures.append(op.full_name)
        print(f"{op.full_name}: {str(error)[:150]!r}")
print(f"{tried - len(failures)} of {tried}")
