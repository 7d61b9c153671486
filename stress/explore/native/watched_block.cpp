#include "explore/native/watched_block.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <system_error>

namespace atomverify {
namespace {

/// In blocks. An odd stride reaches every residue of a lock table.
constexpr std::size_t arena_margin = 16;
constexpr std::size_t place_stride = 19;

// Offsets in the arena, most of which is never touched. A stretch is a whole number of any pages.
constexpr std::size_t stretch = 1 << 21;
constexpr std::size_t line_boundary = 1 << 18 | 0x300;
constexpr std::size_t page_boundary = stretch;
constexpr std::size_t unmapped_stretch = 2 * stretch;
constexpr std::size_t room_for_gaps = 4 * stretch;
constexpr std::size_t arena_size = room_for_gaps + widest_gap + stretch;

std::byte* map_arena() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a hint, in a range that Linux leaves empty
  void* const wish = reinterpret_cast<void*>(std::uintptr_t{0x20'0000'0000});
  void* const arena = mmap(wish, arena_size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (arena == MAP_FAILED ||
      mprotect(static_cast<std::byte*>(arena) + unmapped_stretch, stretch, PROT_NONE) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot map memory to explore in");
  }
  // Huge pages would make each touch, and each copy of the process, dear.
  madvise(arena, arena_size, MADV_NOHUGEPAGE);
  return static_cast<std::byte*>(arena);
}

std::size_t offset_in_arena(int place, const Scenario& scenario, const BlockSite& site) {
  switch (site.boundary) {
    case Boundary::cache_line: return line_boundary - site.cut;
    case Boundary::page:
      if (site.cut == 0) {
        return unmapped_stretch + stretch;
      }
      return (site.cut == block_size ? unmapped_stretch : page_boundary) - site.cut;
    case Boundary::none: break;
  }
  const std::size_t blocks = arena_margin + static_cast<std::size_t>(place % WatchedBlock::places) *
                                                place_stride * frame_start(scenario, 1);
  return (site.gap == 0 ? 0 : room_for_gaps) + blocks * block_size;
}

// Only a frame of structs is sure to be aligned.

void lay_out_at(const Scenario& scenario, std::byte* start) {
  if (is_coded(scenario)) {
    lay_out(scenario, reinterpret_cast<Bits*>(start));
  } else {
    *reinterpret_cast<LooseBits*>(start) = scenario.initial;
  }
}

Bits read_at(const Scenario& scenario, const std::byte* start) {
  return is_coded(scenario) ? block_at(scenario, reinterpret_cast<const Bits*>(start))
                            : *reinterpret_cast<const LooseBits*>(start);
}

}  // namespace

WatchedBlock::WatchedBlock() : arena_(map_arena()) {}

WatchedBlock::~WatchedBlock() { munmap(arena_, arena_size); }

void WatchedBlock::reset(int place, const Scenario& scenario, bool scrambled) {
  const BlockSite site = scenario.setting.site.value_or(BlockSite{});
  std::byte* const start = arena_ + offset_in_arena(place, scenario, site);
  block_ = reinterpret_cast<LooseBits*>(start);
  blocks_ = blocks_in_frame(scenario);
  site_ = site;
  lay_out_at(scenario, start);
  if (site.gap != 0) {
    lay_out_at(scenario, start + site.gap);
  }
  garbage_ = scrambled ? ~Bits{0} / 255 * 0x5A : 0;
}

Bits WatchedBlock::contents(const Scenario& scenario) const {
  const Bits near = read_at(scenario, start());
  return site_.gap == 0 ? near : near ^ read_at(scenario, start() + site_.gap) ^ scenario.initial;
}

}  // namespace atomverify
