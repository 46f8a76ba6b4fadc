"""A program of stream-ordered calls, on the kernels and buffers of support/streams.h.

Its steps form one chain: each is ordered after the last, in `now`, the stream that holds the turn. So dropping a step
makes no race. Library calls get small whole numbers, and their results are rounded, so the order of a sum cannot show.
"""

from .tree import detail, statement

SIZE = 4096
ARRAYS = ("a", "b", "c")


class Chain:
    def __init__(self, dice):
        self.dice = dice
        self.makers = {self.kernel: 3, self.copy: 2, self.busy: 3, self.hand_over: 3}
        extras = [{self.blas: 5}, {self.blas: 5}, {self.fft: 4}, {self.random: 4}, {self.scratch: 4}, {self.graph: 3}]
        extras += [{self.implicit_wait: 4}, {self.host_function: 2, self.fork: 2}, {self.short_lived: 4}]
        for _ in range(dice.between(2, 4)):
            self.makers |= dice.pick(*extras)

    def steps(self, least, most, makers=None):
        return "".join(
            statement(self.dice.weighted(makers or self.makers)()) for _ in range(self.dice.between(least, most))
        )

    def arrays(self):
        first = self.dice.below(3)
        return (ARRAYS * 2)[first : first + 3]

    def stir(self, target, source, stream="now"):
        return f"stir<<<{SIZE // 256}, 256, 0, {stream}>>>({target}, {source}, {self.dice.below(100)});"

    def kernel(self):
        x, y, _ = self.arrays()
        if self.dice.chance(25):
            shift = self.dice.pick(1 << 12, 1 << 22, -(1 << 22), 1 << 28)
            return f"stir_from<<<{SIZE // 256}, 256, 0, now>>>({x} - ({shift}), {y} - ({shift}), {shift});"
        return self.stir(x, self.dice.pick(y, "pinned"))

    def busy(self):
        return "linger<<<1, 1, 0, now>>>();"

    def copy(self):
        dice, (x, y, _) = self.dice, self.arrays()
        size, start = dice.pick(4, 256, 4000, 8192), dice.below(SIZE // 2)
        to_host = dice.pick("cudaMemcpyDeviceToHost", "cudaMemcpyDefault")
        return dice.pick(
            f"OK(cudaMemcpyAsync({x} + {start}, {y}, {size}, cudaMemcpyDeviceToDevice, now));",
            f"OK(cudaMemcpyAsync(pinned, {y} + {start}, {size}, {to_host}, now));",
            f"OK(cudaMemcpyAsync({x} + {start}, pinned, {size}, cudaMemcpyHostToDevice, now));",
            f"OK(cudaMemsetAsync({x} + {start}, 0, {size}, now));",
            f"OK(cudaMemcpy2DAsync({x}, 256, {y}, 128, {dice.pick(4, 100)}, 30, cudaMemcpyDeviceToDevice, now));",
        )

    def hand_over(self):
        stream = self.dice.pick("blocking[0]", "blocking[1]", "apart", "cudaStreamLegacy", "cudaStreamPerThread")
        way = self.dice.pick("event", "event", "legacy_stream", "waiting", "polling", "flag")
        return f"by_{way}({stream});"

    def host_function(self):
        return "OK(cudaLaunchHostFunc(now, stir_on_host, pinned));"

    def fork(self):
        x, y, z = self.arrays()
        return f"""follow(side, now);
            {detail("linger<<<1, 1, 0, side>>>();") if self.dice.chance(50) else ""}{self.stir(x, z, "side")}
            {self.stir(y, z)}
            follow(now, side);"""

    def blas_call(self, x, y, z):
        dice = self.dice
        m, n, k = (dice.pick(1, 3, 16, 33, 64) for _ in range(3))
        alpha, beta = (f"scalar({dice.pick(1, 1, 2, -1, 0)})" for _ in range(2))
        first, second = (dice.pick("CUBLAS_OP_N", "CUBLAS_OP_T") for _ in range(2))
        count, step = dice.pick(1, 7, 100, 1300), dice.pick(1, 1, 2, 3)
        gemm = f"Sgemm(blas(), {first}, {second}, {m}, {n}, {k}, {alpha}, {x}, 64, {y}, 64, {beta}, {z}, 64)"
        return dice.pick(
            gemm,
            gemm,
            f"SgemmStridedBatched(blas(), {first}, {second}, 8, 5, 7, {alpha}, {x}, 8, 64, {y}, 8, {dice.pick(0, 64)}, "
            f"{beta}, {z}, 8, 64, {m})",
            f"Sgemv(blas(), {first}, {m}, {n}, {alpha}, {x}, 64, {y}, {step}, {beta}, {z}, 1)",
            f"Sger(blas(), {m}, {n}, {alpha}, {x}, {step}, {y}, 1, {z}, 64)",
            f"Sgeam(blas(), {first}, {second}, {m}, {n}, {alpha}, {x}, 64, {beta}, {y}, 64, {z}, 64)",
            f"Ssyrk(blas(), CUBLAS_FILL_MODE_{dice.pick('LOWER', 'UPPER')}, {first}, {n}, {k}, {alpha}, {x}, 64, "
            f"{beta}, {z}, 64)",
            f"Saxpy(blas(), {count}, {alpha}, {x}, {dice.pick(step, -step)}, {z}, 1)",
            f"Scopy(blas(), {count}, {x}, 1, {z}, {step})",
            f"Sscal(blas(), {count}, {alpha}, {z}, {step})",
            f"Sdot(blas(CUBLAS_POINTER_MODE_DEVICE), {count}, {x}, {step}, {y}, 1, {z} + {m})",
        )

    def blas(self, arrays=None):
        x, y, z = arrays or self.arrays()
        return f"{self.stir(x, y)}\n{self.stir(y, z)}\n{self.stir(z, x)}\nOK(cublas{self.blas_call(x, y, z)});"

    def fft(self, arrays=None):
        """A transform of four points is exact. A longer one is undone, which gives whole numbers again."""
        dice, (x, y, z) = self.dice, arrays or self.arrays()
        size, batch = dice.pick(4, 4, 16, 64), dice.pick(1, 8)
        middle = z if size == 4 else "spectrum"
        if dice.chance(50):
            there = f"ExecR2C(plan(CUFFT_R2C, {size}, {batch}), {x}, (cufftComplex*){middle})"
            back = f"ExecC2R(plan(CUFFT_C2R, {size}, {batch}), (cufftComplex*){middle}, {z})"
        else:
            transform = f"ExecC2C(plan(CUFFT_C2C, {size}, {batch})"
            there = f"{transform}, (cufftComplex*){x}, (cufftComplex*){middle}, CUFFT_FORWARD)"
            back = f"{transform}, (cufftComplex*){middle}, (cufftComplex*){z}, CUFFT_{dice.pick('INVERSE', 'FORWARD')})"
        return f"{self.stir(x, y)}\nOK(cufft{there});" + (f"\nOK(cufft{back});" if size > 4 else "")

    def random(self, arrays=None):
        dice, (x, _, z) = self.dice, arrays or self.arrays()
        generator = f"generator(CURAND_RNG_PSEUDO_{dice.pick('XORWOW', 'PHILOX4_32_10', 'PHILOX4_32_10')})"
        count = dice.pick(1, 6, 100, 1001, SIZE)
        options = [f"OK(curandSetGeneratorOffset({generator}, {dice.pick(0, 3, 5000)}));\n", "", "", ""]
        options += [f"OK(curandSetPseudoRandomGeneratorSeed({generator}, {dice.below(1000)}));\n"]
        draw = dice.pick(f"Generate({generator}, (unsigned*){x}", f"GenerateUniform({generator}, {x}")
        return f"""{dice.pick(*options)}OK(curand{draw}, {count}));
            from_bits<<<{SIZE // 256}, 256, 0, now>>>({x}, {count});
            {self.stir(z, x)}"""

    def scratch(self):
        """Memory that is freed while the work that uses it may still wait."""
        dice, (_, y, z) = self.dice, self.arrays()
        use = dice.pick(self.blas, self.blas, self.fft, self.random)(("scratch", y, z))
        before, after = (self.steps(0, 1, {self.busy: 3, self.hand_over: 1}) for _ in range(2))
        return f"""{{
            float* scratch;
            OK(cudaMallocAsync(&scratch, {dice.pick(SIZE * 4, 1 << 20)}, now));
            OK(cudaMemsetAsync(scratch, 0, {SIZE * 4}, now));
            {before}{detail(use)}{after}OK(cudaFreeAsync(scratch, now));
            }}"""

    def short_lived(self):
        """The host changes or destroys what it has handed to a call whose work may still wait."""
        dice, (x, y, z) = self.dice, self.arrays()
        stirs = f"{self.stir(x, y)}\n{self.stir(z, x)}"
        body = dice.pick(
            f"""float host[64] = {{1, 2, 3}};
            OK(cudaMemcpyAsync({x}, host, sizeof host, cudaMemcpyHostToDevice, now));
            spoil(host);""",
            f"""float host[64] = {{2, -1}};
            {stirs}
            OK(cublasSgemv(blas(), CUBLAS_OP_N, 9, 9, host, {x}, 64, {x} + 1000, 1, host + 1, {z}, 1));
            spoil(host);""",
            f"""float host[64] = {{4, 5}};
            OK(cublasSetVectorAsync(8, 4, host, 1, {x}, 2, now));
            spoil(host);""",
            f"""int key = {dice.below(100)};
            void* arguments[] = {{&{x}, &{y}, &key}};
            OK(cudaLaunchKernel((void*)stir, {SIZE // 256}, 256, arguments, 0, now));
            *(volatile int*)&key = 0;""",
            f"""cudaStream_t brief;
            OK(cudaStreamCreateWithFlags(&brief, cudaStreamNonBlocking));
            follow(brief, now);
            {self.stir(x, y, "brief")}
            follow(now, brief);
            OK(cudaStreamDestroy(brief));""",
            f"""cudaEvent_t brief;
            OK(cudaEventCreate(&brief));
            OK(cudaEventRecord(brief, now));
            OK(cudaStreamWaitEvent(now = blocking[{dice.below(2)}], brief));
            OK(cudaEventDestroy(brief));""",
            f"""cufftHandle brief;
            OK(cufftPlan1d(&brief, 4, CUFFT_C2C, 16));
            OK(cufftSetStream(brief, now));
            {stirs}
            linger<<<1, 1, 0, now>>>();
            OK(cufftExecC2C(brief, (cufftComplex*){x}, (cufftComplex*){x}, CUFFT_INVERSE));
            OK(cufftDestroy(brief));""",
            f"""{stirs}
            OK(cublasSdot(blas(CUBLAS_POINTER_MODE_DEVICE), 3, {x}, 1, {z}, 1, {y}));
            OK(cublasSaxpy(blas(CUBLAS_POINTER_MODE_DEVICE), 500, {y}, {x}, 1, {z}, 1));
            blas();""",
        )
        return f"{{\n{statement(self.busy())}{body}\n{self.stir(y, x)}\n}}"

    def graph(self):
        dice = self.dice
        captured = self.steps(1, 3, {self.kernel: 3, self.copy: 2, self.fork: 2, self.host_function: 1, self.blas: 2})
        mode = dice.pick("Global", "ThreadLocal", "Relaxed")
        first = f"capture(cudaStreamCaptureMode{mode}, [] {{\n{self.kernel()}\n{captured}}})"
        between = {self.busy: 1, self.hand_over: 2, self.kernel: 1}
        again = f"{self.steps(0, 2, between)}OK(cudaGraphLaunch(graph, now));\n"
        if dice.chance(30):
            x, y, _ = self.arrays()
            first = f"capture(cudaStreamCaptureMode{mode}, [] {{ {self.stir(x, y)} }})"
            again = detail(f"update(graph, [] {{ {self.stir(y, x)} }});") + again
        return f"""{{
            cudaGraphExec_t graph = instantiate({first});
            OK(cudaGraphLaunch(graph, now));
            {again}OK(cudaGraphExecDestroy(graph));
            }}"""

    def implicit_wait(self):
        """The host reads what the stream has copied, after a call whose purpose is not to wait."""
        dice, (x, y, _) = self.dice, self.arrays()
        start, wait = dice.pick(
            ("", f"OK(cudaMemcpyAsync(pageable, {y}, 64, cudaMemcpyDeviceToHost, now));"),
            ("", "OK(cudaMemcpyAsync(pageable, pinned, 64, cudaMemcpyHostToHost, now));"),
            ("by_event(blocking[0]);", f"OK(cudaMemcpy(pageable, {y}, 64, cudaMemcpyDeviceToHost));"),
            ("void* spare;\nOK(cudaMalloc(&spare, 64));", "OK(cudaFree(spare));"),
            ("void* spare;\nOK(cudaMallocHost(&spare, 64));", "OK(cudaFreeHost(spare));"),
            (self.stir(y, x), f"OK(cublasSasum(blas(), 100, {y}, 1, pageable));"),
            (f"{self.stir(y, x)}\nint at;", f"OK(cublasIsamax(blas(), 100, {y}, 1, &at));\nshow(at);"),
            ("cublasHandle_t spare;\nOK(cublasCreate(&spare));", "OK(cublasDestroy(spare));"),
            ("by_event(blocking[1]);", f"OK(cublasGetVector(8, 4, {y}, 2, pageable, 1));"),
            ("by_event(blocking[1]);", "OK(cudaMemcpyFromSymbol(pageable, symbol, 64));"),
            ("by_event(blocking[0]);", "OK(cudaMemcpy(pageable, pinned, 64, cudaMemcpyHostToHost));"),
            ("by_event(blocking[0]);", "OK(cudaStreamSynchronize(0));"),
        )
        return f"""{{
            {start}
            {statement(self.busy())}{self.stir(x, y)}
            OK(cudaMemcpyAsync(pinned, {x}, 256, cudaMemcpyDeviceToHost, now));
            {wait}
            show_rounded(pinned, 64);
            show_rounded(pageable, 16);
            }}"""


def program(dice):
    return f"using namespace streams;\nvoid run() {{\nbegin();\n{Chain(dice).steps(4, 9)}end();\n}}"
