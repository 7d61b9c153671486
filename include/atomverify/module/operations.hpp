// The adapter's `ops`: one member per operation, which hands each listed type to a listing.
#pragma once

#include "atomverify/module/call.hpp"
#include "atomverify/module/launcher.hpp"

namespace atomverify::detail {

/// What `ops.define` adds to a listing.
template <class Meaning>
struct Defined {
  const char* name;
  const Meaning& meaning;
};

template <bool cas_gives_value>
struct BuiltIn {
  /// Whether the line's CAS returns the old value, on its types other than bool.
  static constexpr bool gives_value = cas_gives_value;
};

template <class Origin>
inline constexpr bool is_built_in = false;
template <bool gives_value>
inline constexpr bool is_built_in<BuiltIn<gives_value>> = true;

/// Of nested lists of types. Bool, if there is no other.
template <class T>
struct FirstOtherThanBool {
  using type = T;
};
template <>
struct FirstOtherThanBool<types<>> {
  using type = bool;
};
template <class First, class... Rest>
struct FirstOtherThanBool<types<First, Rest...>>
    : FirstOtherThanBool<std::conditional_t<
          std::is_same_v<typename FirstOtherThanBool<First>::type, bool>, types<Rest...>, First>> {
};

/// A bool from a CAS on bool may be the old value, or tell whether it swapped. It is the latter,
/// unless the same lambda returns the old value of another type.
template <Operation operation, class Marker, class Function, class List>
ATOMVERIFY_FUNCTION constexpr bool cas_gives_value() {
  using Other = typename FirstOtherThanBool<List>::type;
  if constexpr (is_cas(operation) && TypeName<Other>::cxx_name != nullptr) {
    using Ordered = std::conditional_t<
        Marker::orders == 0, Function,
        WithOrder<Function, MemoryOrder::relaxed, Marker::orders == every_order_bit>>;
    using Result = ResultOf<operation, Other, Ordered>;
    return !std::is_void_v<Result> && !std::is_same_v<Result, bool> && !is_cas_result<Result>;
  } else {
    return false;
  }
}

/// Makes a number of a function's bool, so that it is read as a value.
template <class Function>
struct GivesNumber {
  Function function;

  template <class... Arguments>
  ATOMVERIFY_INLINE auto operator()(Arguments&&... arguments) -> decltype(+function(arguments...)) {
    return +function(arguments...);
  }
};

template <class Function>
inline constexpr bool is_in_context = false;
template <class Function>
inline constexpr bool is_in_context<InContext<Function>> = true;

/// False only if there is a launcher, and the function cannot be called with its context.
template <Operation operation, class T, class Function>
ATOMVERIFY_FUNCTION constexpr bool takes_context() {
  using Operand = OperandOf<operation, T>;
  if constexpr (!is_in_context<Function>) {
    return true;
  } else if constexpr (operation == Operation::fence) {
    return std::is_invocable_v<Function&>;
  } else if constexpr (operand_count(operation) == 0) {
    return std::is_invocable_v<Function&, T*>;
  } else if constexpr (operand_count(operation) == 1) {
    return std::is_invocable_v<Function&, T*, Operand>;
  } else {
    return std::is_invocable_v<Function&, T*, Operand, Operand>;
  }
}

/// The built-in operations that have a meaning on a bool, a pointer or a struct.
template <Operation operation, class T>
ATOMVERIFY_FUNCTION constexpr void check_user_type() {
  constexpr bool moves_bits = operation == Operation::exch || operation == Operation::load ||
                              operation == Operation::store || is_cas(operation);
  constexpr bool counts = operation == Operation::inc || operation == Operation::dec ||
                          operation == Operation::inc_wrap || operation == Operation::dec_wrap;
  if constexpr (is_bool_type<T>) {
    static_assert(!counts, "atomverify: a bool cannot be counted up or down");
  } else if constexpr (is_pointer_type<T>) {
    static_assert(moves_bits || moves_pointer_type<operation, T> || operation == Operation::min ||
                      operation == Operation::max,
                  "atomverify: a pointer takes exch, load, store, cas, add, sub, min and max; give "
                  "the meaning of another operation with ops.define");
  } else {
    static_assert(moves_bits,
                  "atomverify: give this operation's meaning on your type with ops.define");
  }
}

struct AdapterLine {
  const char* file;
  int line;
};

/// `Listing` has `offer<operation, T>(function, EntryDescription)` and
/// `take_meaning<operation, T>(meaning)`, which comes ahead of the entries that have the meaning.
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
    Launched<Function> launched{function};                                                         \
    using Origin =                                                                                 \
        BuiltIn<cas_gives_value<Operation::name, Marker, Launched<Function>, types<Types...>>()>;  \
    offer<Operation::name, Marker>(static_cast<types<Types...>*>(nullptr), launched, Origin{},     \
                                   {file, line});                                                  \
  }
  ATOMVERIFY_OPERATIONS(ATOMVERIFY_MEMBER)
