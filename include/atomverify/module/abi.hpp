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
  void (*apply)(const void* closure, CallBytes* call);
  const void* closure;
  /// Whether it can refuse its values. If not, it gets only small numbers.
  bool checks_its_domain;
};

enum class FieldKind : std::uint8_t { number, boolean, pointer };

struct Field {
  /// For a bool or a pointer, the unsigned integer that holds it.
  ValueType type;
  FieldKind kind;
  std::uint8_t offset;
};

/// A type that is no struct is its own one field.
struct TypeLayout {
  Field fields[max_type_size];
  unsigned field_count;
  unsigned size;
  unsigned alignment;
  bool is_struct;
};

constexpr bool has_padding(const TypeLayout& layout) {
  unsigned filled = 0;
  for (unsigned i = 0; i < layout.field_count; ++i) {
    filled += static_cast<unsigned>(size_of(layout.fields[i].type));
  }
  return filled != layout.size;
}

/// Whether no machine word can stand for the type. Its calls then go by bytes, and in a scenario
/// its values are codes.
constexpr bool is_coded(const TypeLayout& layout) {
  return layout.is_struct &&
         (layout.size > 8 || (layout.size & (layout.size - 1)) != 0 || has_padding(layout));
}

/// The names that are built in are null.
struct UserDefinition {
  const char* operation_name;
  UserMeaning meaning;
  const char* type_name;
  TypeLayout layout;
  /// For an add or a sub on a pointer, the size of what it points to. Otherwise 0.
  std::uint64_t element_size;
};

/// One operation on one type, from one line of the adapter.
struct EntryDescription {
  Operation operation;
  ValueType type;
  Form form;
  int line;
  /// For a pointer, the signature of a function template whose `T` it is.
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
  /// For a coded type, in place of `perform`.
  void (*perform_by_bytes)(void* closure, void* cell, CallBytes* call) = nullptr;
  /// Null if the operation is not inlined anywhere. At the ordinary site it drops the result.
  void (*perform_at)(void* closure, void* cell, const Operands* operands, Reply* reply,
                     CallSite site) = nullptr;
  /// It was to be inlined, but the adapter gave a function's address.
  bool is_pointer = false;
};

using OfferEntry = void (*)(void* context, const EntryDescription*, const HostFunction*);
using TeamBody = void (*)(void* context, int rank);
using LaunchedBody = void (*)(void* closure, std::int64_t rank);
using Launcher = void (*)(int workers, LaunchedBody body, void* closure);

/// What a host module exports under the name `atomverify_host_module`.
struct HostModule {
  const char* compiler;
  /// Runs the adapter's setup, then offers each entry in the order of the adapter.
  void (*start)(void* context, OfferEntry offer);
  /// Runs `body` on each thread of an OpenMP parallel region and returns the region's size. If
  /// that is not `threads`, nothing was run. Null in a module built without OpenMP.
  int (*run_parallel)(int threads, TeamBody body, void* context);
  /// What it points to is null if the adapter has none. If it has one, an operation may be called
  /// only from within the body.
  const Launcher* launcher;
};

}  // namespace atomverify
