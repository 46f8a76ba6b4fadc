// Looking into a capture and steering it, capturing into a graph that exists, and objects that graphs keep alive.
#include <atomic>

#include "graph_cases.h"

cudaStream_t s, t;
cudaStreamCaptureStatus status;
unsigned long long id;
cudaGraph_t seen;
const Node* after;
size_t count;
int info(cudaStream_t stream) { return cudaStreamGetCaptureInfo(stream, &status, &id, &seen, &after, nullptr, &count); }
const cudaStreamCaptureMode global = cudaStreamCaptureModeGlobal;

void steering() {
  cudaGraph_t g = fresh();
  cudaStreamCreate(&s); cudaStreamCreate(&t);
  id = count = 77; seen = g;
  VALUE(info(s), "%d %llu %d %zu", status, id, seen == g, count); SHOW(cudaStreamGetCaptureInfo(s, nullptr)); SHOW(cudaStreamUpdateCaptureDependencies(s, nullptr, nullptr, 0));
  cudaStreamBeginCapture(s, global);
  VALUE(info(s), "%d %zu %d", status, count, nodes(seen)); SHOW(cudaStreamGetCaptureInfo(s, &status)); SHOW(info(0));
  const unsigned long long first = id;
  digit<<<1, 1, 0, s>>>(d, 1);
  VALUE(info(s), "%zu %d %d", count, after[0] == node_at(seen, 0), id == first); SHOW(cudaStreamGetCaptureInfo(s, &status, nullptr, nullptr, &after));
  cudaEvent_t event; cudaEventCreate(&event); cudaEventRecord(event, s); cudaStreamWaitEvent(t, event);
  VALUE(info(t), "%d %zu %d", status, count, id == first);
  Node own = add_digit(seen, 2, after[0]), foreign = add_digit(g, 5);
  SHOW(cudaStreamUpdateCaptureDependencies(s, &own, nullptr, 1, 2)); SHOW(cudaStreamUpdateCaptureDependencies(s, nullptr, nullptr, 1)); SHOW(cudaStreamUpdateCaptureDependencies(s, &foreign, nullptr, 1));
  SHOW(cudaStreamUpdateCaptureDependencies(s, &own, nullptr, 1, cudaStreamAddCaptureDependencies)); VALUE(info(s), "%d %zu", status, count);
  SHOW(cudaStreamUpdateCaptureDependencies(s, &own, nullptr, 1, cudaStreamAddCaptureDependencies)); VALUE(info(s), "%d %zu", status, count);
  SHOW(cudaStreamUpdateCaptureDependencies(s, &own, nullptr, 1, cudaStreamSetCaptureDependencies)); VALUE(info(s), "%zu", count);
  digit<<<1, 1, 0, s>>>(d, 3);
  VALUE(cudaStreamEndCapture(s, &g), "%d %d %d", g == seen, nodes(g), edges(g)); SHOW(run(g));
  cudaStreamBeginCapture(s, global); VALUE(info(s), "%d", id != first);
  digit<<<1, 1, 0, s>>>(d, 1); SHOW(cudaStreamUpdateCaptureDependencies(s, nullptr, nullptr, 0, cudaStreamSetCaptureDependencies)); digit<<<1, 1, 0, s>>>(d + 1, 2);
  printf("a captured node left behind: %d\n", cudaStreamEndCapture(s, &g));
  cudaStreamBeginCapture(s, global); info(s); add_digit(seen, 1); digit<<<1, 1, 0, s>>>(d + 1, 2);
  printf("an added node left behind: %d\n", cudaStreamEndCapture(s, &g));
  cudaStreamBeginCapture(s, global); cudaStreamSynchronize(s);
  seen = nullptr; VALUE(info(s), "%d %d", status, seen != nullptr); SHOW(cudaStreamUpdateCaptureDependencies(s, nullptr, nullptr, 0)); cudaStreamEndCapture(s, &g);
  cudaGraphExec_t e;
  cudaStreamBeginCapture(s, cudaStreamCaptureModeRelaxed); digit<<<1, 1, 0, s>>>(d, 1); info(s);
  SHOW(cudaGraphClone(&g, seen)); SHOW(cudaGraphInstantiate(&e, seen, 0)); SHOW(cudaGraphDestroyNode(after[0])); VALUE(info(s), "%d %zu", status, count); SHOW(cudaGraphDestroy(seen));
}

