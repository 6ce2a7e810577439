#include "put.hlsli"

interface Scaler { float scale(float x); };
interface Named { int name(); };

class Base { float factor; };
class Twice : Scaler, Base, Named
{
  float scale(float x) { return x * factor; }
  int name() { return 7; }
};

struct Nested
{
  float first;
  struct { int a; struct { int b; }; };
  int sum() { return a + b; }
};

enum Flags : uint;
enum Flags : uint { READ = 1, WRITE = 2, RUN = 4 };
uint bits(Flags f) { return f; }

enum class Side { LEFT = 1, RIGHT = 2 };
Side operator~(Side s) { return Side(3 - unsigned(s)); }

[numthreads(1, 1, 1)]
void main()
{
  Twice t = { hide(2.0f) };
  put(t.scale(3));                                 //= 6.0
  put(t.name());                                   //= 7

  Nested n = { 1, 2, 3 };
  n.b += hide(10);
  put(int2(n.sum(), sizeof(Nested)));              //= 15 12

  Flags f = READ | WRITE;
  f |= RUN;
  put(uint2(bits(f), bits(f & WRITE)));            //= 7 2
  put((int) ~(Side) hide(1));                      //= 2
}
