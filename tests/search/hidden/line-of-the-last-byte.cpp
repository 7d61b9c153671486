// sub picks its lock by the end of the cell, which for a line's last cell is the next line.
#include "../common.hpp"

std::mutex& lock_of_line(const void* address) {
  static std::mutex table[128];
  return table[address_of(address) / 64 % 128];
}

ATOMVERIFY_ADAPTER(ops) {
  using Cell = std::uint16_t;
  ops.add<Cell>([](Cell* cell, Cell value) { return add_under(lock_of_line(cell), cell, value); });
  ops.sub<Cell>([](Cell* cell, Cell value) {
    return add_under(lock_of_line(fixed ? cell : cell + 1), cell, static_cast<Cell>(-value));
  });
}
