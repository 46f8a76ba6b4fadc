// flags: -lcuda
// Launches with clusters: shapes, a kernel's directives and attributes, graphs, and occupancy.
#include <cuda.h>

#include <string>
#include <vector>

#include "api_cases.h"

__device__ unsigned seen[4];

__device__ void note() {
  if (threadIdx.x + blockIdx.x + blockIdx.y + blockIdx.z != 0) return;
  const dim3 size = __clusterDim();
  seen[0] = size.x, seen[1] = size.y, seen[2] = size.z, seen[3] = __clusterDimIsSpecified();
}
__global__ void plain() { note(); }
__global__ void __cluster_dims__(2, 1, 1) pair() { note(); }
__global__ void __cluster_dims__(1, 1, 1) alone() { note(); }
__global__ void __cluster_dims__(4, 4, 1) sixteen() { note(); }
__global__ void __cluster_dims__() unsized() { note(); }
__global__ void __launch_bounds__(128, 1, 4) up_to_four() { note(); }

void tell(const char* label, int status) {
  unsigned got[4] = {}, zeros[4] = {};
  cudaGetLastError();
  const int later = cudaMemcpyFromSymbol(got, seen, sizeof got);
  cudaMemcpyToSymbol(seen, zeros, sizeof zeros);
  printf("%s: %d, %d, %ux%ux%u, explicit %u\n", label, status, later, got[0], got[1], got[2], got[3]);
}
#define TELL(...) tell(#__VA_ARGS__, (__VA_ARGS__))

struct Config {
  Config(dim3 grid, unsigned threads = 32, size_t bytes = 0) : all{grid, dim3(threads), bytes} {}
  Config& cluster(unsigned x, unsigned y = 1, unsigned z = 1) {
    add(cudaLaunchAttributeClusterDimension).clusterDim = {x, y, z};
    return *this;
  }
  Config& with(cudaLaunchAttributeID id, int value) {
    add(id).cooperative = value;
    return *this;
  }
  Config& in(cudaStream_t stream) {
    all.stream = stream;
    return *this;
  }
  cudaLaunchAttributeValue& add(cudaLaunchAttributeID id) {
    attributes.emplace_back().id = id;
    all.attrs = attributes.data();
    all.numAttrs = attributes.size();
    return attributes.back().val;
  }
  int run(void (*kernel)()) { return cudaLaunchKernelEx(&all, kernel); }

  cudaLaunchConfig_t all;
  std::vector<cudaLaunchAttribute> attributes;
};

int chevrons(void (*kernel)(), dim3 grid) {
  kernel<<<grid, 32>>>();
  return cudaGetLastError();
}
int set(void (*kernel)(), int attribute, int value) {
  return cudaFuncSetAttribute(kernel, cudaFuncAttribute(attribute), value);
}
int allow_large(void (*kernel)()) { return set(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1); }

void describe(const char* name, void (*kernel)()) {
  cudaFuncAttributes a;
  cudaFuncGetAttributes(&a, kernel);
  printf("%s: must be set %d, %dx%dx%d, policy %d, large %d\n", name, a.clusterDimMustBeSet, a.requiredClusterWidth,
         a.requiredClusterHeight, a.requiredClusterDepth, a.clusterSchedulingPolicyPreference,
         a.nonPortableClusterSizeAllowed);
}
#define DESCRIBE(kernel) describe(#kernel, kernel)

void shapes() {
  TELL(chevrons(plain, 4));
  TELL(Config(4).cluster(1).run(plain));
  TELL(Config(4).cluster(0, 0, 0).run(plain));
  TELL(Config(4).cluster(2, 0, 0).run(plain));
  TELL(Config(4).cluster(0, 1, 1).run(plain));
  TELL(Config(6).cluster(3).run(plain));
  TELL(Config(7).cluster(7).run(plain));
  TELL(Config(7).cluster(2).run(plain));
  TELL(Config(1).cluster(2).run(plain));
  TELL(Config(4).cluster(1, 2).run(plain));
  TELL(Config(dim3(2, 2, 2)).cluster(2, 2, 2).run(plain));
  TELL(Config(dim3(1, 1, 8)).cluster(1, 1, 8).run(plain));
  TELL(Config(9).cluster(9).run(plain));
  TELL(Config(0).cluster(2).run(plain));
  TELL(Config(3, 2048).cluster(2).run(plain));
  TELL(Config(3, 32, 100000).cluster(2).run(plain));
  TELL(Config(8).cluster(2).cluster(4).run(plain));
  TELL(Config(8).cluster(3).cluster(4).run(plain));
  TELL(Config(dim3(65536, 256, 256)).cluster(65536, 256, 256).run(plain));
  SHOW(allow_large(plain));
  TELL(Config(9).cluster(9).run(plain));
  TELL(Config(16).cluster(16).run(plain));
  TELL(Config(16, 1024).cluster(16).run(plain));
  TELL(Config(dim3(1, 1, 16)).cluster(1, 1, 16).run(plain));
  TELL(Config(17).cluster(17).run(plain));
  TELL(Config(32).cluster(32).run(plain));
  SHOW(set(plain, cudaFuncAttributeMaxDynamicSharedMemorySize, 200000));
  TELL(Config(16, 1024, 200000).cluster(16).run(plain));
}

