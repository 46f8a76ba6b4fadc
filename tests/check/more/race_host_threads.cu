// expect: race
// flags: -Xcompiler -fopenmp
// What one host thread has waited for, another knows only through a join, a lock or an atomic.
#include <omp.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

int *cells, *pinned;
__global__ void add(int* cells) { cells[threadIdx.x]++; }
__global__ void add_unlocked(int* cells) { cells[threadIdx.x]++; }  // BUG: different host threads
__global__ void add_in_team(int* cells) { cells[threadIdx.x]++; }   // BUG: different host threads

void run(void (*kernel)(int*)) {
  kernel<<<1, 32, 0, cudaStreamPerThread>>>(cells);
  cudaStreamSynchronize(cudaStreamPerThread);
}
void* start(void*) { return run(add), nullptr; }

int main() {
  cudaMalloc(&cells, 128);
  cudaMemset(cells, 0, 128);
  cudaMallocHost(&pinned, 128);
  std::mutex mutex;
  const auto work = [&](int delay) {
    usleep(delay);
    std::unique_lock lock(mutex, std::defer_lock);
    if (CURED) lock.lock();
    run(add_unlocked);
  };
  std::thread early(work, 0), late(work, 50000);
  early.join(), late.join();

  int seen = 0;
  pinned[0] = -1;
  std::thread copier([] {
    cudaMemcpyAsync(pinned, cells, 128, cudaMemcpyDeviceToHost, cudaStreamPerThread);
    cudaStreamSynchronize(cudaStreamPerThread);
  });
  CURED ? copier.join() : void(usleep(50000));
  seen = pinned[0];  // BUG: different host threads
  if (!CURED) copier.join();

#pragma omp parallel num_threads(2)
  {
    usleep(omp_get_thread_num() * 50000);
#if CURED
#pragma omp critical
#endif
    run(add_in_team);
  }

  // These hand over rightly.
  std::atomic<bool> is_done = false;
  std::condition_variable changed;
  bool is_ready = false;
  std::thread relay([&] {
    while (!is_done) std::this_thread::yield();
    run(add);
    (std::scoped_lock(mutex), is_ready = true);
    changed.notify_one();
  });
  run(add);
  is_done = true;
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return is_ready; });
  run(add);
  relay.join();
  std::promise<void> promise;
  auto task = std::async(std::launch::async, [&] { run(add), promise.set_value(); });
  promise.get_future().wait();
  pthread_t thread;
  pthread_create(&thread, nullptr, start, nullptr);
  pthread_join(thread, nullptr);
  start(nullptr);

  cudaMemcpy(pinned, cells, 128, cudaMemcpyDeviceToHost);
  const bool is_right = seen == 2 && pinned[0] == 10;
  return cudaFree(cells) || cudaFreeHost(pinned) || !is_right;
}
