// An MCS queue lock, whose users bring their own node.
#pragma once

#include <atomic>

struct Node {
  std::atomic<Node*> next{nullptr};
  std::atomic<bool> waiting{false};
};

inline std::atomic<Node*> tail{nullptr};

inline void enqueue(Node& node) {
  node.next = nullptr;
  node.waiting = true;
  if (Node* ahead = tail.exchange(&node)) {
    ahead->next = &node;
    while (node.waiting) {
    }
  }
}

inline void dequeue(Node& node) {
  if (Node* self = &node; node.next == nullptr && tail.compare_exchange_strong(self, nullptr)) {
    return;
  }
  while (node.next == nullptr) {
  }
  node.next.load()->waiting = false;
}
