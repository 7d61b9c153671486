// A byte's sum is masked before it joins its word.
#include "../byte_in_word.hpp"
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.add<std::int8_t>([](std::int8_t* p, std::int8_t v) {
    const ByteInWord at(p);
    update(at.word, [&](std::uint32_t old) {
      const std::uint32_t sum = static_cast<std::int8_t>(old >> at.shift) + v;
      return (old & ~at.mask) | ((sum << at.shift) & at.mask);
    });
  });
}
