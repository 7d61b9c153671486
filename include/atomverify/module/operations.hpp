// The adapter's `ops`: one member per operation, which hands each listed type to a listing.
#pragma once

#include "atomverify/module/call.hpp"

namespace atomverify::detail {

/// What `ops.define` adds to a listing.
template <class Meaning>
struct Defined {
  const char* name;
  const Meaning& meaning;
};

struct BuiltIn {};

struct AdapterLine {
  const char* file;
  int line;
};

/// `Listing` has `offer<operation, T>(function, EntryDescription)` and `takes_definitions`.
template <class Listing>
class BasicOperations {
 public:
  ATOMVERIFY_INLINE explicit BasicOperations(Listing& listing) : listing_(listing) {}

#define ATOMVERIFY_MEMBER(name, operands, domain, stored)                                          \
  template <class... Types, class Function, class Marker = Unmarked>                               \
  ATOMVERIFY_INLINE void name(Function function, Marker = {}, const char* file = __builtin_FILE(), \
                              int line = __builtin_LINE()) {                                       \
    static_assert(sizeof...(Types) > 0,                                                            \
                  "atomverify: list the types, as in ops." #name "<int>(...)");                    \
    offer<Operation::name, Marker>(static_cast<types<Types...>*>(nullptr), function, BuiltIn{},    \
                                   {file, line});                                                  \
  }
  ATOMVERIFY_OPERATIONS(ATOMVERIFY_MEMBER)
#undef ATOMVERIFY_MEMBER

  /// An operation of the adapter's own. `meaning(old, operands...)` gives the value that it stores.
  template <class... Types, class Function, class Meaning, class Marker = Unmarked>
  ATOMVERIFY_INLINE void define(const char* name, Function function, Meaning meaning, Marker = {},
                                const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    static_assert(sizeof...(Types) > 0, "atomverify: list the types, as in ops.define<int>(...)");
    offer<Operation::user_nullary, Marker>(static_cast<types<Types...>*>(nullptr), function,
                                           Defined<Meaning>{name, meaning}, {file, line});
  }

  /// A fence: `function` takes nothing, or the order.
  template <class Function, class Marker = Unmarked>
  ATOMVERIFY_INLINE void fence(Function function, Marker = {}, const char* file = __builtin_FILE(),
                               int line = __builtin_LINE()) {
    describe<Operation::fence, Marker, unsigned char>(function, {file, line}, nullptr);
  }

 private:
  template <Operation operation, class Marker, class Function, class Origin, class... Types>
  ATOMVERIFY_INLINE void offer(types<Types...>*, Function& function, Origin origin,
                               AdapterLine line) {
    (offer<operation, Marker>(static_cast<Types*>(nullptr), function, origin, line), ...);
  }

  template <Operation operation, class Marker, class Function, class Origin, class T>
  ATOMVERIFY_INLINE void offer(T*, Function& function, [[maybe_unused]] Origin origin,
                               AdapterLine line) {
    constexpr bool built_in = std::is_same_v<Origin, BuiltIn>;
    if constexpr (TypeName<T>::cxx_name == nullptr) {
      constexpr bool is_bool = std::is_same_v<T, bool>;
      constexpr bool is_long_double =
          std::is_floating_point_v<T> && std::is_same_v<T, std::remove_cv_t<T>>;
      static_assert(!is_bool, "atomverify: bool is not supported: most byte values are no bool");
      static_assert(!is_long_double, "atomverify: long double is not supported: it has padding");
      static_assert(is_bool || is_long_double,
                    "atomverify: the types are the built-in integers and floats, and those that "
                    "ATOMVERIFY_TYPE describes");
    } else if constexpr (built_in && !is_user_type<T>) {
      static_assert(!is_float_type<T> || domain_of(operation) == Domain::numbers,
                    "atomverify: this operation is for integer types only");
      describe<operation, Marker, T>(function, line, nullptr);
    } else if constexpr (!Listing::takes_definitions) {
      static_assert(Listing::takes_definitions && sizeof(T) != 0,
                    "atomverify: an adapter's own types and operations run on the CPU and emulated "
                    "backends only");
    } else if constexpr (built_in) {
      static_assert(operation == Operation::exch || operation == Operation::load ||
                        operation == Operation::store || is_cas(operation),
                    "atomverify: give this operation's meaning on your type with ops.define");
      const UserDefinition definition = definition_of<T>(nullptr, {});
      describe<operation, Marker, T>(function, line, &definition);
    } else {
      constexpr Operation own = user_operation_for<T, decltype(origin.meaning)>();
      const UserDefinition definition =
          definition_of<T>(origin.name, erase_meaning<own, T>(origin.meaning));
      describe<own, Marker, T>(function, line, &definition);
    }
  }

  template <Operation operation, class Marker, class T, class Function>
  ATOMVERIFY_INLINE void describe(Function& function, AdapterLine line,
                                  const UserDefinition* definition) {
    static_assert(is_marker<Marker>,
                  "atomverify: only markers, such as atomverify::release, may follow the lambda");
    describe_if_listed<operation, Marker, T, MemoryOrder::relaxed>(function, line, definition);
    describe_if_listed<operation, Marker, T, MemoryOrder::acquire>(function, line, definition);
    describe_if_listed<operation, Marker, T, MemoryOrder::release>(function, line, definition);
    describe_if_listed<operation, Marker, T, MemoryOrder::acq_rel>(function, line, definition);
    describe_if_listed<operation, Marker, T, MemoryOrder::seq_cst>(function, line, definition);
  }

  template <Operation operation, class Marker, class T, MemoryOrder order, class Function>
  ATOMVERIFY_INLINE void describe_if_listed([[maybe_unused]] Function& function,
                                            [[maybe_unused]] AdapterLine line,
                                            [[maybe_unused]] const UserDefinition* definition) {
    if constexpr (!lists<operation, Marker>(order)) {
      return;
    } else if constexpr (Marker::orders == 0) {
      describe_entry<operation, Marker, T, order>(function, line, definition);
    } else {
      WithOrder<Function, order, Marker::orders == every_order_bit> ordered{function};
      describe_entry<operation, Marker, T, order>(ordered, line, definition);
    }
  }

  template <Operation operation, class Marker, class T, MemoryOrder order, class Function>
  ATOMVERIFY_INLINE void describe_entry(Function& function, AdapterLine line,
                                        const UserDefinition* definition) {
    constexpr bool further = Marker::orders == every_order_bit && order != MemoryOrder::relaxed;
    using Result = decltype(invoke<operation>(function, static_cast<T*>(nullptr), T{}, T{}));
    constexpr Form form = form_of<operation, T, Result, Marker>();
    constexpr ValueType type = TypeName<T>::type;
    constexpr const char* cxx_name = TypeName<T>::cxx_name;
    static_assert(is_user_type<T> || sizeof(T) == size_of(type),
                  "atomverify: the class has not the size of the type that it stands for");
    listing_.template offer<operation, T>(
        function, EntryDescription{operation, type, form, line.line, cxx_name, line.file,
                                   definition, Marker::whole_warp, order, further});
  }

  Listing& listing_;
};

/// Set by ATOMVERIFY_SETUP.
[[gnu::visibility("hidden")]] inline void (*setup_hook)() = nullptr;

}  // namespace atomverify::detail
