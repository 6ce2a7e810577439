//--- a fault in an instance says who asked for it: ps_6_0
template <typename T> float first(T x) { return x.nothing; } // error: 'nothing' is not a swizzle
float4 main() : SV_Target { return first(1.0); } // note: in 'float first(float)', which is needed here
//--- a struct's too: ps_6_0
template <typename T> struct Box { T item; }; // error: nothing can be stored as 'void'
static Box<void> box; // note: in 'Box<void>', which is needed here
//--- arguments: ps_6_0
template <typename T, int N> struct Row { T items[N]; };
static Row<float> a; // error: nothing gives the template's parameter 'N' an argument
static Row<float, 2, 3> b; // error: too many template arguments
static Row<2, 2> c; // error: expected a type
//--- nothing to deduce from: ps_6_0
template <typename T> T make() { return 0; } // note: nothing gives the template's parameter 'T'
template <typename T> T pick(T a, T b) { return a; } // note: do not match its parameters in one way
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
template <int N> struct Up { static const int value = Up<N + 1>::value; }; // error: limit of 100 instances
static const int x = Up<0>::value;
//--- functions without end: ps_6_0
template <int N> int up() { return up<N + 1>(); } // error: limit of 100 instances // error: cannot be called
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
//--- the way to a fault, and one fault for each template: ps_6_0
template <typename T> T inner(T x) { return x.z; } // error: 'z' is not a swizzle of 'float2'
template <typename T> T outer(T x) { return inner(x); } // note: in 'float2 inner(float2)'
template <typename T> T other(T x) { return nothing; } // error: unknown name 'nothing'
void f(float2 a, int b)
{
  outer(a); // note: in 'float2 outer(float2)'
  outer(b);
  other(b); // note: in 'int other(int)'
}
//--- why a template does not fit: ps_6_0
struct S { int a; };
template <typename T> typename T::type get(T x); // note: there is a template, but unknown type 'type'
void f(S s) { get(s); } // error: 'get' cannot be called with (S)
//--- what is no template: ps_6_0
struct S { int a; };
template <template <typename> class C> struct Of { C<int> c; };
template <int N> static const int twice = 2 * N;
static S<int> a; // error: 'S' is not a template
static float4<int> b; // error: 'float4' is not a template
static Of<S> c; // error: expected one of the shader's struct or alias templates
static twice<1> d; // error: 'twice' is not a type
//--- variadic: ps_6_0
template <typename... T> void f(); // error: HLSL has no variadic templates
//--- conversion operators: ps_6_0
struct S { float a; operator float() { return a; } }; // error: HLSL has no conversion operators
//--- static_assert: ps_6_0 --set hlsl.hlsl-version=202x
static_assert(std::is_same<int, int32_t>::value);
static_assert(std::is_same<int, uint>::value, "signs"); // error: the assertion fails: signs
//--- static_assert is only a name before 202x: ps_6_0
float4 main() : SV_Target { float static_assert = 1; return static_assert; }
//--- a specialization twice: ps_6_0
template <typename T, int N = 1> struct S {};
template <> struct S<float>;
template <> struct S<float> { int a; };
template <> struct S<float, 1> { int b; }; // error: this specialization of 'S' is already defined
