#include "model/codes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>
#include <stdexcept>
#include <string_view>
#include <thread>
#include <unordered_map>
#include <vector>

namespace atomverify {
namespace {

/// Few numbers begin so, and hardly any of those go on with an index that the table has.
constexpr Code first_code = 0xC0DE'5EED'0000'0000;

struct HashOfBytes {
  std::size_t operator()(const ValueBytes& bytes) const {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
};

/// ThreadSanitizer would see a mutex, and take it to order the subject's accesses.
class UnseenLock {
 public:
  void lock() {
    while (taken_.exchange(true, std::memory_order_acquire)) {
      std::this_thread::yield();
    }
  }
  void unlock() { taken_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> taken_ = false;
};

using CodeRow = std::pair<const ValueBytes, Code>;

struct CodeTable {
  UnseenLock lock;
  std::unordered_map<ValueBytes, Code, HashOfBytes> codes;
  std::vector<const CodeRow*> rows;
};

/// Never destroyed, since a subject's threads may outlive `main`.
CodeTable& code_table() {
  static CodeTable& table = *new CodeTable;
  return table;
}

std::atomic<std::size_t> codes_given = 0;

/// Racing threads meet the same few values again and again, and must not queue for the lock.
using RecentRows = std::array<const CodeRow*, 256>;
thread_local RecentRows recent_by_bytes{};
thread_local RecentRows recent_by_code{};

/// Whether the code means nothing without the table.
bool is_in_table(Code code) { return code - first_code < codes_given; }

}  // namespace

Code code_of(const ValueBytes& bytes) {
  std::array<Code, max_type_size / sizeof(Code)> words{};
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (std::all_of(words.begin() + 1, words.end(), [](Code word) { return word == 0; })) {
    return words.front();
  }
  const CodeRow*& row = recent_by_bytes[HashOfBytes()(bytes) % recent_by_bytes.size()];
  if (row == nullptr || row->first != bytes) {
    CodeTable& table = code_table();
    const std::scoped_lock lock(table.lock);
    const auto [place, is_new] = table.codes.try_emplace(bytes, first_code + table.rows.size());
    row = &*place;
    if (is_new) {
      table.rows.push_back(row);
      codes_given = table.rows.size();
    }
  }
  return row->second;
}

Code code_of(const void* bytes, std::size_t size) {
  ValueBytes value{};
  std::memcpy(value.data(), bytes, size);
  return code_of(value);
}

ValueBytes bytes_of(Code code) {
  if (!is_in_table(code)) {
    ValueBytes bytes{};
    std::memcpy(bytes.data(), &code, sizeof code);
    return bytes;
  }
  const CodeRow*& row = recent_by_code[code % recent_by_code.size()];
  if (row == nullptr || row->second != code) {
    CodeTable& table = code_table();
    const std::scoped_lock lock(table.lock);
    row = table.rows[code - first_code];
  }
  return row->first;
}

// That is about 30 MB.
bool table_is_crowded() { return codes_given > 1 << 18; }

std::string hexadecimal_of(Bits bits) {
  if (!is_in_table(code_at(bits, 0)) && !is_in_table(code_at(bits, 1))) {
    return fmt::format("0x{:x}", bits);
  }
  const auto digits_of = [](Code code) {
    const ValueBytes bytes = bytes_of(code);
    return fmt::format("{:02x}", fmt::join(bytes.rbegin(), bytes.rend(), ""));
  };
  return "0x" + (code_at(bits, 1) == 0 ? "" : digits_of(code_at(bits, 1))) +
         digits_of(code_at(bits, 0));
}

Bits from_hexadecimal(const std::string& text) {
  constexpr std::size_t digits_of_code = 2 * max_type_size;
  const std::size_t digits = std::max<std::size_t>(text.size(), 2) - 2;
  const bool has_codes = digits == digits_of_code || digits == 2 * digits_of_code;
  if (!text.starts_with("0x") || digits == 0 || (digits > 2 * sizeof(Bits) && !has_codes) ||
      text.find_first_not_of("0123456789abcdefABCDEF", 2) != std::string::npos) {
    throw std::runtime_error(fmt::format(
        "'{:.50}' is not a hexadecimal value of up to 16 bytes, nor one of a struct", text));
  }
  std::array<unsigned char, 2 * max_type_size> bytes{};
  for (std::size_t i = 0; i < digits; ++i) {
    const auto digit = std::stoul(text.substr(text.size() - 1 - i, 1), nullptr, 16);
    bytes.at(i / 2) |= static_cast<unsigned char>(digit << 4 * (i % 2));
  }
  Bits bits = 0;
  std::memcpy(&bits, bytes.data(), sizeof bits);
  return has_codes ? block_of(code_of(bytes.data(), max_type_size),
                              code_of(bytes.data() + max_type_size, max_type_size))
                   : bits;
}

}  // namespace atomverify
