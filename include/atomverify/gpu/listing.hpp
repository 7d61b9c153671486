// On a GPU the adapter itself is the dispatcher: a kernel runs through its list for every call, and
// the compiler turns that into a switch.
#pragma once

#include "atomverify/device/records.h"
#include "atomverify/gpu/catalog.hpp"
#include "atomverify/module/operations.hpp"

namespace atomverify::detail {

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

static ATOMVERIFY_INLINE void atomverify_adapter(
    atomverify::detail::BasicOperations<atomverify::detail::Listing>&);

namespace atomverify::detail {
namespace {

ATOMVERIFY_INLINE void run_adapter(Listing& listing) {
  BasicOperations<Listing> operations(listing);
  atomverify_adapter(operations);
}

ATOMVERIFY_INLINE AtomverifyResult atomverify_perform(unsigned entry, unsigned char* cell, Bits a,
                                                      Bits b) {
  Listing listing{nullptr, entry, cell, {a, b}, {}, 0};
  run_adapter(listing);
  return {listing.reply.value, listing.reply.swapped ? 1U : 0U};
}

/// Returns how many there are, which may be more than the catalog holds.
ATOMVERIFY_INLINE unsigned describe_entries(CatalogRow* catalog) {
  // Or the compiler would keep a copy of every operation here too.
  if (catalog == nullptr) {
    return 0;
  }
  Listing listing{catalog, 0, nullptr, {}, {}, 0};
  run_adapter(listing);
  return listing.next;
}

}  // namespace
}  // namespace atomverify::detail