void other_attributes() {
  const auto policy = cudaLaunchAttributeClusterSchedulingPolicyPreference;
  TELL(Config(4).cluster(2).with(policy, cudaClusterSchedulingPolicySpread).run(plain));
  TELL(Config(4).cluster(2).with(policy, cudaClusterSchedulingPolicyLoadBalancing).run(plain));
  TELL(Config(4).cluster(2).with(policy, 3).run(plain));
  TELL(Config(4).with(policy, 1).run(plain));
  TELL(Config(4).cluster(2).with(cudaLaunchAttributeCooperative, 1).run(plain));
  TELL(Config(264, 1024).cluster(2).with(cudaLaunchAttributeCooperative, 1).run(plain));
  TELL(Config(264, 1024).cluster(8).with(cudaLaunchAttributeCooperative, 1).run(plain));
  TELL(Config(4).with(cudaLaunchAttributeCooperative, 1).run(pair));
  TELL(Config(4).with(cudaLaunchAttributeProgrammaticStreamSerialization, 1).run(plain));
  for (const unsigned size : {0, 2, 3, 4}) {
    Config preferred = Config(8).cluster(2);
    preferred.add(cudaLaunchAttributePreferredClusterDimension).preferredClusterDim = {size, size != 0, size != 0};
    tell(("preferred " + std::to_string(size)).c_str(), preferred.run(plain));
  }
}

void events() {
  cudaStream_t first, second;
  cudaStreamCreate(&first), cudaStreamCreate(&second);
  for (const auto id : {cudaLaunchAttributeProgrammaticEvent, cudaLaunchAttributeLaunchCompletionEvent}) {
    cudaEvent_t untimed, timed;
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming), cudaEventCreate(&timed);
    const auto launch = [&](cudaEvent_t event, int flags) {
      Config config = Config(1).in(first);
      config.add(id).programmaticEvent = {event, flags, 0};
      return config.run(plain);
    };
    TELL(launch(untimed, 0));
    SHOW(cudaStreamWaitEvent(second, untimed));
    SHOW(cudaEventSynchronize(untimed));
    TELL(launch(timed, 0));
    TELL(launch(untimed, 1));
    TELL(launch(nullptr, 0));
  }
}

void directives() {
  DESCRIBE(plain), DESCRIBE(pair), DESCRIBE(alone), DESCRIBE(sixteen), DESCRIBE(unsized), DESCRIBE(up_to_four);
  TELL(chevrons(pair, 4));
  TELL(chevrons(pair, 3));
  TELL(Config(4).cluster(2).run(pair));
  TELL(Config(4).cluster(4).run(pair));
  TELL(Config(4).cluster(1).run(pair));
  TELL(Config(4).cluster(0, 0, 0).run(pair));
  TELL(Config(dim3(2, 2)).cluster(1, 2).run(pair));
  TELL(chevrons(alone, 3));
  TELL(Config(4).cluster(2).run(alone));
  TELL(chevrons(sixteen, dim3(4, 4)));
  SHOW(allow_large(sixteen));
  TELL(chevrons(sixteen, dim3(4, 4)));
  TELL(chevrons(unsized, 4));
  TELL(Config(4).cluster(1).run(unsized));
  TELL(Config(4).cluster(4).run(unsized));
  TELL(chevrons(up_to_four, 8));
  TELL(Config(8).cluster(4).run(up_to_four));
  TELL(Config(8).cluster(8).run(up_to_four));
}

