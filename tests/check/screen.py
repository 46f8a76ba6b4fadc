"""Holds the screen to the checker: a generated program must give the same findings and results with it and without.

Each kernel is correct by construction when its knobs are all 0. Further launches turn one knob, which moves an index,
drops a barrier or spoils a mask, and mostly makes a bug.

Usage: screen.py LOCKSTEP [SEED [KERNELS]]
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCKS = 5
SHAPES = [(64, 1), (16, 4), (8, 12), (128, 1), (48, 1), (33, 1), (4, 3)]
SIZES = {"char": 1, "short": 2, "int": 4, "long long": 8, "int4": 16}
# Each thread has this much of each array, so that strided indices fit.
ROOM = 48
LAUNCHES = 40

PROLOGUE = """#include <cstdio>
#include <vector>
struct Knobs { int k0, k1, k2, k3, k4, k5, k6, k7, k8, k9, k10, k11, k12, k13, k14, k15; };
template <class T> __device__ T make(int v) { return v; }
template <> __device__ int4 make(int v) { int4 all = {v, v + 1, v + 2, v + 3}; return all; }
template <class T> __device__ int sum(T v) { return v; }
__device__ int sum(int4 v) { return v.x + v.w; }
template <class Kernel> void run(Kernel kernel, dim3 block, int bytes, std::vector<std::pair<int, int>> turns) {
  for (auto [knob, value] : turns) {
    int values[16] = {};
    values[knob] = value;
    Knobs knobs;
    memcpy(&knobs, values, sizeof knobs);
    std::vector<unsigned char> host(bytes);
    for (int i = 0; i < bytes; ++i) host[i] = i * 7 + i / 256;
    char *known, *fresh, *common;
    for (char** buffer : {&known, &fresh, &common}) cudaMalloc(buffer, bytes);
    for (char* buffer : {known, common}) cudaMemcpy(buffer, host.data(), bytes, cudaMemcpyHostToDevice);
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {known, cudaCreateChannelDesc<int>(), size_t(bytes)};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    kernel<<<BLOCKS, block>>>(known, fresh, common, texture, knobs);
    unsigned digest = cudaDeviceSynchronize();
    cudaDestroyTextureObject(texture);
    for (char* buffer : {known, fresh, common}) {
      cudaMemcpy(host.data(), buffer, bytes, cudaMemcpyDeviceToHost);
      for (unsigned char byte : host) digest = digest * 31 + byte;
      cudaFree(buffer);
    }
    printf("%u\\n", digest);
  }
}
"""
KNOBS = 16


class Kernel:
    def __init__(self, name, dice):
        self.name, self.dice = name, dice
        self.x, self.y = dice.choice(SHAPES)
        self.threads = self.x * self.y
        self.lines, self.turns = [], []
        # What has been written of the arrays that start undefined: a type and a stride.
        self.filled = {"tile": None, "fresh": None, "known": ("int", 1)}
        for phase in range(3):
            if phase:
                self.barrier()
            for array in dice.sample(sorted(self.filled), 2):
                self.use(array)
            dice.choice([self.shuffle, self.local_array, self.variable, self.scope, self.member, self.nothing])()
        self.use_common()
        self.barrier()
        self.lines.append("((int*)known)[t] = v;")

    def knob(self, *values):
        if len(self.turns) == KNOBS:
            return "0"
        self.turns.append(values)
        return f"knobs.k{len(self.turns) - 1}"

    def shift(self):
        return self.knob(1, -1, 2, 31, 32, self.threads, self.threads * ROOM)

    def barrier(self):
        knob = self.knob(1, 2)
        self.lines += [f"if ({knob} == 0 || ({knob} == 2 && t < 32))", "  __syncthreads();"]
        self.lines += [f"else if ({knob} == 2) {{ v += 1;", "  __syncthreads(); v *= 3; }"]

    def own_index(self):
        n = self.threads
        return self.dice.choice(["t", "t", f"{n - 1} - t", f"threadIdx.x * {self.y} + threadIdx.y", f"t * 7 % {n}"])

    def any_index(self):
        return self.dice.choice(["t", "t / 2", "threadIdx.x", "threadIdx.y", "3", f"(v & 255) % {self.threads}"])

    def use(self, array):
        ways = [self.write, self.write]
        if self.filled[array]:
            ways += [self.read, self.read, self.read_in_loop, self.modify, self.exchange_in_warp, self.store_same]
            ways += [self.update] * 2 * (self.filled[array][0] == "int")
            ways += [self.read_volatile] * (self.filled[array][0] != "int4")
            ways += [self.read_cached] * (array == "known")
        self.dice.choice(ways)(array)

    def element(self, array, index, turned=True):
        kind, stride = self.filled[array]
        return f"(({kind}*){array})[({index}) * {stride} + {self.shift() if turned else 0}]"

    def write(self, array):
        kind = self.dice.choice([*SIZES, "int", "int"])
        self.filled[array] = kind, self.dice.choice([1, 1, 1, 2, 3])
        index = self.own_index()
        guard = self.dice.choice(["", f"if (t >= {self.knob(1, 40)}) "])
        self.lines.append(f"{guard}{self.element(array, index)} = make<{kind}>(v + t);")

    def read(self, array):
        self.lines.append(f"v += sum({self.element(array, self.any_index())});")

    def read_volatile(self, array):
        element = self.element(array, self.any_index())
        self.lines.append(f"if ({'true' if array == 'tile' else self.knob(1)}) v += ((volatile {element[2:]};")

    def read_cached(self, array):
        """The kernel's last line writes the array, so its end is all that is safe to read in this way."""
        index = f"{self.knob(1)} ? t : {self.threads * ROOM // 4 - 1}"
        cached, fetched = f"__ldg((int*){array} + ({index}))", f"tex1Dfetch<int>(texture, part / 4 + ({index}))"
        self.lines.append(f"v += {self.dice.choice([cached, fetched])};")

    def read_in_loop(self, array):
        self.lines.append(f"for (int i = 0; i < {self.threads}; ++i) v += sum({self.element(array, 'i')});")

    def modify(self, array):
        index, kind = self.own_index(), self.filled[array][0]
        self.lines.append(f"v += sum({self.element(array, index)});")
        self.lines.append(f"{self.element(array, index, turned=False)} = make<{kind}>(v);")

    def exchange_in_warp(self, array):
        self.lines.append(f"{self.element(array, 't', turned=False)} = make<{self.filled[array][0]}>(v - t);")
        knob = self.knob(1, 2)
        self.lines.append(f"if ({knob} != 1) __syncwarp({knob} ? 0xffff << (t & 16) : ~0);")
        self.lines.append(f"v += sum({self.element(array, f'min(t ^ 17, t | 31) % {self.threads}')});")

    def store_same(self, array):
        value = f"make<{self.filled[array][0]}>(t == 9 ? 5 + {self.knob(1)} : 5)"
        self.lines.append(f"{self.element(array, self.dice.choice(['t / 2', 't % 8', '0']), turned=False)} = {value};")

    def update(self, array):
        self.lines.append(f"atomicAdd(&{self.element(array, self.any_index())}, v);")
        self.lines.append(f"if (t == 5 && {self.knob(1)}) v += {self.element(array, '3', turned=False)};")

    def use_common(self):
        """All blocks share this array."""
        knob = self.knob(1, 2)
        element = f"((int*)common)[{self.any_index()}]"
        self.lines.append(self.dice.choice([f"v += {element};", f"atomicAdd(&{element}, v);", f"{element} = 5;"]))
        self.lines.append(f"if (blockIdx.x == {self.dice.randrange(BLOCKS)} && t == 1 && {knob})")
        self.lines.append(f"  {knob} == 1 ? ((int*)common)[3] = v : v += ((int*)common)[3];")

    def shuffle(self):
        mask = f"~({self.knob(1, 1 << 20)})"
        guard = self.dice.choice(["", f"if (t % 32 >= {self.knob(1, 8)}) "])
        self.lines.append(f"{guard}v += __shfl_xor_sync({mask}, v, 1 + {self.knob(16)}) * (t < {self.threads & ~1});")

    def local_array(self):
        kind = self.dice.choice(["char", "int", "long long"])
        self.lines.append(f"{{ {kind} own[20]; for (int i = {self.knob(1, -1)}; i < 20; ++i) own[i] = v + i;")
        self.lines.append(f"  v += own[t % 20 + {self.knob(1, 20)}]; }}")

    def variable(self):
        self.lines.append(f"{{ int w; if (t >= {self.knob(1)}) w = v * 3;")
        self.lines.append(self.dice.choice(["  v += w; }", "  if (w & 4) v ^= ((int*)common)[BYTES / 4 - 1]; }"]))

    def scope(self):
        self.lines.append("{ int kept = v, *p = &kept;")
        self.lines.append(f"  for (int i = 0; i < 2; ++i) {{ int gone = t; if ({self.knob(1)}) p = &gone; *p += i; }}")
        self.lines.append(self.dice.choice(["  v += *p; }", "  *p = 1; v += kept; }"]))

    def member(self):
        self.lines.append("{ struct { int first[4], second[4]; } both = {{v, 1, 2, 3}, {t, 5, 6, 7}};")
        self.lines.append(f"  v += both.first[t % 4 + {self.knob(1)}]; }}")

    def nothing(self):
        pass

    def source(self):
        part = self.threads * ROOM
        body = "\n  ".join(self.lines).replace("BYTES", str(BLOCKS * part))
        return f"""__global__ void {self.name}(
    char* known, char* fresh, char* common, cudaTextureObject_t texture, Knobs knobs) {{
  __shared__ __align__(16) char tile[{part}];
  int t = threadIdx.y * {self.x} + threadIdx.x, v = t + blockIdx.x;
  int part = blockIdx.x * {part};
  known += part, fresh += part;
  {body}
}}
"""

    def call(self):
        turns = [(knob, value) for knob, values in enumerate(self.turns) for value in values]
        turns = [(0, 0), *self.dice.sample(turns, min(LAUNCHES, len(turns)))]
        listed = ", ".join(f"{{{knob}, {value}}}" for knob, value in turns)
        return f"  run({self.name}, dim3({self.x}, {self.y}), {BLOCKS * self.threads * ROOM}, {{{listed}}});\n"


