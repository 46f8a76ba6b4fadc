"""The edges of PyTorch's `cuda` device. Each line is what a case gives, or the kind of error that it raises.

torch_edges.expected is what it printed on a GPU.
"""

import copy
import io
import os
import pickle
import threading

import torch
from torch import nn
from torch.nn import functional as F


def ones(*shape, dtype=torch.float32):
    return torch.ones(*shape, dtype=dtype, device="cuda")


def count(n, dtype=torch.float32):
    return torch.arange(n, dtype=dtype, device="cuda")


def kinds(*tensors):
    return [(str(each.dtype), each.device.type, tuple(each.shape)) for each in tensors]


def forward_and_backward(make, *shape):
    """Whether a module gives the CPU's results and gradients."""
    torch.manual_seed(1)
    module, x, results = make(), torch.randn(*shape), []
    for device in ("cpu", "cuda"):
        own = copy.deepcopy(module).to(device)
        y = own(x.to(device))
        y = y[0] if isinstance(y, tuple) else y
        y.square().sum().backward()
        results.append([y.detach().cpu(), *(each.grad.cpu() for each in own.parameters())])
    return all(torch.allclose(a, b, atol=0.05, rtol=0.05) for a, b in zip(*results, strict=True))


def captured(body, *inputs):
    body(*(each.clone() for each in inputs))
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = body(*inputs)
    return graph, result


def graph_replays():
    x = count(4)
    graph, y = captured(lambda x: (x.add_(1) * 2).sum(), x)
    before = x.tolist()
    graph.replay()
    graph.replay()
    return before, x.tolist(), y.item()


def graph_draws_anew():
    graph, y = captured(torch.rand_like, ones(8))
    graph.replay()
    first = y.clone()
    graph.replay()
    return torch.equal(first, y)


def graph_trains():
    torch.manual_seed(1)
    layer, x = nn.Linear(4, 1).cuda(), ones(3, 4)
    step = torch.cuda.make_graphed_callables(copy.deepcopy(layer), (x.clone().requires_grad_(),))
    step(x.clone().requires_grad_()).sum().backward()
    return step.weight.grad.tolist()


def seeds():
    torch.manual_seed(5)
    cpu_state, first = torch.get_rng_state(), torch.rand(4, device="cuda")
    state, second = torch.cuda.get_rng_state(), F.dropout(ones(64))
    torch.cuda.set_rng_state(state)
    same = torch.equal(second, F.dropout(ones(64)))
    torch.manual_seed(5)
    repeats = torch.equal(first, torch.rand(4, device="cuda"))
    return same, repeats, len(state), torch.equal(cpu_state, torch.get_rng_state()), torch.cuda.initial_seed()


def streams():
    x, side = count(1000), torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        y = x * 2
        inside = torch.cuda.current_stream() == side
    torch.cuda.current_stream().wait_stream(side)
    y.record_stream(torch.cuda.current_stream())
    return y.sum().item(), inside, torch.cuda.current_stream().cuda_stream, side.query()


def stream_of_another_thread():
    seen = []
    with torch.cuda.stream(torch.cuda.Stream()):
        thread = threading.Thread(target=lambda: seen.append(torch.cuda.current_stream().cuda_stream))
        thread.start()
        thread.join()
    return seen


def elapsed(timed, recorded):
    start, end = torch.cuda.Event(enable_timing=timed), torch.cuda.Event(enable_timing=timed)
    if recorded:
        start.record()
        end.record()
    torch.cuda.synchronize()
    return start.elapsed_time(end) >= 0


def memory():
    before = torch.cuda.memory_allocated()
    x = torch.empty(1000, device="cuda")
    during = torch.cuda.memory_allocated()
    del x
    return during - before, torch.cuda.memory_allocated() - before


def saved():
    file = io.BytesIO()
    torch.save(count(6).view(2, 3).T, file)
    file.seek(0)
    loaded = torch.load(file)
    return kinds(loaded), loaded.stride(), loaded.tolist()


