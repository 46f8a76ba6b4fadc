"""`lockstep debug`, through a script for gdb."""

from harness import CommandTest

PROGRAM = """struct Scale { float factor; int shift; };
__device__ __forceinline__ float scaled(float value, Scale scale) {
  float result = value * scale.factor;
  return result + scale.shift;
}
__global__ void mirror(float* data, Scale scale) {
  __shared__ float tile[4];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = i;
  __syncthreads();
  data[i] = scaled(tile[3 - threadIdx.x], scale);
}
int main() {
  float* data;
  cudaMallocManaged(&data, 12 * sizeof(float));
  mirror<<<3, 4>>>(data, Scale{2, 1});
  cudaDeviceSynchronize();
  printf("last %g\\n", data[11]);
  // gdb resumes threads one by one, and complains if the program has ended before the last.
  for (const clock_t end = clock() + CLOCKS_PER_SEC / 5; clock() < end;) {}
}
"""

BUGGY = """__device__ int fetch(const int* from, int index) {
  return from[index];
}
__global__ void gather(const int* data, int* out, int count) {
  int sum = 0;
  for (int k = 0; k <= threadIdx.x; k++) sum += fetch(data, blockIdx.x * 4 + k);
  out[blockIdx.x * 4 + threadIdx.x] = count > 7 ? sum : 0;
}
__global__ void shift(int* out) {
  __shared__ int stage[64];
  const int mine = threadIdx.x;
  stage[mine] = mine;
  if (mine == 40) out[0] = stage[3];
}
__device__ bool is_odd(int value) { return value % 2; }
__global__ void unset(int* out) {
  int flag;
  if (threadIdx.x < 2) flag = 1;
  if (is_odd(flag)) out[threadIdx.x] = 1;
}
__global__ void split() {
  const int half = threadIdx.x / 32;
  if (half) __syncthreads();
  else __syncthreads();
}
__global__ void sound(int* out) {
  __shared__ int total;
  int local[4] = {1, 2, 3, 4};
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, __shfl_xor_sync(~0u, local[threadIdx.x % 4], 1));
  __syncthreads();
  if (threadIdx.x == 0) printf("total %d\\n", total);
}
int main() {
  int *data, *small, *out;
  cudaMalloc(&data, 32), cudaMalloc(&small, 24), cudaMalloc(&out, 32);
  cudaMemset(data, 0, 32), cudaMemset(small, 0, 24);
  sound<<<1, 64>>>(out);
  gather<<<2, 4>>>(data, out, 8);
  gather<<<2, 4>>>(small, out, 6);
  shift<<<1, 64>>>(out);
  unset<<<1, 4>>>(out);
  split<<<1, 64>>>();
  cudaDeviceSynchronize();
  const int bytes = 64;
  cudaMemset(out, 0, bytes);
  cudaDeviceReset();
}
"""


class Debug(CommandTest):
    def gdb(self, *commands):
        self.write("main.cu", PROGRAM)
        return self.lockstep("debug", "--batch", *(f"--ex={command}" for command in commands), "main.cu").stdout

    def assert_in_order(self, output, *parts):
        for part in parts:
            self.assertIn(part, output)
            output = output[output.index(part) :]

    def test_one_thread_is_stopped_stepped_and_examined(self):
        output = self.gdb(
            "break main.cu:9 if blockIdx.x == 2 && threadIdx.x == 1",
            "continue",
            "print i",
            "print threadIdx",
            "print scale",
            "next",
            "next",
            "print tile",
            "print threadIdx.x",
            "step",
            "next",
            "print result",
            "backtrace",
            "continue",
        )
        self.assert_in_order(
            output,
            "main.cu:9",
            "$1 = 9",
            "$2 = {x = 1, y = 0, z = 0}",
            "$3 = {factor = 2, shift = 1}",
            "11\t",
            "$4 = {8, 9, 10, 11}",
            "$5 = 1",
            "scaled (value=10, ",
            "$6 = 20",
            "in mirror (data=0x",
            "main.cu:11",
            "last 17",
            "exited normally",
        )

    def test_a_breakpoint_on_a_function_sees_its_arguments(self):
        self.assert_in_order(
            self.gdb("break scaled", "continue", "info locals"), "scaled (value=3, ", "blockDim = {x = 4"
        )

    def test_each_finding_stops_its_thread(self):
        self.write("main.cu", BUGGY)
        commands = """print index; up; print k; print count; print threadIdx.x; continue;
            print mine; print stage[3]; continue; print threadIdx.x; continue; print half; continue;
            print bytes; continue"""
        arguments = (f"--ex={command.strip()}" for command in commands.split(";"))
        output = self.lockstep("debug", "--check", "--batch", *arguments, "main.cu").stdout
        self.assert_in_order(
            output,
            *("out-of-bounds: read of element 6 of 6", "return from[index];", "$1 = 6", "$2 = 2", "$3 = 6", "$4 = 2"),
            *("race: ", "13\t", "$5 = 40", "$6 = 3"),
            *("uninitialized: ", "19\t", "$7 = 2"),
            *("barrier: ", "23\t", "$8 = 1"),
            *("47\t", "$9 = 64", "exited normally"),
        )
        self.assertIn("total 160", output)

    def test_an_executable_that_was_built_for_it(self):
        self.write("main.cu", PROGRAM)
        self.lockstep("nvcc", "-g", "-G", "main.cu", "-o", "main")
        self.assertEqual(self.execute("./main").stdout, "last 17\n")
        done = self.lockstep("debug", "--batch", "--ex=break scaled", "--ex=continue", "--ex=print scale", "main")
        self.assert_in_order(done.stdout, "scaled (value=3, ", "$1 = {factor = 2, shift = 1}")
        self.assertNotIn("-g -G", done.stderr)

    def test_an_executable_that_was_not(self):
        self.write("main.cu", PROGRAM)
        self.lockstep("nvcc", "-g", "main.cu", "-o", "main")
        done = self.lockstep("debug", "--batch", "--ex=continue", "main")
        self.assertRegex(done.stderr, "no debug information for its kernels, .*-g -G")
        self.assertIn("last 17", done.stdout)
        self.assertIn("cannot run 'out/absent'", self.lockstep("debug", "out/absent", status=1).stderr)
