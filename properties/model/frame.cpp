#include "model/frame.hpp"

#include <cstring>

#include "model/fields.hpp"

namespace atomverify {

void lay_out_structs(const Scenario& scenario, Bits* frame) {
  const Step& step = scenario.steps.front();
  const std::size_t size = step.coding.size;
  std::fill_n(frame, blocks_in_frame(step), Bits{0});
  for (std::size_t slot = 0; slot < 2; ++slot) {
    ValueBytes bytes = bytes_of(code_at(scenario.initial, slot));
    if (step.coding.dirty_padding && slot == 0) {
      ValueBytes dirty;
      dirty.fill(0xA5);
      copy_fields(*step.custom, dirty.data(), bytes.data());
      bytes = dirty;
    }
    std::memcpy(reinterpret_cast<char*>(frame) + step.coding.start + slot * size, bytes.data(),
                size);
  }
}

Bits codes_at(const Scenario& scenario, const Bits* frame) {
  const Step& step = scenario.steps.front();
  const std::size_t size = step.coding.size;
  const Bits touched = touched_bytes(scenario);
  const auto code_in = [&](std::size_t slot) {
    const char* bytes = reinterpret_cast<const char*>(frame) + step.coding.start + slot * size;
    if (code_at(touched, slot) != 0) {
      return static_cast<Code>(value_of(step, bytes));
    }
    // A neighbour may be any object, so all of its bytes count, and it may be any code.
    const Code initial = code_at(scenario.initial, slot);
    return std::memcmp(bytes, bytes_of(initial).data(), size) == 0 ? initial : code_of(bytes, size);
  };
  return block_of(code_in(0), code_in(1));
}

CallBytes call_bytes(const Step& step, const Operands& operands, Bits old) {
  CallBytes call{};
  const auto put = [&](unsigned char* bytes, Bits value) {
    std::memcpy(bytes, bytes_of(value, step.is_coded()).data(), max_type_size);
  };
  put(call.a, operands.a);
  put(call.b, operands.b);
  put(call.value, old);
  return call;
}

Bits value_of(const Step& step, const void* bytes) {
  ValueBytes value{};
  if (step.custom->is_padded) {
    copy_fields(*step.custom, value.data(), static_cast<const unsigned char*>(bytes));
  } else {
    std::memcpy(value.data(), bytes, static_cast<std::size_t>(step.bytes().size));
  }
  return bits_of(value, step.is_coded());
}

}  // namespace atomverify