def check(lockstep, program, screening):
    report = program.with_suffix(f".{screening}.json")
    env = {**os.environ, "LOCKSTEP_SCREEN": screening, "LOCKSTEP_EXPLAIN": "1", "LOCKSTEP_THREADS": "3"}
    command = [lockstep, "check", "--json", report, f"-DBLOCKS={BLOCKS}", program]
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 1 and report.exists(), done.stderr
    # A stray address may depend on where a core keeps its shared memory.
    findings = json.loads(re.sub(r"address 0x\w+", "an address", report.read_text()))["findings"]
    return findings, done.stdout.split(), done.stderr.count("the screen clears")


def main(lockstep, seed=1, count=16):
    dice = random.Random(int(seed))
    kernels = [Kernel(f"kernel{number}", dice) for number in range(int(count))]
    source = PROLOGUE + "".join(kernel.source() for kernel in kernels)
    source += "int main() {\n" + "".join(kernel.call() for kernel in kernels) + "}\n"
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "generated.cu")
        program.write_text(source)
        findings, results, _ = check(lockstep, program, "never")
        screened_findings, screened_results, cleared = check(lockstep, program, "always")
    kinds = {finding["kind"] for finding in findings}
    print(f"{len(results)} launches, {len(findings)} findings of {sorted(kinds)}, {cleared} kernels cleared")
    different = [each for each in findings + screened_findings if (each in findings) != (each in screened_findings)]
    assert not different, source + json.dumps(different, indent=1)
    assert results == screened_results
    assert {"race", "out-of-bounds", "uninitialized", "barrier", "warp-mask", "use-after-free"} <= kinds
    assert cleared >= len(kernels) / 2


if __name__ == "__main__":
    main(*sys.argv[1:])
