// A frame is the real memory of one run of a scenario. For most types that is the block itself. For
// a coded one it holds the two structs that the block names, side by side as in an array.
#pragma once

#include "model/scenario.hpp"

namespace atomverify {

/// Enough for any scenario.
inline constexpr std::size_t max_frame_size = 256;
inline constexpr std::size_t frame_alignment = max_type_size;

struct alignas(frame_alignment) AnyFrame {
  std::array<Bits, max_frame_size / block_size> blocks;
};

/// So many blocks, of which the first may start any frame.
class FrameMemory {
 public:
  explicit FrameMemory(std::size_t blocks)
      : frames_(round_up(blocks * block_size, max_frame_size) / max_frame_size) {}

  Bits* at(std::size_t block) { return reinterpret_cast<Bits*>(frames_.data()) + block; }

 private:
  std::vector<AnyFrame> frames_;
};

inline bool is_coded(const Scenario& scenario) {
  return !scenario.steps.empty() && scenario.steps.front().is_coded();
}

/// In blocks. The frame of a coded step ends with a margin, and keeps the next one aligned.
inline std::size_t blocks_in_frame(const Step& step) {
  const std::size_t used = step.coding.start + std::size_t{2} * step.coding.size + block_size;
  return step.is_coded() ? round_up(used, frame_alignment) / block_size : 1;
}

inline std::size_t blocks_in_frame(const Scenario& scenario) {
  return is_coded(scenario) ? blocks_in_frame(scenario.steps.front()) : 1;
}

/// Rounds an index of a block up to one at which a frame of the scenario may start.
inline std::size_t frame_start(const Scenario& scenario, std::size_t index) {
  return is_coded(scenario) ? round_up(index, frame_alignment / block_size) : index;
}

void lay_out_structs(const Scenario& scenario, Bits* frame);
Bits codes_at(const Scenario& scenario, const Bits* frame);

/// Writes the scenario's initial block.
inline void lay_out(const Scenario& scenario, Bits* frame) {
  if (is_coded(scenario)) {
    lay_out_structs(scenario, frame);
  } else {
    *frame = scenario.initial;
  }
}

/// The block that the frame now stands for. The padding of a struct that a step uses is left out.
inline Bits block_at(const Scenario& scenario, const Bits* frame) {
  return is_coded(scenario) ? codes_at(scenario, frame) : *frame;
}

/// A call of the step with these operands, on a cell that holds `old` if it is for a meaning.
CallBytes call_bytes(const Step& step, const Operands& operands, Bits old = 0);

/// The value of the step's type that has these bytes, whatever is in their padding.
Bits value_of(const Step& step, const void* bytes);

/// On a GPU these calls have records, and a dispatcher, of their own.
inline bool goes_by_bytes(const Step& step) {
  return step.is_coded() || is_user_defined(step.operation);
}

/// The bytes that a wide write takes along: both structs, or the block.
inline Cell surroundings_of(const Step& step) {
  return step.is_coded() ? Cell{step.coding.start, 2 * step.coding.size} : Cell{0, block_size};
}

inline Reply reply_of(const Step& step, const CallBytes& call) {
  return {reveals_value(step.form) ? value_of(step, call.value) : 0,
          reveals_swap(step.form) && call.succeeded};
}

}  // namespace atomverify
