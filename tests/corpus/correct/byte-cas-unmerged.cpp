// A byte CAS through a word stores the other three bytes as it found them.
#include "../byte_in_word.hpp"
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.cas<std::uint8_t>([](std::uint8_t* p, std::uint8_t expected, std::uint8_t desired) {
    const ByteInWord at(p);
    const std::uint32_t placed = std::uint32_t{desired} << at.shift;
    std::uint32_t old = load(at.word);
    while (static_cast<std::uint8_t>(old >> at.shift) == expected &&
           !weak_cas(at.word, old, (old & ~at.mask) | placed)) {
    }
    return static_cast<std::uint8_t>(old >> at.shift);
  });
}
