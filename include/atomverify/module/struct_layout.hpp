// Where the fields of a struct lie, worked out from the list that ATOMVERIFY_TYPE gives, and
// whether that list can be right.
#pragma once

#include <utility>

#include "atomverify/module/abi.hpp"

namespace atomverify {

template <class T>
struct TypeName;

namespace detail {

/// A bool, a pointer or a struct. Each has a `layout`.
template <class T, class = void>
inline constexpr bool is_user_type = false;
template <class T>
inline constexpr bool is_user_type<T, std::void_t<decltype(TypeName<T>::user_name)>> = true;

template <class F>
inline constexpr bool is_field = TypeName<std::remove_all_extents_t<F>>::cxx_name != nullptr;

template <class F>
constexpr void add_fields(TypeLayout& layout, std::size_t offset) {
  if constexpr (std::is_array_v<F>) {
    for (std::size_t i = 0; i < std::extent_v<F>; ++i) {
      add_fields<std::remove_extent_t<F>>(layout, offset + i * sizeof(std::remove_extent_t<F>));
    }
  } else if constexpr (is_user_type<F>) {
    constexpr TypeLayout inner = TypeName<F>::layout;
    for (unsigned i = 0; i < inner.field_count; ++i) {
      layout.fields[layout.field_count++] = {
          inner.fields[i].type, inner.fields[i].kind,
          static_cast<std::uint8_t>(offset + inner.fields[i].offset)};
    }
  } else {
    layout.fields[layout.field_count++] = {TypeName<F>::type, FieldKind::number,
                                           static_cast<std::uint8_t>(offset)};
  }
}

/// Fields that fill the struct lie close, as in a packed one; others where their alignment says.
template <class T, class... Fields>
struct FieldList {
  static constexpr bool fills = (0 + ... + sizeof(Fields)) == sizeof(T);

  template <class F>
  static constexpr std::size_t place_after(std::size_t end) {
    return fills ? end : round_up(end, alignof(F));
  }

  static constexpr bool gives_size() {
    std::size_t end = 0;
    ((end = place_after<Fields>(end) + sizeof(Fields)), ...);
    return round_up(end, alignof(T)) == sizeof(T);
  }

  /// Has no fields if the list is wrong.
  static constexpr TypeLayout layout() {
    TypeLayout layout{{}, 0, sizeof(T), alignof(T), true};
    if constexpr (sizeof(T) <= max_type_size && gives_size() && (... && is_field<Fields>)) {
      std::size_t end = 0;
      ((add_fields<Fields>(layout, end = place_after<Fields>(end)), end += sizeof(Fields)), ...);
    }
    return layout;
  }
};

/// Initialises any scalar member of that size, or of any size for 0.
template <std::size_t size>
struct AnyScalar {
  template <class F,
            std::enable_if_t<std::is_scalar_v<F> && (size == 0 || sizeof(F) == size), bool> = true>
  operator F() const;
};

template <class Void, class T, class... Members>
inline constexpr bool takes_members = false;
template <class T, class... Members>
inline constexpr bool takes_members<std::void_t<decltype(T{Members{}...})>, T, Members...> = true;

/// A field that is taken for padding would go unchecked, and padding that is taken for a field
/// would be blamed. The members of an aggregate can be counted and measured, by initialising it.
template <class T, class List, std::size_t... i>
constexpr bool matches_members(std::index_sequence<i...>) {
  constexpr TypeLayout layout = List::layout();
  if constexpr (sizeof...(i) == 0 || std::has_unique_object_representations_v<T>) {
    return sizeof...(i) == 0 || !has_padding(layout);
  } else if constexpr (!std::is_aggregate_v<T>) {
    return true;
  } else if constexpr (takes_members<void, T, AnyScalar<0 * i>..., AnyScalar<0>>) {
    // One wide field may stand for several members, if that leaves nothing out.
    return !has_padding(layout);
  } else {
    return !takes_members<void, T, AnyScalar<0 * i>...> ||
           takes_members<void, T,
                         AnyScalar<static_cast<std::size_t>(size_of(layout.fields[i].type))>...>;
  }
}

/// The unsigned integer of so many bytes.
constexpr ValueType unsigned_of(std::size_t size) {
  if (size > 2) {
    return size > 4 ? ValueType::u64 : ValueType::u32;
  }
  return size == 2 ? ValueType::u16 : ValueType::u8;
}

template <class T, class... Fields>
struct UserType {
  using List = FieldList<T, Fields...>;
  static constexpr TypeLayout layout = List::layout();
  static constexpr ValueType type = is_coded(layout) ? ValueType::u64 : unsigned_of(sizeof(T));

  static_assert(sizeof(T) <= max_type_size, "atomverify: a type may have up to 64 bytes");
  static_assert((... && is_field<Fields>),
                "atomverify: each field must be a number, a bool, an object pointer, a type that "
                "ATOMVERIFY_TYPE has described, or an array of one of those");
  static_assert(List::gives_size(),
                "atomverify: the fields, with their natural padding, do not add up to the size of "
                "the type; list the type of each field in order");
  static_assert(matches_members<T, List>(std::make_index_sequence<layout.field_count>()),
                "atomverify: the fields are not the members of the type; list the type of each "
                "field in order");
  static_assert(std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T>,
                "atomverify: the type must be trivially copyable and default constructible");
};

}  // namespace detail
}  // namespace atomverify