void function_attributes() {
  enum { kMustBeSet = 10, kWidth, kHeight, kDepth, kLarge, kPolicy };
  SHOW(set(plain, kMustBeSet, 1));
  SHOW(set(plain, kMustBeSet, 0));
  SHOW(set(plain, kWidth, -1));
  SHOW(set(plain, kWidth, 2));
  DESCRIBE(plain);
  TELL(chevrons(plain, 4));
  TELL(Config(4).cluster(2).run(plain));
  SHOW(set(plain, kHeight, 1));
  SHOW(set(plain, kDepth, 1));
  DESCRIBE(plain);
  TELL(chevrons(plain, 4));
  TELL(chevrons(plain, 3));
  TELL(Config(4).cluster(2).run(plain));
  TELL(Config(4).cluster(4).run(plain));
  SHOW(set(plain, kWidth, 64));
  TELL(chevrons(plain, 64));
  SHOW(set(plain, kWidth, 0) + set(plain, kHeight, 0) + set(plain, kDepth, 0));
  TELL(chevrons(plain, 3));
  SHOW(set(pair, kWidth, 2));
  SHOW(set(pair, kWidth, 4));
  SHOW(set(pair, kWidth, 0));
  SHOW(set(unsized, kWidth, 2) + set(unsized, kHeight, 1) + set(unsized, kDepth, 1));
  TELL(chevrons(unsized, 4));
  SHOW(set(up_to_four, kWidth, 8) + set(up_to_four, kHeight, 1) + set(up_to_four, kDepth, 1));
  TELL(chevrons(up_to_four, 8));
  SHOW(set(plain, kLarge, 5));
  SHOW(set(plain, kPolicy, 2));
  SHOW(set(plain, kPolicy, 3));
  DESCRIBE(plain), DESCRIBE(pair), DESCRIBE(unsized);
}

void through_the_driver() {
  CUfunction function, fixed;
  cudaGetFuncBySymbol(&function, (const void*)plain), cudaGetFuncBySymbol(&fixed, (const void*)pair);
  const auto launch = [&](unsigned grid, unsigned cluster) {
    CUlaunchAttribute attributes[2] = {{CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION},
                                       {CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE}};
    attributes[0].value.clusterDim = {cluster, 1, 1};
    attributes[1].value.clusterSchedulingPolicyPreference = CU_CLUSTER_SCHEDULING_POLICY_SPREAD;
    const CUlaunchConfig config = {grid, 1, 1, 32, 1, 1, 0, nullptr, attributes, 2};
    return cuLaunchKernelEx(&config, function, nullptr, nullptr);
  };
  TELL(launch(8, 4));
  TELL(launch(6, 4));
  TELL(launch(16, 16));
  TELL(cuLaunchKernel(fixed, 4, 1, 1, 32, 1, 1, 0, nullptr, nullptr, nullptr));
  TELL(cuLaunchKernel(fixed, 5, 1, 1, 32, 1, 1, 0, nullptr, nullptr, nullptr));
}

int run_graph(cudaGraph_t graph) {
  cudaGraphExec_t executable;
  const int status = cudaGraphInstantiate(&executable, graph);
  return status ? 1000 + status : cudaGraphLaunch(executable, 0);
}
void describe_node(cudaGraphNode_t node) {
  cudaKernelNodeAttrValue size{}, policy{};
  const int status = cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributeClusterDimension, &size);
  cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributeClusterSchedulingPolicyPreference, &policy);
  printf("node: %d, %ux%ux%u, policy %d\n", status, size.clusterDim.x, size.clusterDim.y, size.clusterDim.z,
         policy.clusterSchedulingPolicyPreference);
}
int set_cluster(cudaGraphNode_t node, unsigned x, unsigned others = 1) {
  cudaKernelNodeAttrValue value{};
  value.clusterDim = {x, others, others};
  return cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributeClusterDimension, &value);
}
cudaKernelNodeParams node_of(void (*kernel)(), unsigned grid) { return {(void*)kernel, dim3(grid), dim3(32)}; }
int add_node(cudaGraphNode_t* node, cudaGraph_t* graph, cudaKernelNodeParams parameters) {
  cudaGraphCreate(graph, 0);
  return cudaGraphAddKernelNode(node, *graph, nullptr, 0, &parameters);
}
int set_node(cudaGraphNode_t node, cudaKernelNodeParams parameters) { return cudaGraphKernelNodeSetParams(node, &parameters); }

