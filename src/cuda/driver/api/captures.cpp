// Capturing streams as graphs.
#include "cuda/driver/api/entry.h"
#include "cuda/driver/api/graph_entry.h"

using namespace lockstep;
using namespace lockstep::driver;

CUresult cuStreamBeginCapture(CUstream handle, CUstreamCaptureMode mode) {
  return on_stream(handle, [&](Stream& stream) {
    require(mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
    stream.begin_capture(mode, Graph::create(), {});
  });
}

// Edge data can only let a node start early, so in a capture each edge is an ordinary one.
CUresult cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph, const CUgraphNode* after,
                                     const CUgraphEdgeData* /*edge_data*/, size_t count, CUstreamCaptureMode mode) {
  return on_stream(stream, [&](Stream& found) {
    require(mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
    const std::shared_ptr<Graph> target = Graph::find(graph);
    found.begin_capture(mode, target, target->indices_of(after, count));
  });
}

CUresult cuStreamEndCapture(CUstream handle, CUgraph* graph) {
  return on_stream(handle, [&](Stream& stream) {
    if (graph) *graph = nullptr;
    const std::shared_ptr<Graph> captured = stream.end_capture();
    if (graph) *graph = captured->parent ? captured->handle : publish(captured);
  });
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  return initialized([&] {
    require(pointee(mode) <= CU_STREAM_CAPTURE_MODE_RELAXED);
    std::swap(*mode, thread_capture_mode());
  });
}

CUresult cuStreamIsCapturing(CUstream handle, CUstreamCaptureStatus* status) {
  return on_stream(handle, [&](Stream& stream) { pointee(status) = stream.capture_status(); });
}

CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id, CUgraph* graph,
                                const CUgraphNode** dependencies, const CUgraphEdgeData** edge_data, size_t* count) {
  return on_stream(stream, [&](Stream& found) {
    require(dependencies != nullptr || edge_data == nullptr);
    pointee(status) = found.capture_status();
    if (*status != CU_STREAM_CAPTURE_STATUS_ACTIVE) return;
    const CaptureView view = found.view_capture();
    if (id) *id = view.id;
    if (graph) *graph = view.graph;
    if (dependencies) *dependencies = view.frontier.data();
    if (edge_data) *edge_data = view.edge_data;
    if (count) *count = view.frontier.size();
  });
}

CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode* nodes, const CUgraphEdgeData* /*edge_data*/,
                                           size_t count, unsigned int flags) {
  return on_stream(stream, [&](Stream& found) {
    require(flags <= CU_STREAM_SET_CAPTURE_DEPENDENCIES);
    found.steer_capture(nodes, count, /*replaces=*/flags == CU_STREAM_SET_CAPTURE_DEPENDENCIES);
  });
}
