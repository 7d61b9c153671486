// The interface between the worker and a compiled adapter. Only plain data and function pointers
// cross it, so the two sides may use different compilers and standard libraries.
#pragma once

#include "atomverify/module/vocabulary.hpp"

/// Raise the number with any change to what a module and the worker expect of each other: this
/// file, device/, the hooks. A module that exports no version is of version 1.
#define ATOMVERIFY_INTERFACE_VERSION 3

#define ATOMVERIFY_EXPORT_INTERFACE_VERSION                                          \
  extern "C" [[gnu::visibility("default")]] const int atomverify_interface_version = \
      ATOMVERIFY_INTERFACE_VERSION;

namespace atomverify {

/// The sequential meaning of an operation that an adapter defines.
struct UserMeaning {
  /// Returns false if the operation is not defined for these values.
  bool (*apply)(const void* closure, const Bits* old, const Operands* operands, Bits* stored);
  const void* closure;
  /// Whether `apply` can return false. If not, it gets only small numbers.
  bool checks_its_domain;
};

/// The parts that are built in are null.
struct UserDefinition {
  const char* operation_name;
  UserMeaning meaning;
  const char* type_name;
  const ValueType* fields;
  unsigned field_count;
};

/// One operation on one type, from one line of the adapter.
struct EntryDescription {
  Operation operation;
  ValueType type;
  Form form;
  int line;
  const char* cxx_type;
  const char* file;
  /// Null if both operation and type are built in.
  const UserDefinition* definition;
  bool whole_warp;
  MemoryOrder order;
  /// Whether the entry before it is the same line and type, with another order.
  bool further_order;
};

struct HostFunction {
  void (*perform)(void* closure, void* cell, const Operands* operands, Reply* reply);
  void* closure;
};

using OfferEntry = void (*)(void* context, const EntryDescription*, const HostFunction*);
using TeamBody = void (*)(void* context, int rank);

/// What a host module exports under the name `atomverify_host_module`.
struct HostModule {
  const char* compiler;
  /// Runs the adapter's setup, then offers each entry in the order of the adapter.
  void (*start)(void* context, OfferEntry offer);
  /// Runs `body` on each thread of an OpenMP parallel region and returns the region's size. If
  /// that is not `threads`, nothing was run. Null in a module built without OpenMP.
  int (*run_parallel)(int threads, TeamBody body, void* context);
};

}  // namespace atomverify
