// Names a struct's members once, for all code that goes through them: the worker's protocol, the
// JSON report, and the adding up of evidence.
#pragma once

#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/variadic/size.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>
#include <utility>

/// Defines `for_each_member(object, visit)`, which calls `visit(name, pointer to member)`. It does
/// not compile if a member is left out.
#define ATOMVERIFY_MEMBERS(Type, ...)                                                           \
  template <class Visit>                                                                        \
  void for_each_member(const Type& object, Visit visit) {                                       \
    [[maybe_unused]] const auto& [BOOST_PP_ENUM_PARAMS(BOOST_PP_VARIADIC_SIZE(__VA_ARGS__),     \
                                                       member)] = object;                       \
    BOOST_PP_SEQ_FOR_EACH(ATOMVERIFY_VISIT_MEMBER, Type, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__)) \
  }
#define ATOMVERIFY_VISIT_MEMBER(unused, Type, name) visit(BOOST_PP_STRINGIZE(name), &Type::name);

namespace atomverify {

struct IgnoreMember {
  void operator()(const char*, auto) const {}
};

template <class T>
concept HasMembers = requires(const T& object) { for_each_member(object, IgnoreMember{}); };

/// A member whose own members stand directly in its owner's JSON object.
template <class T>
struct Inline : T {};

/// A string or a list that is left out of JSON while it is empty.
template <class T>
struct Sparse : T {
  Sparse() = default;
  Sparse(T value) : T(std::move(value)) {}
};

/// Left out of JSON while it is false.
struct Flag {
  Flag(bool value = false) : set(value) {}
  operator bool() const { return set; }
  bool set;
};

}  // namespace atomverify
