// Binary relations on up to 64 events, in which the axioms are written.
#pragma once

#include <bit>
#include <boost/container/static_vector.hpp>
#include <cstdint>

namespace atomverify::axioms {

class EventRelation {
 public:
  static constexpr std::size_t max_events = 64;

  explicit EventRelation(std::size_t events) : rows_(events) {}

  /// The pairs for which `holds(from, to)`.
  template <class Predicate>
  EventRelation(std::size_t events, Predicate holds) : rows_(events) {
    for (std::size_t from = 0; from < events; ++from) {
      for (std::size_t to = 0; to < events; ++to) {
        if (holds(from, to)) {
          add(from, to);
        }
      }
    }
  }

  void add(std::size_t from, std::size_t to) { rows_[from] |= Row{1} << to; }
  [[nodiscard]] bool has(std::size_t from, std::size_t to) const {
    return (rows_[from] >> to & 1) != 0;
  }

  EventRelation operator|(const EventRelation& other) const {
    return by_row([&](std::size_t from) { return rows_[from] | other.rows_[from]; });
  }
  EventRelation operator&(const EventRelation& other) const {
    return by_row([&](std::size_t from) { return rows_[from] & other.rows_[from]; });
  }
  EventRelation operator-(const EventRelation& other) const {
    return by_row([&](std::size_t from) { return rows_[from] & ~other.rows_[from]; });
  }

  /// Composition: a step of this relation, then one of `next`.
  EventRelation operator*(const EventRelation& next) const {
    return by_row([&](std::size_t from) {
      Row reached = 0;
      for (Row rest = rows_[from]; rest != 0; rest &= rest - 1) {
        reached |= next.rows_[static_cast<std::size_t>(std::countr_zero(rest))];
      }
      return reached;
    });
  }

  /// No step, or one.
  [[nodiscard]] EventRelation maybe() const {
    return by_row([&](std::size_t from) { return rows_[from] | Row{1} << from; });
  }

  /// One step or more.
  [[nodiscard]] EventRelation closure() const {
    EventRelation closed = *this;
    for (std::size_t via = 0; via < rows_.size(); ++via) {
      for (Row& row : closed.rows_) {
        row |= (row >> via & 1) != 0 ? closed.rows_[via] : 0;
      }
    }
    return closed;
  }

  [[nodiscard]] bool is_empty() const { return rows_ == Rows(rows_.size()); }
  [[nodiscard]] bool is_irreflexive() const {
    return (*this & EventRelation(rows_.size()).maybe()).is_empty();
  }
  [[nodiscard]] bool is_acyclic() const { return closure().is_irreflexive(); }

 private:
  using Row = std::uint64_t;
  using Rows = boost::container::static_vector<Row, max_events>;

  template <class MakeRow>
  [[nodiscard]] EventRelation by_row(MakeRow make) const {
    EventRelation made(rows_.size());
    for (std::size_t from = 0; from < rows_.size(); ++from) {
      made.rows_[from] = make(from);
    }
    return made;
  }

  Rows rows_;
};

}  // namespace atomverify::axioms
