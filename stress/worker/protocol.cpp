#include "worker/protocol.hpp"

#include "serialization.hpp"

namespace atomverify {

ATOMVERIFY_MEMBERS(Operands, a, b)
ATOMVERIFY_MEMBERS(Reply, value, swapped, caller_damaged)

inline void to_json(OrderedJson& out, const Finished&) { out = nullptr; }
inline void from_json(const OrderedJson&, Finished&) {}

namespace {

template <std::size_t alternative = 0>
Event event_of(std::size_t index, const OrderedJson& body) {
  if constexpr (alternative + 1 < std::variant_size_v<Event>) {
    if (index != alternative) {
      return event_of<alternative + 1>(index, body);
    }
  }
  return body.get<std::variant_alternative_t<alternative, Event>>();
}

}  // namespace

std::string encode(const Plan& plan) { return dumped(plan); }

std::string encode(const Event& event) {
  return dumped(OrderedJson::array(
      {event.index(), std::visit([](const auto& body) { return OrderedJson(body); }, event)}));
}

Plan decode_plan(std::string_view line) { return OrderedJson::parse(line).get<Plan>(); }

Event decode_event(std::string_view line) {
  const OrderedJson tagged = OrderedJson::parse(line);
  return event_of(tagged.at(0).get<std::size_t>(), tagged.at(1));
}

}  // namespace atomverify
