// What device code tells the host of an adapter, and what the PTX interpreter hands to it.
#pragma once

#include "atomverify/device/records.h"
#include "atomverify/module/abi.hpp"

namespace atomverify::detail {

/// An entry's description, with strings that the host can read.
struct CatalogRow {
  EntryDescription description;
  char cxx_type[24];
  char file[512];

  [[nodiscard]] EntryDescription on_host() const {
    EntryDescription readable = description;
    readable.cxx_type = cxx_type;
    readable.file = file;
    return readable;
  }
};

inline constexpr unsigned catalog_rows = 1025;

/// The argument of `atomverify_call`.
struct InterpretedCall {
  Operands operands;
  /// A generic address.
  void* cell;
  unsigned entry;
  /// The subject or the bystander.
  AtomverifyPerformer performer;
  /// Of the cell.
  unsigned size;
  /// What the bystander does: a store, or in the test of a claim also a load or a fence.
  Operation operation;
  /// Relaxed or seq_cst.
  MemoryOrder order;
};

/// What the function `atomverify_interpreted_module` returns.
struct InterpretedModule {
  int nvcc_major;
  int nvcc_minor;
  /// Null if the adapter has none.
  void (*setup)();
};

}  // namespace atomverify::detail
