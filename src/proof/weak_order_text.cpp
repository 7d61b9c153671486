// The proof that an operation is weaker than it claims.

#include <fmt/ranges.h>

#include "findings/wording.hpp"
#include "orders/claims.hpp"
#include "proof/proof.hpp"

namespace atomverify {
namespace {

std::string_view outcome_of(Shape shape) {
  switch (shape) {
    case Shape::message_passing:
      return "Message passing: thread 1 saw the flag change, yet missed the data written before "
             "it.";
    case Shape::release_sequence:
      return "Release sequence: the flag's new value came through an update, and the data did not.";
    case Shape::store_buffering:
      return "Store buffering: each thread wrote one cell, and then missed the other's write.";
    case Shape::write_race: break;
  }
  return "Write race: thread 1 wrote y after thread 0 did, yet missed thread 0's earlier write to "
         "x.";
}

std::string_view rule_of(axioms::Axiom axiom, bool on_ptx) {
  if (axiom == axioms::Axiom::sequential_consistency) {
    return on_ptx ? "PTX's fence-SC axiom, like C++'s single order of seq_cst operations,\nforbids "
                    "this: no order of the calls' fence.sc gives it."
                  : "C++'s axiom of sequential consistency forbids this: no single\norder of the "
                    "seq_cst operations gives it.";
  }
  return on_ptx ? "PTX's causality axiom, like C++'s coherence, forbids this: a read\nmay not miss "
                  "a write that happens before it."
                : "C++'s coherence axiom forbids this: a read may not miss a write\nthat happens "
                  "before it.";
}

std::string_view lack_of(Guarantee guarantee) {
  switch (guarantee) {
    case Guarantee::relay: return "does not pass on the order that others give";
    case Guarantee::release: return "does not release";
    case Guarantee::acquire: return "does not acquire";
    case Guarantee::acquire_unchanged: return "does not acquire when it leaves the cell as it is";
    case Guarantee::seq_cst: break;
  }
  return "is not seq_cst";
}

std::string blamed_names(const Entries& entries, const Witness& witness) {
  return list_names(labels_of(entries, blamed_in(witness), operation_label), " or ");
}

}  // namespace

std::string weak_order_headline(const Entries& entries, const Witness& witness) {
  const EntrySet blamed = blamed_in(witness);
  const MemoryOrder order = order_claimed_by(entries, blamed);
  const bool is_one_order =
      std::ranges::all_of(blamed, [&](EntryIndex each) { return entries.at(each).order == order; });
  return fmt::format("{} is weaker than the {}order that it claims", blamed_names(entries, witness),
                     is_one_order ? std::string(name_of(order)) + ' ' : "");
}

std::string weak_order_text(const Entries& entries, const Witness& witness) {
  const Litmus& litmus = witness.scenario.litmus.value();
  std::string text = fmt::format("{}\nWith the orders claimed, {}\n", outcome_of(litmus.shape),
                                 rule_of(witness.axiom.value(), litmus.on_ptx));
  if (litmus.lacking) {
    text += fmt::format(
        "Here {} {}: {}.\n", blamed_names(entries, witness), lack_of(*litmus.lacking),
        litmus.lacking == Guarantee::relay ? "the others keep their claims without it"
                                           : "it fails with a fully ordered partner too");
  } else if (litmus.blamed.size() > 1) {
    text += "Which of the calls is too weak could not be told.\n";
  }
  return witness.interleaving ? text
                              : text + "The hardware did this, so it rests on no model of ours.\n";
}

}  // namespace atomverify
