// On a GPU the adapter itself is the dispatcher: a kernel runs through its list for every call, and
// the compiler turns that into a switch.
#pragma once

#include "atomverify/device/records.h"
#include "atomverify/module/operations.hpp"

namespace atomverify::detail {

/// An entry's description, with strings that the host can read.
struct CatalogRow {
  EntryDescription description;
  char cxx_type[24];
  char file[512];
};

inline constexpr unsigned catalog_rows = 1025;

template <std::size_t size>
__device__ void copy_text(char (&to)[size], const char* from) {
  std::size_t length = 0;
  for (; length + 1 < size && from[length] != '\0'; ++length) {
    to[length] = from[length];
  }
  to[length] = '\0';
}

struct Listing {
  /// The adapter's body is device code, so the oracle could not call a meaning.
  static constexpr bool takes_definitions = false;

  /// If set, entries are described here and none is called.
  CatalogRow* catalog;
  unsigned wanted;
  void* cell;
  Operands operands;
  Reply reply;
  unsigned next;

  template <Operation operation, class T, class Function>
  ATOMVERIFY_INLINE void offer(Function& function, const EntryDescription& description) {
    if (catalog == nullptr) {
      if (next == wanted) {
        reply = call<operation, T>(function, cell, operands);
      }
    } else if (next < catalog_rows) {
      catalog[next].description = description;
      copy_text(catalog[next].cxx_type, description.cxx_type);
      copy_text(catalog[next].file, description.file);
    }
    ++next;
  }
};

}  // namespace atomverify::detail