#undef ATOMVERIFY_MEMBER

  /// An operation of the adapter's own. `meaning(old, operands...)` gives the value that it stores.
  template <class... Types, class Function, class Meaning, class Marker = Unmarked>
  ATOMVERIFY_INLINE void define(const char* name, Function function, Meaning meaning, Marker = {},
                                const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    static_assert(sizeof...(Types) > 0, "atomverify: list the types, as in ops.define<int>(...)");
    Launched<Function> launched{function};
    offer<Operation::user_nullary, Marker>(static_cast<types<Types...>*>(nullptr), launched,
                                           Defined<Meaning>{name, meaning}, {file, line});
  }

  /// A fence: `function` takes nothing, or the order.
  template <class Function, class Marker = Unmarked>
  ATOMVERIFY_INLINE void fence(Function function, Marker = {}, const char* file = __builtin_FILE(),
                               int line = __builtin_LINE()) {
    Launched<Function> launched{function};
    describe<Operation::fence, Marker, unsigned char>(launched, {file, line}, nullptr);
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
    if constexpr (TypeName<T>::cxx_name == nullptr) {
      constexpr bool is_long_double =
          std::is_floating_point_v<T> && std::is_same_v<T, std::remove_cv_t<T>>;
      static_assert(!is_long_double, "atomverify: long double is not supported: it has padding");
      static_assert(is_long_double,
                    "atomverify: the types are the built-in integers and floats, bool, object "
                    "pointers, and those that ATOMVERIFY_TYPE describes");
    } else if constexpr (!is_built_in<Origin>) {
      constexpr Operation own = user_operation_for<T, decltype(origin.meaning)>();
      const UserDefinition definition = definition_of<own, T>(
          origin.name, listing_.template take_meaning<own, T>(origin.meaning));
      describe<own, Marker, T>(function, line, &definition);
    } else if constexpr (is_user_type<T>) {
      check_user_type<operation, T>();
      const UserDefinition definition = definition_of<operation, T>(nullptr, {});
      std::conditional_t<is_bool_type<T> && Origin::gives_value, GivesNumber<Function>, Function>
          called{function};
      describe<operation, Marker, T>(called, line, &definition);
    } else {
      static_assert(!is_float_type<T> || domain_of(operation) == Domain::numbers,
                    "atomverify: this operation is for integer types only");
      describe<operation, Marker, T>(function, line, nullptr);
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
    static_assert(takes_context<operation, T, Function>(),
                  "atomverify: with ATOMVERIFY_LAUNCHER, every lambda takes the context first");
    using Result = ResultOf<operation, T, Function>;
    constexpr Form form = form_of<operation, T, Result, Marker>();
    constexpr ValueType type = TypeName<T>::type;
    static_assert(is_user_type<T> || sizeof(T) == size_of(type),
                  "atomverify: the class has not the size of the type that it stands for");
    listing_.template offer<operation, T>(
        function, EntryDescription{operation, type, form, line.line, cxx_name_of<T>(), line.file,
                                   definition, Marker::whole_warp, order, further});
  }

  Listing& listing_;
};

/// Set by ATOMVERIFY_SETUP.
[[gnu::visibility("hidden")]] inline void (*setup_hook)() = nullptr;

}  // namespace atomverify::detail
