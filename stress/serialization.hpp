// JSON for every struct that names its members, and for the types of those members. A member that
// is missing keeps its default, and an unknown one is ignored.
#pragma once

#include <chrono>
#include <nlohmann/json.hpp>

#include "findings/evidence.hpp"
#include "model/codes.hpp"

namespace atomverify {

using OrderedJson = nlohmann::ordered_json;

/// Its text is the name that no enumerator has.
struct UnknownName : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class T, template <class> class Template>
inline constexpr bool is_a = false;
template <class T, template <class> class Template>
inline constexpr bool is_a<Template<T>, Template> = true;

template <class T>
bool is_left_out(const T& member) {
  if constexpr (is_a<T, Sparse>) {
    return member.empty();
  } else if constexpr (is_a<T, std::optional> || std::is_same_v<T, Flag>) {
    return !member;
  } else {
    return false;
  }
}

/// Such a member means nothing outside the process that has loaded the module.
template <class T>
inline constexpr bool is_local = std::is_pointer_v<T> || std::is_same_v<T, UserMeaning>;

/// Specialised for the types of which no default may stand in for a missing member.
template <class T>
inline constexpr bool is_required = false;

// The code for a member depends only on its type, and as little of it as can be, since it is much
// of the time to build. A member that would be named like a keyword ends in an underscore.
OrderedJson& slot_for(OrderedJson& object, std::string_view member);
void read_slot(const OrderedJson& object, std::string_view member, bool required, void* target,
               void (*read)(const OrderedJson&, void*));
void require_object(const OrderedJson& json);

template <class T>
void write_member(OrderedJson& object, const char* name, const T& member) {
  if constexpr (is_a<T, Inline>) {
    object.update(member);
  } else if constexpr (!is_local<T>) {
    if (!is_left_out(member)) {
      nlohmann::adl_serializer<T>::to_json(slot_for(object, name), member);
    }
  }
}

template <class T>
void read_member(const OrderedJson& object, const char* name, T& member) {
  if constexpr (is_a<T, Inline>) {
    object.get_to(member);
  } else if constexpr (!is_local<T>) {
    read_slot(object, name, is_required<T>, &member, [](const OrderedJson& json, void* target) {
      nlohmann::adl_serializer<T>::from_json(json, *static_cast<T*>(target));
    });
  }
}

/// Bytes that are no UTF-8 become U+FFFD.
std::string dumped(const OrderedJson& json, int indent = -1);

}  // namespace atomverify

/// Gives the JSON of `Type` as `written`, an expression of `value`, and the reverse as `read`, an
/// expression of `json`.
#define ATOMVERIFY_AS_JSON(Type, written, read)                                               \
  struct nlohmann::adl_serializer<Type> {                                                     \
    static void to_json(atomverify::OrderedJson& json, const Type& value) { json = written; } \
    static void from_json(const atomverify::OrderedJson& json, Type& value) { value = read; } \
  }

template <atomverify::HasMembers T>
struct nlohmann::adl_serializer<T> {
  static void to_json(atomverify::OrderedJson& json, const T& object) {
    json = atomverify::OrderedJson::object();
    for_each_member(object, [&](const char* name, auto member) {
      atomverify::write_member(json, name, object.*member);
    });
  }

  static void from_json(const atomverify::OrderedJson& json, T& object) {
    atomverify::require_object(json);
    for_each_member(object, [&](const char* name, auto member) {
      atomverify::read_member(json, name, object.*member);
    });
  }
};

/// The operations that an adapter defines have no names of ours.
template <atomverify::Named T>
  requires(!std::is_same_v<T, atomverify::Operation>)
struct nlohmann::adl_serializer<T> {
  static void to_json(atomverify::OrderedJson& json, T value) { json = atomverify::name_of(value); }
  static void from_json(const atomverify::OrderedJson& json, T& value) {
    const auto name = json.get<std::string>();
    const std::optional<T> known = atomverify::named<T>(name);
    value = known ? *known : throw atomverify::UnknownName(name);
  }
};

template <>
struct nlohmann::adl_serializer<atomverify::Case> {
  static void to_json(atomverify::OrderedJson& json, atomverify::Case value) {
    json = number_of(value);
  }
  static void from_json(const atomverify::OrderedJson& json, atomverify::Case& value) {
    const auto name = std::to_string(json.get<int>());
    const auto known = atomverify::named<atomverify::Case>(name);
    value = known ? *known : throw atomverify::UnknownName(name);
  }
};

/// A string, because many JSON readers round integers above 2^53.
template <>
ATOMVERIFY_AS_JSON(atomverify::Bits, atomverify::hexadecimal_of(value),
                   atomverify::from_hexadecimal(json.get<std::string>()));

template <class T>
ATOMVERIFY_AS_JSON(std::optional<T>, value ? atomverify::OrderedJson(*value) : nullptr,
                   json.is_null() ? std::nullopt : std::optional(json.template get<T>()));
template <class T>
ATOMVERIFY_AS_JSON(atomverify::Sparse<T>, static_cast<const T&>(value), json.template get<T>());
template <class Rule>
ATOMVERIFY_AS_JSON(atomverify::Count<Rule>, value.value, json.template get<std::uint64_t>());
template <>
ATOMVERIFY_AS_JSON(atomverify::Flag, value.set, json.get<bool>());
template <>
ATOMVERIFY_AS_JSON(std::chrono::duration<double>, value.count(),
                   std::chrono::duration<double>(json.get<double>()));
