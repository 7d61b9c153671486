#include "explore/ptx/run_memory.hpp"

#include <cstring>

namespace atomverify::ptx {
namespace {

constexpr Word page_bytes = 4096;
/// It ends a line of a GPU's cache, and so one of a CPU's too.
constexpr Word inner_line_end = page_bytes + Word{3} * 128;

/// Beyond either end of the arena there is nothing.
Word offset_in_arena(const BlockSite& site, Word arena_size) {
  switch (site.boundary) {
    case Boundary::cache_line: return inner_line_end - site.cut;
    case Boundary::page:
      return site.cut == 0 ? 0 : (site.cut == block_size ? arena_size : page_bytes) - site.cut;
    case Boundary::none: break;
  }
  return inner_line_end + block_size;
}

}  // namespace

Bits RunMemory::run_at(Word location) const {
  if (const auto found = written_.find(location); found != written_.end()) {
    return found->second;
  }
  Bits bytes = fresh_bits;
  if (location - shared_window >= max_threads * window_size) {
    // The rest of an allocation's last page can be read, though no thread gets to see it.
    std::memcpy(&bytes, bytes_at(location), sizeof bytes);
  }
  return bytes;
}

void RunMemory::write(Location access, Bits value) {
  const Bits bytes = cell_of(access).write(run_at(run_of(access)), value);
  written_[run_of(access)] = bytes;
}

bool FrameSite::exists(const Subject& subject, const Scenario& scenario) {
  const std::optional<BlockSite>& site = scenario.setting.site;
  return !site || (!is_coded(scenario) && site->gap + 2 * page_bytes <= subject.arena.size);
}

FrameSite::FrameSite(const Subject& subject, const Scenario& scenario, int variant, unsigned block)
    : scenario_(scenario),
      site_(scenario.setting.site.value_or(BlockSite{})),
      block_(block),
      address_(scenario.setting.site
                   ? subject.arena.address + offset_in_arena(site_, subject.arena.size)
                   : subject.address_for(scenario, variant)) {}

Word FrameSite::address_of(int offset) const {
  return address_ + static_cast<Word>(offset) + (offset >= site_.cut ? site_.gap : 0);
}

bool FrameSite::holds(Word location) const {
  const Word offset = location - this->location();
  return offset < site_.cut ||
         offset - site_.gap - site_.cut < blocks_in_frame(scenario_) * block_size - site_.cut;
}

void FrameSite::lay_out_in(RunMemory& memory) const {
  if (scenario_.setting.site) {
    for (int offset = 0; offset < block_size; ++offset) {
      memory.write(byte_at(offset), Cell{offset, 1}.read(scenario_.initial));
    }
    return;
  }
  AnyFrame frame{};
  lay_out(scenario_, frame.blocks.data());
  for (std::size_t i = 0; i < blocks_in_frame(scenario_); ++i) {
    memory.write({location() + i * block_size, block_size}, frame.blocks.at(i));
  }
}

Bits FrameSite::block_in(const std::function<Bits(Word location)>& run_at) const {
  if (scenario_.setting.site) {
    Bits block = 0;
    for (int offset = 0; offset < block_size; ++offset) {
      const Location byte = byte_at(offset);
      block = Cell{offset, 1}.write(block, cell_of(byte).read(run_at(run_of(byte))));
    }
    return block;
  }
  AnyFrame frame;
  for (std::size_t i = 0; i < blocks_in_frame(scenario_); ++i) {
    frame.blocks.at(i) = run_at(location() + i * block_size);
  }
  return block_at(scenario_, frame.blocks.data());
}

}  // namespace atomverify::ptx