def in_forked_child():
    if (child := os.fork()) == 0:
        try:
            ones(1)
        except RuntimeError:
            os._exit(3)
        os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def inferred():
    with torch.inference_mode():
        return count(6).view(2, 3)[1].add_(1).tolist()


def autocast():
    layer = nn.Linear(4, 4).cuda()
    with torch.autocast("cuda"):
        y = layer(ones(2, 4))
        soft = y.softmax(1)
        loss = soft.sum()
    scaler, optimiser = torch.amp.GradScaler(), torch.optim.AdamW(layer.parameters(), fused=True)
    scaler.scale(loss).backward()
    scaler.step(optimiser)
    scaler.update()
    return kinds(y, soft, layer.weight.grad)


def pinned():
    host = torch.zeros(4).pin_memory()
    host.copy_(count(4), non_blocking=True)
    torch.cuda.synchronize()
    return host.is_pinned(), torch.zeros(4).is_pinned(), host.tolist()


def resized():
    x = count(3)
    x.untyped_storage().resize_(40)
    return x.untyped_storage().nbytes(), x.resize_(20)[:3].tolist()


def waits_in_capture():
    return captured(lambda x: x.sum().item(), ones(2))


CASES = {
    "cpu operand": lambda: ones(2) + torch.ones(2),
    "cpu operand first": lambda: torch.ones(2) + ones(2),
    "cpu scalar operand": lambda: (ones(2) + torch.tensor(2.0)).tolist(),
    "cpu scalar written": lambda: torch.tensor(2.0).add_(ones(())),
    "cpu out": lambda: torch.add(ones(2), 1, out=torch.empty(2)),
    "cpu matrix": lambda: ones(2, 2) @ torch.ones(2, 2),
    "cpu in cat": lambda: torch.cat([ones(2), torch.ones(2)]),
    "cpu scalar in stack": lambda: torch.stack([ones(()), torch.ones(())]),
    "cpu weights": lambda: nn.Conv1d(1, 1, 1)(ones(1, 1, 2)),
    "cpu index": lambda: count(4)[torch.tensor([3, 1])].tolist(),
    "cpu mask": lambda: count(3)[torch.tensor([True, False, True])].tolist(),
    "cpu index_select": lambda: count(4).index_select(0, torch.tensor([1])),
    "cpu scalar index_select": lambda: count(4).index_select(0, torch.tensor(1)),
    "cpu gather": lambda: count(4).gather(0, torch.tensor([1])),
    "cpu values put": lambda: count(4).index_put_((count(2, torch.long),), torch.ones(2)),
    "cpu tensor indexed": lambda: torch.ones(4)[count(2, torch.long)],
    "cpu embedding": lambda: F.embedding(torch.tensor([0]), ones(2, 2)),
    "cpu target": lambda: F.cross_entropy(ones(2, 3), torch.tensor([0, 1])),
    "cpu condition": lambda: torch.where(torch.tensor([True]), ones(1), ones(1)),
    "cpu equal": lambda: torch.equal(ones(2), torch.ones(2)),
    "cpu generator": lambda: torch.rand(2, device="cuda", generator=torch.Generator()),
    "cuda generator on cpu": lambda: torch.rand(2, generator=torch.Generator("cuda")),
    "numpy": lambda: ones(2).numpy(),
    "second device": lambda: torch.ones(1, device="cuda:1"),
    "integer product": lambda: ones(2, 2, dtype=torch.long) @ ones(2, 2, dtype=torch.long),
    "integer dot": lambda: ones(2, dtype=torch.int) @ ones(2, dtype=torch.int),
    "integer convolution": lambda: F.conv1d(ones(1, 1, 2, dtype=torch.long), ones(1, 1, 1, dtype=torch.long)),
    "integer pool": lambda: F.max_pool2d(ones(1, 2, 2, dtype=torch.long), 2),
    "integer division by zero": lambda: kinds(ones(1, dtype=torch.int) // ones(1, dtype=torch.int).zero_()),
    "mixed product": lambda: ones(2, 2) @ ones(2, 2, dtype=torch.half),
    "half product": lambda: (ones(1, 5000, dtype=torch.half) @ ones(5000, 1, dtype=torch.half)).tolist(),
    "half product to float": lambda: kinds(torch.mm(*[ones(2, 2, dtype=torch.half)] * 2, torch.float32)),
    "half softmax to float": lambda: kinds(ones(4, dtype=torch.half).softmax(0, torch.float32)),
    "half fft": lambda: kinds(torch.fft.rfft(ones(8, dtype=torch.half))),
    "half statistics": lambda: kinds(*torch.native_layer_norm(ones(2, 4, dtype=torch.half), (4,), None, None, 1e-5)),
    "half distances": lambda: kinds(F.avg_pool3d(ones(1, 2, 2, 2, dtype=torch.half), 2)),
    "fp8": lambda: count(3).to(torch.float8_e4m3fn).float().tolist(),
    "histogram of integers": lambda: torch.histc(count(4, torch.long), 2).tolist(),
    "histogram": lambda: torch.histogram(count(4), 2),
    "empty": lambda: (ones(0, 3).sum(0).tolist(), ones(0).data_ptr(), ones(0).cpu().shape),
    "huge": lambda: torch.empty(1 << 42, device="cuda"),
    "alignment": lambda: [torch.empty(n, device="cuda").data_ptr() % 512 for n in (1, 3, 77, 1000)],
    "nan": lambda: (count(2) / 0).cpu().tolist(),
    "strided copy": lambda: ones(2, 3).copy_(torch.arange(6).view(3, 2).T).tolist(),
    "overlapping copy": lambda: (x := count(4))[1:].copy_(x[:-1]),
    "expanded write": lambda: ones(1).expand(3).add_(1),
    "conjugate": lambda: (count(2) * 1j).conj().cpu().resolve_conj().tolist(),
    "out is resized": lambda: torch.add(ones(3), 1, out=ones(0)).tolist(),
    "printed": lambda: repr(count(2)),
    "pickled": lambda: kinds(pickle.loads(pickle.dumps(ones(2)))),
    "dlpack": lambda: torch.from_dlpack(count(2)).tolist(),
    "array interface": lambda: sorted(ones(2).__cuda_array_interface__)[:3],
    "channels last": lambda: ones(1, 2, 3, 4).to(memory_format=torch.channels_last).relu().stride(),
    "attention": lambda: F.scaled_dot_product_attention(*[ones(1, 1, 2, 8, dtype=torch.half)] * 3).sum().item(),
    "lstm": lambda: forward_and_backward(lambda: nn.LSTM(3, 4, 2), 5, 2, 3),
    "gru": lambda: forward_and_backward(lambda: nn.GRU(3, 4, bidirectional=True), 5, 2, 3),
    "depthwise": lambda: forward_and_backward(lambda: nn.Conv2d(4, 4, 3, groups=4), 2, 4, 5, 5),
    "transformer": lambda: forward_and_backward(lambda: nn.TransformerEncoderLayer(8, 2, 8, 0), 3, 2, 8),
    "untimed events": lambda: elapsed(False, True),
    "unrecorded events": lambda: elapsed(True, False),
    "events": lambda: elapsed(True, True),
    "properties": lambda: (torch.cuda.get_device_capability(), torch.cuda.get_device_properties(0).warp_size),
    **{
        case.__name__: case
        for case in (seeds, streams, stream_of_another_thread, memory, saved, inferred, autocast, pinned, resized)
        + (graph_replays, graph_draws_anew, graph_trains, in_forked_child, waits_in_capture)
    },
}

for name, case in CASES.items():
    try:
        outcome = case()
    except (RuntimeError, ValueError, TypeError, IndexError) as error:
        outcome = next(kind for kind in (torch.OutOfMemoryError, RuntimeError, type(error)) if isinstance(error, kind))
        outcome = outcome.__name__
    print(f"{name}: {outcome}", flush=True)
