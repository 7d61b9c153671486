#include "model/frame.hpp"

#include <numeric>

#include "model/fields.hpp"
#include "support/catch.hpp"

namespace atomverify::testing {
namespace {

Code counting_from(unsigned char first) {
  ValueBytes bytes{};
  std::iota(bytes.begin(), bytes.end(), first);
  return code_of(bytes);
}

/// A store on `struct { char; long; char; }`.
Entries padded_store() {
  const UserDefinition definition{.type_name = "padded",
                                  .layout = {{{ValueType::i8, FieldKind::number, 0},
                                              {ValueType::i64, FieldKind::number, 8},
                                              {ValueType::i8, FieldKind::number, 16}},
                                             3,
                                             24,
                                             8,
                                             true}};
  return {
      entry_of({Operation::store, ValueType::u64, Form::nothing, 1, "Padded", "", &definition})};
}

}  // namespace

TEST_CASE("Codes are equal just if their bytes are, and are written out in full") {
  CHECK(counting_from(1) == counting_from(1));
  CHECK(counting_from(1) != counting_from(2));
  CHECK(bytes_of(counting_from(1)).back() == 64);
  CHECK(code_of("\5", 1) == 5);

  for (const Bits bits : {Bits{0}, ~Bits{0}, Bits{counting_from(1)}, block_of(7, counting_from(2)),
                          block_of(counting_from(1), counting_from(3))}) {
    CHECK((from_hexadecimal(hexadecimal_of(bits)) == bits));
  }
  CHECK(hexadecimal_of(0x1F) == "0x1f");
  CHECK(hexadecimal_of(counting_from(1)).ends_with("030201"));
  CHECK_THROWS(from_hexadecimal("0x" + std::string(33, '1')));
}

TEST_CASE("Of a frame, every byte counts but the padding of a struct that is used") {
  const Entries entries = padded_store();
  Step step = step_of(entries, 0, 0, 0);
  step.coding.start = 8;
  const Scenario scenario{block_of(static_cast<Code>(number_for(step, 3)), counting_from(1)),
                          {step}};
  for (std::size_t at = 0; at < 48; ++at) {
    AnyFrame frame{};
    lay_out(scenario, frame.blocks.data());
    REQUIRE((block_at(scenario, frame.blocks.data()) == scenario.initial));
    reinterpret_cast<unsigned char*>(frame.blocks.data())[8 + at] ^= 0x80;
    const bool is_padding = (at > 0 && at < 8) || (at > 16 && at < 24);
    CAPTURE(at);
    CHECK((block_at(scenario, frame.blocks.data()) == scenario.initial) == is_padding);
  }
}

}  // namespace atomverify::testing
