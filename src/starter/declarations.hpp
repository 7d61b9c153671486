// What a header declares. The compiler resolves its #includes, #ifs and macros, and Universal Ctags
// reads the result.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace atomverify::starter {

/// `other` is an array, a function or a pointer to a pointer.
enum class Passing : std::uint8_t { value, pointer, reference, other };

/// Of a function, a template or a macro.
struct Parameter {
  /// Without `const`, `*` and `&`, and with the namespaces that it needs at global scope.
  std::string type;
  std::string name;
  Passing passing = Passing::value;
  /// Whether what it points or refers to is constant.
  bool is_const = false;
  /// It has a default, or is a pack.
  bool is_optional = false;
};

using Parameters = std::vector<Parameter>;

/// An `alias` is a macro that stands for another name, and so shows no parameters.
enum class Callable : std::uint8_t { function, member, macro, alias };

struct Function {
  /// Such as "mylib::", or empty.
  std::string scope;
  std::string name;
  Callable kind = Callable::function;
  Parameters template_parameters;
  Parameters parameters;
  /// How many #includes lead to it: 1 in a header that the user named.
  int depth = 1;
};

enum class TypeKind : std::uint8_t { record, enumeration, alias };

struct Type {
  TypeKind kind = TypeKind::record;
  Parameters template_parameters;
  bool has_bases = false;
  /// From the compiler's own headers.
  bool is_standard = false;
  int depth = 1;
  /// An `enum class`.
  bool is_scoped = false;
};

struct Declarations {
  /// The public ones whose names suggest an operation, and constructors. Not the compiler's own.
  std::vector<Function> functions;
  /// By qualified name.
  std::map<std::string, Type> types;
  /// Enumerators, variables and macros without parameters, and the enumeration of each, if any.
  std::map<std::string, std::string> constants;
  /// Names that look like atomic functions, but that Ctags has not listed.
  std::set<std::string> unread;
  /// Whether the library has a namespace, a template, a class or an `extern "C"`.
  bool knows_cxx = false;
};

/// The line of a source after which the library's headers are included.
inline constexpr std::string_view library_mark = "#define ATOMVERIFY_LIBRARY_FOLLOWS";

/// Of the output of `-E -dD`. Writes a file in `folder`. Throws Error if Ctags is missing or fails.
Declarations declarations_in(const std::string& preprocessed, const std::filesystem::path& folder);

/// Whether `name` is one of the names in the type, as T is in `std::atomic<T>`.
bool mentions(const std::string& type, const std::string& name);

/// The type with `text` in place of `name`.
std::string substituted(const std::string& type, const std::string& name, const std::string& text);

}  // namespace atomverify::starter