void into_a_graph() {
  cudaGraph_t g = fresh(), out = nullptr;
  cudaStreamCreate(&s); cudaStreamCreate(&t);
  Node a = add_digit(g, 1), foreign = add_digit(fresh(), 5);
  add_kernel(g, nullptr, digit, d + 1, 1);
  SHOW(cudaStreamBeginCaptureToGraph(s, g, &foreign, nullptr, 1, global)); SHOW(cudaStreamBeginCaptureToGraph(s, g, nullptr, nullptr, 1, global)); SHOW(cudaStreamBeginCaptureToGraph(0, g, nullptr, nullptr, 0, global));
  SHOW(cudaStreamBeginCaptureToGraph(s, g, &a, nullptr, 1, global)); VALUE(info(s), "%d %zu", seen == g, count);
  digit<<<1, 1, 0, s>>>(d, 2);
  VALUE(cudaStreamEndCapture(s, &out), "%d %d", out == g, nodes(g)); SHOW(run(g));
  Node b = node_at(g, 2);
  cudaStreamBeginCaptureToGraph(s, g, &b, nullptr, 1, global); digit<<<1, 1, 0, s>>>(d, 3); SHOW(cudaStreamEndCapture(s, nullptr)); SHOW(run(g));
  cudaStreamBeginCaptureToGraph(s, g, nullptr, nullptr, 0, global);
  cudaEvent_t event; cudaEventCreate(&event); cudaEventRecord(event, s); cudaStreamWaitEvent(t, event); digit<<<1, 1, 0, t>>>(d, 3);
  VALUE(cudaStreamEndCapture(s, &out), "%d", out != nullptr);
  g = fresh(); cudaStreamBeginCaptureToGraph(s, g, nullptr, nullptr, 0, global);
  SHOW(cudaStreamBeginCaptureToGraph(t, g, nullptr, nullptr, 0, global)); SHOW(cudaStreamEndCapture(t, &out)); SHOW(cudaStreamEndCapture(s, &out));
  SHOW(cudaStreamBeginCaptureToGraph(s, nullptr, nullptr, nullptr, 0, global));
}

std::atomic<int> destroyed, call_in_destructor;
void destroy(void*) { call_in_destructor = cudaStreamQuery(0); ++destroyed; }
// A destructor may run on another thread, a little later.
int gone(bool expected) {
  for (int i = 0; i < (expected ? 1000 : 30) && !destroyed; ++i) usleep(1000);
  return destroyed.exchange(0);
}
cudaUserObject_t make(unsigned references = 1) {
  cudaUserObject_t object;
  cudaUserObjectCreate(&object, nullptr, destroy, references, cudaUserObjectNoDestructorSync);
  return object;
}

void user_objects() {
  cudaGraph_t g = fresh(), clone;
  cudaUserObject_t o;
  SHOW(cudaUserObjectCreate(&o, nullptr, destroy, 1, 0)); SHOW(cudaUserObjectCreate(&o, nullptr, destroy, 0, 1)); SHOW(cudaUserObjectCreate(&o, nullptr, nullptr, 1, 1)); SHOW(cudaUserObjectCreate(nullptr, nullptr, destroy, 1, 1)); SHOW(cudaUserObjectCreate(&o, nullptr, destroy, 1u << 31, 1));
  o = make(2);
  SHOW(cudaUserObjectRetain(o, 0)); SHOW(cudaUserObjectRetain(o, 1u << 31)); SHOW(cudaUserObjectRelease(o, 0)); SHOW(cudaUserObjectRetain(nullptr)); SHOW(cudaUserObjectRetain(o)); SHOW(cudaUserObjectRelease(o, 2)); SHOW(gone(false)); SHOW(cudaUserObjectRelease(o)); SHOW(gone(true)); SHOW(call_in_destructor);
  o = make();
  SHOW(cudaGraphRetainUserObject(g, o, 1, 2)); SHOW(cudaGraphRetainUserObject(g, o, 0)); SHOW(cudaGraphRetainUserObject(g, o, 2)); cudaUserObjectRelease(o); SHOW(gone(false));
  SHOW(cudaGraphReleaseUserObject(g, o)); SHOW(gone(false)); SHOW(cudaGraphReleaseUserObject(g, o)); SHOW(gone(true));
  add_digit(g, 1);
  SHOW(cudaGraphRetainUserObject(g, make(), 1, cudaGraphUserObjectMove)); cudaGraphClone(&clone, g);
  cudaGraphExec_t e = ready(g);
  cudaGraphDestroy(g); SHOW(gone(false)); cudaGraphDestroy(clone); SHOW(gone(false)); SHOW(run(e)); cudaGraphExecDestroy(e); cudaDeviceSynchronize(); SHOW(gone(true));
  g = fresh(); clone = fresh(); add_digit(g, 1); cudaGraphRetainUserObject(g, make(), 1, cudaGraphUserObjectMove);
  Node n; cudaGraphAddChildGraphNode(&n, clone, nullptr, 0, g); cudaGraphDestroy(g); SHOW(gone(false)); cudaGraphDestroyNode(n); SHOW(gone(true));
  g = fresh(); clone = fresh(); add_digit(g, 1); add_digit(clone, 2); cudaGraphRetainUserObject(g, make(), 1, cudaGraphUserObjectMove);
  e = ready(g); cudaGraphDestroy(g); SHOW(update(e, clone)); cudaDeviceSynchronize(); SHOW(gone(true));
}

int main() { SECTION(steering); SECTION(into_a_graph); SECTION(user_objects); }
