// expect: race
// The block with the highest index need not be the last to draw a ticket.
__device__ unsigned tickets;
__global__ void draw() {
  __threadfence();
  if (blockIdx.x == gridDim.x - 1) tickets = 0;  // BUG
  else atomicAdd(&tickets, 1);
}
int main() {
  draw<<<8, 1>>>();
  return cudaDeviceSynchronize();
}
