#include "serialization.hpp"

#include <fmt/format.h>

namespace atomverify {
namespace {

std::string key_of(std::string_view member) {
  return std::string(member.substr(0, member.size() - (member.ends_with('_') ? 1 : 0)));
}

}  // namespace

OrderedJson& slot_for(OrderedJson& object, std::string_view member) {
  return object[key_of(member)];
}

void read_slot(const OrderedJson& object, std::string_view member, bool required, void* target,
               void (*read)(const OrderedJson&, void*)) {
  const std::string key = key_of(member);
  try {
    if (required || object.contains(key)) {
      read(object.at(key), target);
    }
  } catch (const UnknownName& unknown) {
    throw std::runtime_error(fmt::format("unknown {} '{}'", key, unknown.what()));
  }
}

void require_object(const OrderedJson& json) {
  if (!json.is_object()) {
    throw std::runtime_error(fmt::format("type must be object, but is {}", json.type_name()));
  }
}

std::string dumped(const OrderedJson& json, int indent) {
  return json.dump(indent, ' ', false, OrderedJson::error_handler_t::replace) + '\n';
}

}  // namespace atomverify
