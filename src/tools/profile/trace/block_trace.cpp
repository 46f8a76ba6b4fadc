#include "tools/profile/trace/block_trace.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

#include "abi/events.h"
#include "abi/lanes.h"
#include "abi/memory.h"
#include "gpu/requests.h"

namespace lockstep::profile {
namespace {

using abi::EventKind;
using abi::kWarpSize;
using abi::Lanes;
using gpu::kLineBytes;
using Kind = BlockTrace::Entry::Kind;

bool is_atomic(const abi::Event& event) {
  return event.type.kind != EventKind::Load && event.type.kind != EventKind::Store;
}

/// Of a whole warp, which is what most requests are.
bool is_consecutive(const abi::Event& event) {
  uint64_t differences = ~event.lanes;
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    differences |= (event.address[lane] - event.address[0]) ^ (lane * event.type.bytes);
  return differences == 0;
}

/// The words from the first of those bytes to the last, as far as their line goes.
uint32_t words_of(uint64_t address, unsigned bytes) {
  const unsigned first = address % kLineBytes / 4,
                 end = std::min<uint64_t>(address % kLineBytes + bytes + 3, kLineBytes) / 4;
  return ((uint64_t{1} << end) - 1) >> first << first;
}

/// The piece of that line among the request's, which start at `first`.
BlockTrace::Piece& piece_at(std::vector<BlockTrace::Piece>& pieces, size_t first, uint64_t line, uint64_t& highest) {
  if (line <= highest) {
    for (size_t index = pieces.size(); index-- > first;) {
      if (pieces[index].line == line) return pieces[index];
    }
  }
  highest = std::max(highest, line);
  return pieces.emplace_back(line);
}

}  // namespace

BlockTrace::BlockTrace(const MachineCode& code, const gpu::Speeds& speeds, uint32_t warps, uint32_t depth,
                       const FindBuffer& find)
    : depth(depth), warps(warps), code_(code), speeds_(speeds), find_(find) {}

void BlockTrace::restart(abi::Range shared, abi::Range cluster, abi::Range local) {
  for (Warp& warp : warps) {
    warp.entries.clear();
    warp.pieces.clear();
    warp.barriers.clear();
    warp.visits.assign(code_.stretches.size(), 0);
    warp.skips = false;
  }
  for (Buffer& buffer : buffers) buffer = {buffer.range, buffer.is_stray};
  lanes.assign(code_.stretches.size(), 0);
  shared_float_atomics_.clear();
  shared_ = shared;
  cluster_ = cluster;
  local_ = local;
}

void BlockTrace::observe(const abi::Event& event) {
  if (event.type.kind == EventKind::Async || event.type.kind == EventKind::CopiesLanded) return note_barrier(event);
  // How long a warp spins here says nothing of a GPU.
  if (event.type.waiting || event.lanes == 0) return;
  Warp& warp = warps[event.warp];
  if (event.type.kind == EventKind::Stretch) {
    const uint32_t stretch = code_.stretch_at(event.site);
    if (stretch == ptx::kNone) return;
    lanes[stretch] += std::popcount(event.lanes);
    warp.skips = warp.visits[stretch]++ >= depth;
    if (!warp.skips) warp.entries.push_back({stretch, Kind::Stretch});
    return;
  }
  if (event.type.kind > EventKind::CompareAndSwap) return;
  const uint32_t index = code_.access_at(event.site);
  const uint64_t first = event.address[*Lanes{event.lanes}];
  if (index == ptx::kNone || local_.contains(first)) return;
  if (static_cast<abi::Space>(event.type.space) == abi::Space::Constant || cluster_.contains(first)) {
    if (!warp.skips) add_shared(event, index);
    return;
  }
  const uint16_t number = buffer_of(first);
  Buffer& buffer = buffers[number];
  const uint64_t last = event.address[std::bit_width(event.lanes) - 1];
  buffer.lowest = std::min({buffer.lowest, first, last});
  buffer.highest = std::max({buffer.highest, first, last});
  if (!warp.skips) add_global(event, index, number);
}

void BlockTrace::note_barrier(const abi::Event& event) {
  Warp& warp = warps[event.warp];
  if (event.lanes == 0 || !shared_.contains(event.address[*Lanes{event.lanes}])) return;
  const uint16_t barrier = (event.address[*Lanes{event.lanes}] - shared_.start) / sizeof(uint64_t);
  if (event.type.kind == EventKind::CopiesLanded) {
    if (std::erase(warp.barriers, barrier) != 0)
      warp.entries.push_back({.index = ptx::kNone, .kind = Kind::Landing, .barrier = barrier});
    return;
  }
  const uint32_t index = code_.access_at(event.site);
  for (Entry& entry : std::views::reverse(warp.entries)) {
    if (warp.skips || entry.kind != Kind::Load || entry.index != index || entry.barrier != 0) break;
    entry.barrier = barrier;
    if (!std::ranges::count(warp.barriers, barrier)) warp.barriers.push_back(barrier);
  }
}

uint16_t BlockTrace::buffer_of(uint64_t address) {
  // What lies in no allocation, such as the device's heap, goes by the gibibyte. Very many allocations are one.
  constexpr uint64_t kStrayBytes = 1 << 30, kMostBuffers = 256;
  const auto holds = [&](const Buffer& each) { return !each.is_stray && each.range.contains(address); };
  if (const auto found = std::ranges::find_if(buffers, holds); found != buffers.end()) return found - buffers.begin();
  Buffer buffer = {find_(address)};
  if (buffer.range.size == 0) buffer = {.range = {address / kStrayBytes * kStrayBytes, kStrayBytes}, .is_stray = true};
  const auto is_same = [&](const Buffer& each) { return each.range.start == buffer.range.start; };
  if (const auto found = std::ranges::find_if(buffers, is_same); found != buffers.end()) return found - buffers.begin();
  if (buffers.size() < kMostBuffers) buffers.push_back(buffer);
  return buffers.size() - 1;
}

/// Or constant.
void BlockTrace::add_shared(const abi::Event& event, uint32_t index) {
  const Step& step = code_.steps[index];
  const uint64_t first = event.address[*Lanes{event.lanes}];
  const gpu::Request request = {event.address, event.lanes, std::max<unsigned>(step.merged_bytes, event.type.bytes)};
  const auto is_remote = [&](unsigned lane) { return !shared_.contains(event.address[lane]); };
  if (const uint32_t remote =
          cluster_.size != shared_.size && cluster_.contains(first) ? abi::lanes_where(event.lanes, is_remote) : 0) {
    const auto sectors = static_cast<uint8_t>(gpu::sectors({event.address, remote, event.type.bytes}).actual);
    return warps[event.warp].entries.push_back({index, Kind::RemoteShared, sectors, sectors});
  }
  gpu::Cost cost = {0, 0};
  if (step.merged_bytes != 0 && first % step.merged_bytes >= event.type.bytes) {
    // The access of the first word has paid for this one.
  } else if (!cluster_.contains(first)) {
    cost = {gpu::distinct_addresses(request), 1};
  } else if (is_atomic(event) && !step.combines_lanes) {
    std::array<uint8_t, gpu::kBanks> depths{};
    for (const unsigned lane : Lanes{event.lanes}) {
      const uint64_t word = (event.address[lane] - cluster_.start) % abi::kSharedWindow / gpu::kBankBytes;
      ++depths[word % gpu::kBanks];
      if (!step.adds_reals) continue;
      if (word >= shared_float_atomics_.size()) shared_float_atomics_.resize(word + 1);
      ++shared_float_atomics_[word];
    }
    // Lanes with one address take turns however the words are laid out.
    cost = {std::ranges::max(depths), std::ranges::max(depths) - gpu::wavefronts(request, false).actual + 1};
  } else if (request.bytes <= gpu::kBankBytes && is_consecutive(event)) {
    cost = {1, 1};
  } else {
    cost = gpu::wavefronts(request, event.type.kind == EventKind::Load);
  }
  warps[event.warp].entries.push_back({index, cluster_.contains(first) ? Kind::Shared : Kind::Constant,
                                       static_cast<uint8_t>(cost.actual), static_cast<uint8_t>(cost.ideal)});
}

void BlockTrace::add_global(const abi::Event& event, uint32_t index, uint16_t buffer) {
  Warp& warp = warps[event.warp];
  const unsigned bytes = event.type.bytes;
  const size_t first = warp.pieces.size();
  const unsigned fewest_passes = std::max(1U, bytes / gpu::kBankBytes);
  unsigned passes = fewest_passes, words = 0;
  if (!is_atomic(event) && is_consecutive(event)) {
    for (uint64_t at = event.address[0], end = at + kWarpSize * bytes; at < end;
         at = (at / kLineBytes + 1) * kLineBytes)
      warp.pieces.push_back({at / kLineBytes, words_of(at, end - at), {}});
  } else {
    uint64_t highest = 0;
    for (const unsigned lane : Lanes{event.lanes}) {
      const uint64_t address = event.address[lane];
      Piece& piece = piece_at(warp.pieces, first, address / kLineBytes, highest);
      piece.words |= words_of(address, bytes);
      if (!is_atomic(event)) continue;
      const auto shares = [&](unsigned other) { return event.address[other] == address; };
      uint8_t& turns = piece.turns[address % kLineBytes / gpu::kSectorBytes];
      turns = turns == 0 || code_.steps[index].combines_lanes
                  ? 1
                  : std::max<int>(turns, std::popcount(abi::lanes_where(event.lanes, shares)));
    }
    // Within one line no two words share a bank.
    if (warp.pieces.size() > first + 1) passes = gpu::wavefronts({event.address, event.lanes, bytes}, false).actual;
  }
  const unsigned lines = warp.pieces.size() - first, lines_per_pass = std::lround(speeds_.l1_lines_per_pass);
  for (const Piece& piece : std::span(warp.pieces).subspan(first)) words += std::popcount(piece.words);
  passes = std::max(passes, (lines + lines_per_pass - 1) / lines_per_pass);
  // A bulk copy goes past L1 to shared memory.
  if (code_.steps[index].is_bulk) passes = (std::popcount(event.lanes) * bytes + kLineBytes - 1) / kLineBytes;
  const unsigned asked = std::min(words * gpu::kBankBytes, std::popcount(event.lanes) * bytes);
  warp.entries.push_back({index,
                          is_atomic(event)                     ? Kind::Atomic
                          : event.type.kind == EventKind::Load ? Kind::Load
                                                               : Kind::Store,
                          static_cast<uint8_t>(passes), static_cast<uint8_t>(std::min(passes, fewest_passes)),
                          static_cast<uint8_t>(lines),
                          static_cast<uint8_t>((asked + gpu::kSectorBytes - 1) / gpu::kSectorBytes), buffer});
}

uint32_t BlockTrace::most_on_a_shared_float() const {
  return shared_float_atomics_.empty() ? 0 : std::ranges::max(shared_float_atomics_);
}

}  // namespace lockstep::profile
