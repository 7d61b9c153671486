// On a GPU the adapter itself is the dispatcher: a kernel runs through its list for every call, and
// the compiler turns that into a switch.
#pragma once

#include "atomverify/device/records.h"
#include "atomverify/gpu/catalog.hpp"
#include "atomverify/module/operations.hpp"

#if defined(ATOMVERIFY_INTERPRETED) && !defined(ATOMVERIFY_NO_CALL_SITES)
#define ATOMVERIFY_DEVICE_CALL_SITES 1
#include "atomverify/module/call_sites.hpp"
#else
#define ATOMVERIFY_DEVICE_CALL_SITES 0
#endif

namespace atomverify::detail {

template <std::size_t size>
__device__ void copy_text(char (&to)[size], const char* from) {
  std::size_t length = 0;
  for (; from != nullptr && length + 1 < size && from[length] != '\0'; ++length) {
    to[length] = from[length];
  }
  to[length] = '\0';
}

ATOMVERIFY_INLINE void copy_description(CatalogRow& row, const EntryDescription& description) {
  row.description = description;
  copy_text(row.cxx_type, description.cxx_type);
  copy_text(row.file, description.file);
  if (description.definition != nullptr) {
    row.description.definition = &row.definition;
    row.definition = *description.definition;
    copy_text(row.operation_name, description.definition->operation_name);
    copy_text(row.type_name, description.definition->type_name);
  }
}

/// Each has a dispatcher of its own, so that the one for ordinary calls stays lean. Calls go by
/// bytes if their type is coded, or if they have a meaning.
enum class Task : std::uint8_t { call, call_at_site, call_by_bytes, apply_meaning, look };

struct Listing {
  /// If set, entries are described here and none is called.
  CatalogRow* catalog;
  unsigned wanted;
  void* cell;
  Operands operands;
  Reply reply;
  unsigned next;
  Task task = Task::call;
  CallBytes* bytes = nullptr;
  bool any_by_bytes = false;
  CallSite site{};

  /// The host cannot call device code, so it has the device apply the meaning.
  template <Operation operation, class T, class Meaning>
  ATOMVERIFY_INLINE UserMeaning take_meaning(const Meaning& meaning) {
    if (task == Task::apply_meaning && next == wanted) {
      apply_meaning<operation, T>(meaning, *bytes);
    }
    return {nullptr, nullptr, checks_domain<operation, T, Meaning>};
  }

  template <Operation operation, class T, class Function>
  ATOMVERIFY_INLINE void offer(Function& function, const EntryDescription& description) {
    if (catalog == nullptr) {
      if constexpr (is_coded_type<T> || is_user_defined(operation)) {
        any_by_bytes = true;
        if (task == Task::call_by_bytes && next == wanted) {
          call_by_bytes<operation, T>(function, cell, *bytes);
        }
      } else if (task == Task::call && next == wanted) {
        reply = call<operation, T>(function, cell, operands);
      }
#if ATOMVERIFY_DEVICE_CALL_SITES
      // There is none with literals: device code cannot ask whether an operand is one.
      if constexpr (!is_user_type<T> && !is_user_defined(operation) &&
                    operation != Operation::fence) {
        if (task == Task::call_at_site && next == wanted) {
          reply = site == CallSite::repeated
                      ? call_repeatedly<operation, T>(function, cell, operands)
                      : call_between_accesses<operation, T>(function, cell, operands);
        }
      }
#endif
    } else if (next < catalog_rows) {
      copy_description(catalog[next], description);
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

ATOMVERIFY_INLINE void perform_by_bytes(Task task, unsigned entry, void* cell, CallBytes* bytes) {
  Listing listing{nullptr, entry, cell, {}, {}, 0};
  listing.task = task;
  listing.bytes = bytes;
  run_adapter(listing);
}

/// The compiler knows the answer, and so leaves what such calls need out of most kernels.
ATOMVERIFY_INLINE bool has_calls_by_bytes() {
  Listing listing{nullptr, 0, nullptr, {}, {}, 0};
  listing.task = Task::look;
  run_adapter(listing);
  return listing.any_by_bytes;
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
