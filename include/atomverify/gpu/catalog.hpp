// What device code tells the host of an adapter, and what the PTX interpreter hands to it.
#pragma once

#include "atomverify/device/records.h"
#include "atomverify/module/abi.hpp"

namespace atomverify::detail {

/// An entry's description, with strings that the host can read.
struct CatalogRow {
  EntryDescription description;
  char cxx_type[256];
  char file[512];
  /// If the description has one. A name that is built in is null there.
  UserDefinition definition;
  char operation_name[64];
  char type_name[64];

  /// It points into this row.
  [[nodiscard]] EntryDescription on_host() {
    EntryDescription readable = description;
    readable.cxx_type = cxx_type;
    readable.file = file;
    if (description.definition != nullptr) {
      readable.definition = &definition;
      definition.operation_name = definition.operation_name != nullptr ? operation_name : nullptr;
      definition.type_name = definition.type_name != nullptr ? type_name : nullptr;
    }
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
  CallSite site;
};

/// The argument of `atomverify_call_by_bytes`, for a coded type or an operation with a meaning.
struct InterpretedCallByBytes {
  CallBytes bytes;
  void* cell;
  unsigned entry;
  AtomverifyPerformer performer;
  unsigned size;
};

/// What the function `atomverify_interpreted_module` returns.
struct InterpretedModule {
  int nvcc_major;
  int nvcc_minor;
  /// Null if the adapter has none.
  void (*setup)();
  bool has_call_sites;
};

}  // namespace atomverify::detail
