#include "orders/claims.hpp"

#include <algorithm>
#include <tuple>

#include "oracle/semantics.hpp"

namespace atomverify {

Guarantees guarantees_of(const Entry& entry, MemoryOrder order) {
  Guarantees all;
  if (!entry.is_fence()) {
    all.insert(Guarantee::relay);
  }
  if (releases(order) && entry.operation != Operation::load) {
    all.insert(Guarantee::release);
  }
  if (acquires(order) && entry.operation != Operation::store) {
    all.insert(Guarantee::acquire);
  }
  if (acquires(order) && may_skip_write(entry.operation)) {
    all.insert(Guarantee::acquire_unchanged);
  }
  if (order == MemoryOrder::seq_cst) {
    all.insert(Guarantee::seq_cst);
  }
  return all;
}

namespace {

Guarantees required_for(const Entry& entry, MemoryOrder order) {
  Guarantees required = guarantees_of(entry, order);
  required.erase(Guarantee::relay);
  required.erase(Guarantee::acquire_unchanged);
  return required;
}

}  // namespace

Guarantees required_of(const Entry& entry) { return required_for(entry, entry.order); }

MemoryOrder order_from(const Entry& entry, const Guarantees& kept) {
  MemoryOrder strongest = MemoryOrder::relaxed;
  for (const MemoryOrder order : all_of<MemoryOrder>()) {
    if (is_valid_for(entry.operation, order) &&
        std::ranges::includes(kept, required_for(entry, order))) {
      strongest = order;
    }
  }
  return strongest;
}

MemoryOrder order_claimed_by(const Entries& entries, std::span<const EntryIndex> entry_set) {
  MemoryOrder strongest = MemoryOrder::relaxed;
  for (const EntryIndex entry : entry_set) {
    strongest = std::max(strongest, entries.at(entry).order);
  }
  return strongest;
}

EntrySet forming_pairs(const Entries& entries, EntrySet selected) {
  std::erase_if(selected, [&](EntryIndex each) { return !entries.at(each).forms_pairs(); });
  return selected;
}

std::vector<Pair> pairs_of_further_orders(const Entries& entries,
                                          std::span<const EntryIndex> selected,
                                          std::span<const Case> cases) {
  const auto is_update = [&](EntryIndex each) { return !is_plain_access(entries[each].operation); };
  std::vector<Pair> pairs;
  EntryIndex first_of_line = 0;
  for (const EntryIndex entry : selected) {
    if (!entries[entry].further_order) {
      first_of_line = entry;
    }
    if (entry == first_of_line || entries[entry].is_fence()) {
      continue;
    }
    EntrySet company{first_of_line, entry};
    // A load or store shows most against an update, and failing that against the other of the two.
    const auto merit = [&](EntryIndex each) {
      const bool may_meet = entries[each].forms_pairs() &&
                            entries[each].cxx_type == entries[entry].cxx_type &&
                            !same_operation(entries[each], entries[entry]);
      return std::tuple(may_meet, is_update(each), reveals_value(entries[each].form));
    };
    if (const EntryIndex other = std::ranges::max(selected, {}, merit);
        !is_update(entry) && std::get<0>(merit(other))) {
      company.push_back(other);
    }
    std::ranges::copy_if(pairs_to_cover(entries, company, cases), std::back_inserter(pairs),
                         [&](const Pair& pair) {
                           return pair.relation == Relation::overlapping &&
                                  (pair.first == entry) != (pair.second == entry);
                         });
  }
  return pairs;
}

}  // namespace atomverify
