// Structs of odd sizes, with padding, and as large as may be.
#pragma once

#include <atomverify/adapter.hpp>

struct Rgb {
  unsigned char r, g, b;
};
struct Gapped {
  signed char tag;
  short count;
};
struct Point {
  float x, y;
  int count;
};
struct Node {
  Node* next;
  bool marked;
  Gapped state;
  double weight;
};
struct alignas(64) Line {
  long words[8];
};
ATOMVERIFY_TYPE(Rgb, "rgb", unsigned char, unsigned char, unsigned char);
ATOMVERIFY_TYPE(Gapped, "gapped", signed char, short);
ATOMVERIFY_TYPE(Point, "point", float, float, int);
ATOMVERIFY_TYPE(Node, "node", Node*, bool, Gapped, double);
ATOMVERIFY_TYPE(Line, "line", long[8]);

using Structs = atomverify::types<Rgb, Gapped, Point, Node, Line>;

ATOMVERIFY_FUNCTION inline Point moved(Point old, Point by) {
  return {old.x + by.x, old.y + by.y, old.count + 1};
}