void graphs() {
  cudaGraph_t graph, other;
  cudaGraphNode_t node, second;
  SHOW(add_node(&node, &graph, node_of(plain, 8)));
  describe_node(node);
  SHOW(set_cluster(node, 4));
  describe_node(node);
  TELL(run_graph(graph));
  SHOW(set_cluster(node, 3));
  describe_node(node);
  TELL(run_graph(graph));
  SHOW(set_cluster(node, 4));
  SHOW(set_node(node, node_of(plain, 12)));
  TELL(run_graph(graph));
  SHOW(set_node(node, node_of(plain, 6)));
  TELL(run_graph(graph));
  SHOW(set_node(node, node_of(plain, 8)));

  cudaGraphExec_t executable;
  cudaGraphInstantiate(&executable, graph);
  for (const unsigned grid : {16, 6}) {
    const cudaKernelNodeParams parameters = node_of(plain, grid);
    SHOW(cudaGraphExecKernelNodeSetParams(executable, node, &parameters));
    TELL(cudaGraphLaunch(executable, 0));
  }
  SHOW(set_cluster(node, 2));
  cudaGraphExecUpdateResultInfo info{};
  VALUE(cudaGraphExecUpdate(executable, graph, &info), "%d", info.result);
  TELL(cudaGraphLaunch(executable, 0));

  SHOW(add_node(&second, &other, node_of(plain, 8)));
  SHOW(cudaGraphKernelNodeCopyAttributes(second, node));
  describe_node(second), describe_node(node);
  SHOW(set_cluster(node, 0, 0));
  TELL(run_graph(graph));
  SHOW(add_node(&node, &graph, node_of(pair, 8)));
  describe_node(node);
  TELL(run_graph(graph));
  SHOW(set_cluster(node, 4));
  TELL(run_graph(graph));
  SHOW(add_node(&node, &graph, node_of(pair, 7)));
  SHOW(add_node(&node, &graph, node_of(unsized, 8)));
  TELL(run_graph(graph));
  SHOW(set_cluster(node, 2));
  TELL(run_graph(graph));
}

void captures() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  for (const unsigned size : {4, 3}) {
    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    SHOW(Config(8).cluster(size).with(cudaLaunchAttributeClusterSchedulingPolicyPreference, 2).in(stream).run(plain));
    const int status = cudaStreamEndCapture(stream, &graph);
    printf("end: %d\n", status);
    if (status) continue;
    cudaGraphNode_t node;
    size_t count = 1;
    cudaGraphGetNodes(graph, &node, &count);
    if (count) describe_node(node);
    TELL(run_graph(graph));
  }
}

void ask(const char* label, void (*kernel)(), Config config) {
  int clusters = -1, size = -1;
  const int first = cudaOccupancyMaxActiveClusters(&clusters, kernel, &config.all);
  const int second = cudaOccupancyMaxPotentialClusterSize(&size, kernel, &config.all);
  printf("%s: %d, %d clusters; %d, %d blocks\n", label, first, clusters, second, size);
}
#define ASK(...) ask(#__VA_ARGS__, __VA_ARGS__)

void occupancy() {
  ASK(plain, Config(8));
  ASK(plain, Config(8).cluster(0, 0, 0));
  ASK(plain, Config(8).cluster(2));
  ASK(plain, Config(2).cluster(2));
  ASK(plain, Config(7).cluster(2));
  ASK(plain, Config(0).cluster(2));
  ASK(plain, Config(8, 0).cluster(2));
  ASK(plain, Config(8, 2048).cluster(2));
  ASK(plain, Config(8, 32, 100000).cluster(2));
  ASK(plain, Config(16).cluster(16));
  ASK(pair, Config(8));
  ASK(pair, Config(8).cluster(4));
  ASK(sixteen, Config(dim3(4, 4)));
  ASK(unsized, Config(8));
  ASK(up_to_four, Config(8));
  ASK(up_to_four, Config(8).cluster(8));
  int count;
  VALUE(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, pair, 32, 0), "%d", count);
  allow_large(plain);
  set(plain, cudaFuncAttributeMaxDynamicSharedMemorySize, 200000);
  ASK(plain, Config(8));
  ASK(plain, Config(32).cluster(32));
  ASK(plain, Config(8, 1024, 200000));
  for (const auto [threads, bytes] : {std::pair(32, 200000), {1024, 0}, {640, 0}, {512, 0}, {256, 0}, {128, 0}, {32, 0}}) {
    for (const int policy : {0, 1, 2}) {
      printf("%d threads, %d bytes, policy %d:", threads, bytes, policy);
      for (unsigned size = 1; size <= 16; ++size) {
        Config config(size, threads, bytes);
        config.cluster(size).with(cudaLaunchAttributeClusterSchedulingPolicyPreference, policy);
        cudaOccupancyMaxActiveClusters(&count, plain, &config.all);
        printf(" %d", count);
      }
      puts("");
    }
  }
}

int main() {
  SECTION(shapes);
  SECTION(other_attributes);
  SECTION(events);
  SECTION(directives);
  SECTION(function_attributes);
  SECTION(through_the_driver);
  SECTION(graphs);
  SECTION(captures);
  SECTION(occupancy);
}
