// A byte's sum is shifted into its word unmasked, so a negative one fills the bytes above.
// Seen in PyTorch PR 29231.
#include "../byte_in_word.hpp"
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.add<std::int8_t>([](std::int8_t* p, std::int8_t v) {
    const ByteInWord at(p);
    update(at.word, [&](std::uint32_t old) {
      const std::uint32_t sum = static_cast<std::int8_t>(old >> at.shift) + v;
      return (old & ~at.mask) | (sum << at.shift);
    });
  });
}
