#include "ptx/fat_binary.hpp"

#include <cstring>

#include "ptx/qualifiers.hpp"

namespace atomverify::ptx {
namespace {

struct Wrapper {
  std::uint32_t magic;
  std::uint32_t version;
  const char* binary;
  /// In version 2, which -rdc gives: the binaries that were linked, up to a null.
  const char* const* linked;
};

struct BinaryHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_size;
  Word size;
};

struct EntryHeader {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_size;
  Word size;
  std::uint32_t compressed_size;
};

template <class Header>
Header header_at(const void* bytes) {
  Header header;
  std::memcpy(&header, bytes, sizeof header);
  return header;
}

/// Of several, the first is for the architecture that we asked for.
void add_ptx(const char* binary, std::vector<std::string>& texts) {
  constexpr std::uint16_t ptx_kind = 1;
  const auto header = header_at<BinaryHeader>(binary);
  if (header.magic != 0xBA55ED50) {
    throw BadPtx("the module's device code is in an unknown format");
  }
  for (std::string_view rest(binary + header.header_size, header.size);
       rest.size() >= sizeof(EntryHeader);) {
    const auto entry = header_at<EntryHeader>(rest.data());
    if (entry.header_size == 0 || Bits{entry.header_size} + entry.size > rest.size()) {
      throw BadPtx("the module's device code is damaged");
    }
    if (entry.kind == ptx_kind && entry.compressed_size == 0) {
      const std::string_view text = rest.substr(entry.header_size, entry.size);
      texts.emplace_back(text.substr(0, text.find('\0')));
      return;
    }
    rest.remove_prefix(entry.header_size + entry.size);
  }
}

}  // namespace

std::vector<std::string> ptx_in(const void* wrapper) {
  const auto header = header_at<Wrapper>(wrapper);
  std::vector<std::string> texts;
  if (header.version != 2) {
    add_ptx(header.binary, texts);
    return texts;
  }
  for (const char* const* binary = header.linked; *binary != nullptr; ++binary) {
    add_ptx(*binary, texts);
  }
  return texts;
}

}  // namespace atomverify::ptx
