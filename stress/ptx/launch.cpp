#include "ptx/launch.hpp"

#include <cstring>
#include <random>

#include "ptx/warp.hpp"

namespace atomverify::ptx {
namespace {

Word volume_of(const Dimensions& size) { return Word{size[0]} * size[1] * size[2]; }

bool has_ended(const Thread& thread) {
  return thread.event.kind == EventKind::returned || thread.event.kind == EventKind::exited;
}

bool is_broken(const Thread& thread) { return thread.event.kind >= EventKind::fault; }

class Block {
 public:
  Block(Interpreter& interpreter, const Memory& memory, const Grid& grid)
      : interpreter_(interpreter),
        threads_(volume_of(grid.threads)),
        static_shared_(memory.static_shared_size()),
        dynamic_shared_(grid.dynamic_shared) {}

  void start(unsigned block, const Function& kernel, const void* const* arguments) {
    std::ranges::fill(static_shared_, fresh_byte);
    std::ranges::fill(dynamic_shared_, fresh_byte);
    for (unsigned index = 0; Thread & thread : threads_) {
      thread.block = block;
      thread.index = index++;
      interpreter_.start(thread, kernel, arguments);
    }
  }

  [[nodiscard]] const std::vector<Thread>& threads() const { return threads_; }

  /// Gives each warp one turn or two. Returns whether any thread moved.
  bool advance(std::minstd_rand& random) {
    bool moved = false;
    for (std::size_t first = 0; first < threads_.size(); first += warp_size) {
      const auto warp = std::span(threads_).subspan(
          first, std::min<std::size_t>(warp_size, threads_.size() - first));
      for (auto turns = 1 + random() % 2; turns > 0 && advance(warp); --turns) {
        moved = true;
      }
    }
    return moved || pass_barrier();
  }

 private:
  /// Each lane that can takes one step.
  bool advance(std::span<Thread> warp) {
    WarpEvents events{};
    for (const Thread& thread : warp) {
      events[thread.lane()] = has_ended(thread) ? nullptr : &thread.event;
    }
    std::array<std::optional<Response>, warp_size> responses;
    for (unsigned lane = 0; lane < warp.size(); ++lane) {
      responses[lane] = events[lane] == nullptr ? std::nullopt : respond(events, lane);
    }
    bool moved = false;
    for (Thread& thread : warp) {
      if (const std::optional<Response>& response = responses[thread.lane()]) {
        // A kernel may wait for the clock while it polls.
        thread.clock += thread.clock == 0 ? 0 : 1000;
        interpreter_.resume(thread, *response);
        moved = true;
      }
    }
    return moved;
  }

  std::optional<Response> respond(const WarpEvents& events, unsigned lane) {
    switch (events[lane]->kind) {
      case EventKind::access: return Response{perform(*events[lane])};
      case EventKind::active_mask: return Response{lanes_beside(events, lane)};
      case EventKind::fence:
      case EventKind::long_loop: return Response{};
      case EventKind::collective:
        if (const Attendance attendance = attendance_of(events, lane); attendance.awaited == 0) {
          return collective_response(events, attendance.present, lane);
        }
        return std::nullopt;
      default: return std::nullopt;
    }
  }

  Bits perform(const Event& access) {
    void* bytes = bytes_at(access.address);
    if (is_in_window(access.address, shared_window)) {
      const Word offset = access.address - shared_window;
      bytes = offset < dynamic_shared_start ? &static_shared_[offset]
                                            : &dynamic_shared_[offset - dynamic_shared_start];
    }
    const auto size = static_cast<std::size_t>(access.instruction->width() / 8);
    Bits found = 0;
    std::memcpy(&found, bytes, size);
    const Bits stored = stored_by(access, found);
    std::memcpy(bytes, &stored, size);
    return found;
  }

  bool pass_barrier() {
    std::vector<Thread*> waiting;
    Word ayes = 0;
    for (Thread& thread : threads_) {
      if (has_ended(thread)) {
        continue;
      }
      waiting.push_back(&thread);
      if (thread.event.kind != EventKind::block_barrier ||
          thread.event.control != waiting.front()->event.control) {
        return false;
      }
      ayes += static_cast<Word>(thread.event.value);
    }
    for (Thread* thread : waiting) {
      const Qualifiers& reduction = thread->event.instruction->qualifiers;
      const bool holds = reduction.has("and") ? ayes == waiting.size() : ayes > 0;
      interpreter_.resume(*thread, {reduction.has("popc") ? ayes : Word{holds}});
    }
    return !waiting.empty();
  }

  Interpreter& interpreter_;
  std::vector<Thread> threads_;
  std::vector<std::uint8_t> static_shared_;
  std::vector<std::uint8_t> dynamic_shared_;
};

}  // namespace

std::optional<Thread> launch(const Program& program, const Function& kernel, const Grid& grid,
                             const void* const* arguments) {
  Interpreter interpreter(program, grid);
  std::minstd_rand random;
  const Word blocks = volume_of(grid.blocks);
  std::vector<Block> resident(std::min<Word>(blocks, multiprocessors),
                              Block(interpreter, program.memory(), grid));
  for (Word next = 0; next < blocks;) {
    const auto wave = std::span(resident).first(std::min<Word>(resident.size(), blocks - next));
    for (Block& block : wave) {
      block.start(static_cast<unsigned>(next++), kernel, arguments);
    }
    for (bool moved = true; moved;) {
      moved = false;
      for (Block& block : wave) {
        moved = block.advance(random) || moved;
        if (const auto broken = std::ranges::find_if(block.threads(), is_broken);
            broken != block.threads().end()) {
          return *broken;
        }
      }
    }
    for (const Block& block : wave) {
      if (const auto stuck = std::ranges::find_if_not(block.threads(), has_ended);
          stuck != block.threads().end()) {
        return *stuck;
      }
    }
  }
  return std::nullopt;
}

}  // namespace atomverify::ptx
