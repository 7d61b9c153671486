#include <atomverify/adapter.hpp>
#include <complex>

struct Point {
  float x, y;
  int count;
};
struct Rgb {
  unsigned char r, g, b;
};
using Complex = std::complex<double>;
ATOMVERIFY_TYPE(Point, "point", float, float, int);
ATOMVERIFY_TYPE(Rgb, "rgb", unsigned char, unsigned char, unsigned char);
ATOMVERIFY_TYPE(Complex, "complex", double, double);

ATOMVERIFY_ADAPTER(ops) {
  const auto moved = [](Point old, Point v) {
    return Point{old.x + v.x, old.y + v.y, old.count + 1};
  };
  ops.define<Point>("move", [=](Point* p, Point v) { *p = moved(*p, v); }, moved);
  ops.store<Rgb>([](Rgb* p, Rgb v) { p[0] = p[1] = v; });
  ops.exch<Complex>([](Complex* p, Complex v) { p->real(v.real()); });
}
