#include "explore/native/watched_block.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <system_error>

namespace atomverify {
namespace {

/// In blocks. An odd stride reaches every residue of a lock table.
constexpr std::size_t arena_margin = 16;
constexpr std::size_t place_stride = 19;
constexpr std::size_t arena_size =
    (2 * arena_margin + WatchedBlock::places * place_stride) * frame_alignment;

void* map_arena() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a hint, in a range that Linux leaves empty
  void* const wish = reinterpret_cast<void*>(std::uintptr_t{0x20'0000'0000});
  void* arena = mmap(wish, arena_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (arena == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot map memory to explore in");
  }
  return arena;
}

}  // namespace

WatchedBlock::WatchedBlock() : arena_(map_arena()) {}

WatchedBlock::~WatchedBlock() { munmap(arena_, arena_size); }

void WatchedBlock::reset(int place, const Scenario& scenario, bool scrambled) {
  block_ = static_cast<Bits*>(arena_) + arena_margin +
           static_cast<std::size_t>(place % places) * place_stride * frame_start(scenario, 1);
  blocks_ = blocks_in_frame(scenario);
  lay_out(scenario, block_);
  garbage_ = scrambled ? ~Bits{0} / 255 * 0x5A : 0;
}

}  // namespace atomverify
