//--- a fault in an instance says who asked for it: ps_6_0
template <typename T> float first(T x) { return x.nothing; } // error: 'nothing' is not a swizzle
float4 main() : SV_Target { return first(1.0); } // note: in 'float first(float)', which is called here
//--- a struct's too: ps_6_0
template <typename T> struct Box { T item; }; // error: nothing can be stored as 'void'
static Box<void> box; // note: in 'Box<void>', which is needed here
//--- arguments: ps_6_0
template <typename T, int N> struct Row { T items[N]; };
static Row<float> a; // error: needs an argument for 'N'
static Row<float, 2, 3> b; // error: too many template arguments
static Row<2, 2> c; // error: expected a type
//--- nothing to deduce from: ps_6_0
template <typename T> T make() { return 0; }
template <typename T> T pick(T a, T b) { return a; }
void f(float x, int i)
{
  make(); // error: 'make' cannot be called with ()
  pick(x, i); // error: 'pick' cannot be called with (float, int)
}
//--- two specializations: ps_6_0
template <typename A, typename B> struct S { };
template <typename A> struct S<A, int> { };
template <typename B> struct S<int, B> { };
static S<int, int> s; // error: several specializations fit // note: needed here
//--- without end: ps_6_0
template <int N> struct Up { static const int value = Up<N + 1>::value; }; // error: nest at most 100 levels
static const int x = Up<0>::value; // note: needed here
//--- functions without end: ps_6_0
template <int N> int up() { return up<N + 1>(); } // error: nest at most 100 // error: cannot be called // note: called here
float4 main() : SV_Target { return up<0>(); }
//--- assertions: ps_6_0
_Static_assert(sizeof(float4) == 16, "fine");
_Static_assert(sizeof(float3) == 16, "three floats"); // error: the assertion fails: three floats
//--- before 2021: ps_6_0 --set hlsl.hlsl-version=2018
template <typename T> T twice(T x) { return x + x; } // error: templates need HLSL 2021
//--- operators that HLSL keeps: ps_6_0
struct S { void operator=(S other) { } }; // error: '=' cannot be overloaded
//--- bit fields: ps_6_0
struct S
{
  float a : 4; // error: a bit field is an integer
  uint b : 33; // error: has 1 to 32 bits
};
