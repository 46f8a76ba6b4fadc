#include "tools/check/async/accumulators.h"

#include <fmt/core.h>

#include "abi/lanes.h"

namespace lockstep::check {
namespace {

bool is_running(const Operation* product) { return product && !(product->end && product->end->has_witness()); }

/// Calls `find` only the first time.
template <class Map, class Find>
auto& remembered(Map& map, const Site& site, const Find& find) {
  const auto found = map.find(&site);
  return found != map.end() ? found->second : map.emplace(&site, find(*site.flow, site.position)).first->second;
}

}  // namespace

Accumulators::Warp& Accumulators::warp() {
  if (event_.warp >= warps_.size()) warps_.resize(event_.warp + 1);
  return warps_[event_.warp];
}

void Accumulators::fence() {
  ++warp().fences;
  warp().unfenced = nullptr;
}

void Accumulators::multiply(const Operation& product) {
  const Site& site = *product.site;
  if (const Site* const writer = std::exchange(warp().unfenced, nullptr); writer || warp().fences == 0) {
    state_.findings.add({Kind::Race, key(&site), key(writer), 0}, [&] {
      return describe(Kind::Race,
                      writer ? "a wgmma takes accumulators that were written after the last wgmma.fence"
                             : "a wgmma comes before any wgmma.fence",
                      "put wgmma.fence before the first wgmma, and again after each change of its registers",
                      {{&site, "wgmma", product.thread}, {writer, "write"}});
    });
  }
  const ValueUses& uses = remembered(uses_, site, uses_before_wait);
  if (uses.computation) {
    report_early(task().kernel->site(site.flow->at(*uses.computation).line, abi::EventKind::Use), product.thread,
                 "read", product);
  }
  carry(*site.flow, uses, {&product, /*is_original=*/true});
}

void Accumulators::carry(const Flow& flow, const ValueUses& uses, Word word) {
  for (const Position store : uses.stores) warp().carriers[&flow.at(store)] = word;
}

void Accumulators::check(const Site& site, uint32_t lanes) {
  if (lanes == 0 || (!loads() && event_.type.kind != abi::EventKind::Store)) return;
  const unsigned lane = *abi::Lanes{lanes};
  std::span<Word> words;
  if (const auto offset = objects_.local_offset(event_.address[lane], thread_of(lane))) {
    const uint64_t first = *offset / kWordBytes, end = (*offset + event_.type.bytes + kWordBytes - 1) / kWordBytes;
    if (warp().words.size() < end) warp().words.resize(end);
    words = std::span(warp().words).subspan(first, end - first);
  }
  if (!loads()) return store(site, thread_of(lane), words);
  for (const Word& word : words) load(site, thread_of(lane), word);
}

void Accumulators::load(const Site& site, uint32_t thread, const Word& word) {
  const bool is_unfenced = word.writer && word.fences == warp().fences && word.fences != 0;
  if (!is_running(word.product) && !is_unfenced) return;
  const ValueUses& uses = remembered(uses_, site, uses_of_load);
  if (is_unfenced && uses.accumulates) warp().unfenced = word.writer;
  if (!is_running(word.product)) return;
  if (uses.computation) report_early(site, thread, "read", *word.product);
  carry(*site.flow, uses, {word.product});
}

void Accumulators::store(const Site& site, uint32_t thread, std::span<Word> words) {
  Word stored;
  if (const auto carrier = warp().carriers.find(&site.instruction()); carrier != warp().carriers.end())
    stored = std::exchange(carrier->second, {});
  const bool carries = is_running(stored.product);
  if (words.empty()) {
    if (carries && !site.instruction().has(".param")) report_early(site, thread, "read", *stored.product);
    return;
  }
  if (!carries) stored = {};
  if (!carries && remembered(computes_, site, stores_computed_value))
    stored = {.writer = &site, .fences = warp().fences};
  for (Word& word : words) {
    if (!carries && word.is_original && is_running(word.product)) report_early(site, thread, "write", *word.product);
    if (!carries || word.product != stored.product) word = stored;
  }
}

void Accumulators::report_early(const Site& site, uint32_t thread, const char* deed, const Operation& product) {
  state_.findings.add({Kind::Race, key(&site), 0, 3}, [&] {
    Finding finding =
        describe(Kind::Race, fmt::format("a {} of an accumulator comes before the wait for its wgmma", deed),
                 "call wgmma.commit_group and then wgmma.wait_group first, with a count that lets this "
                 "group end: 0 waits for all",
                 {{&site, deed, thread}, {product.site, "wgmma"}});
    finding.identifying_notes = 1;
    return finding;
  });
}

}  // namespace lockstep::check
