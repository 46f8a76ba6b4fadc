"""Settings that the libraries take from the environment."""

from harness import CommandTest

TF32_PRODUCT = """#include <cublas_v2.h>
int main() {
  float *a, one = 1, zero = 0;
  cudaMallocManaged(&a, 12 * sizeof(float));
  for (int i = 0; i < 4; i++) a[i] = 1 + 1.f / 4096, a[4 + i] = 1;
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH);
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, a, 2, a + 4, 2, &zero, a + 8, 2);
  cublasDestroy(handle);
  printf("%a", a[8]);
}"""


class Libraries(CommandTest):
    def test_tf32_can_be_turned_off(self):
        self.write("main.cu", TF32_PRODUCT)
        self.lockstep("nvcc", "main.cu", "-lcublas", "-o", "main")
        self.assertEqual(self.execute("./main").stdout, "0x1p+1")
        self.env["NVIDIA_TF32_OVERRIDE"] = "0"
        self.assertEqual(self.execute("./main").stdout, "0x1.001p+1")
